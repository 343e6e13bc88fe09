"""The REST API, the Python library and the client, which share request and response models and handlers."""
