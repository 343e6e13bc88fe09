"""Self-trained classifiers that learn implicit discourse relations from explicit ones. Only training imports torch."""
