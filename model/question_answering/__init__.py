"""Answers questions about causes, effects and order from retrieved sentences and their relations."""
