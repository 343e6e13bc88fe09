"""Decides which eventualities say the same, and which are about a topic. It needs no index or pretrained model."""
