"""Training of the bundled classifier: a fine-tuned teacher labels sentence pairs for a small student."""
