"""One function for each endpoint of `graph_api`, with the signature `(request, context) -> response`."""
