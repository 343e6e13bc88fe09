"""Parses a JSON list of texts from standard input with spaCy, and prints the CPU seconds. Loading is not counted.

It runs in spaCy's own environment, so it imports nothing of asergraph.
"""

import json
import sys
import time

import spacy

pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
texts = json.load(sys.stdin)
started = time.process_time()
for _ in pipeline.pipe(texts, batch_size=64):
    pass
print(time.process_time() - started)
