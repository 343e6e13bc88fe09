"""The generalization index: concepts, meaning vectors and coreference arrays, derived from the ledger."""
