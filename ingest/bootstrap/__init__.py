"""Bootstrapping on the ledger: sampling training instances, training a classifier, and storing its relations."""
