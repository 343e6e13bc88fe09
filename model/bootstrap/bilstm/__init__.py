"""The classifier of `asergraph bootstrap --paper`, which learns from seeds alone. Only training imports torch."""
