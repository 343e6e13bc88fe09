"""The FastAPI routes. `graph` derives its routes from `graph_api`; the other modules exist only over HTTP."""
