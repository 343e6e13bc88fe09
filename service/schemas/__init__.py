"""The request and response models. Response class and field names are public, as OpenAPI schemas."""
