"""Throughput of parsing and extraction, which need no database, compared with spaCy and Stanza."""

import json
import os
import subprocess
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from deployment import Deployment
from measurement import Measurement, Metrics, measure_call

import asergraph
from asergraph.core.document import Document
from asergraph.ingest.executors.process_pool import batch_documents
from asergraph.ingest.readers import read_documents
from asergraph.model.parser import load_parser

SENTENCE = "I was hungry, so I had lunch."
STANZA_WORD_FRACTION = 0.05  # of --words, since Stanza is far slower than the other parsers


def measure_extraction(args: Namespace) -> Iterator[Measurement]:
    """Yield the throughput of extraction and of each peer's parser, for each file in `args.text`."""
    deployment, input_path = Deployment(args.directory / "no-data"), args.directory / "text.jsonl"
    write_records(input_path, [SENTENCE])
    yield Measurement(
        "extract, with start-up", "CLI", "one sentence", deployment.measure_command("extract", input_path)
    )
    for path in args.text:
        texts, name = read_first_texts(path, args.words), path.name
        write_records(input_path, texts)
        one_worker = add_throughput(texts, deployment.measure_command("extract", input_path, "--workers", 1))
        yield Measurement("extract, one worker", "CLI", name, one_worker)
        two_workers = deployment.measure_command("extract", input_path, "--workers", 2)
        speedup = one_worker["seconds"] / two_workers["seconds"]
        yield Measurement("extract, two workers", "CLI", name, two_workers | {"speedup": speedup})
        subset = read_first_texts(path, args.words // 5)
        yield Measurement("extract", "Python", name, _measure_library_extraction(subset))
        yield Measurement("parse", "Python", name, _measure_parser("builtin", subset))
        stanza_texts = read_first_texts(path, int(args.words * STANZA_WORD_FRACTION))
        peers = {
            "spaCy": args.spacy and measure_spacy(args.spacy, subset),
            "Stanza": args.stanza and _measure_parser(args.stanza, stanza_texts),
        }
        for peer, metrics in peers.items():
            if metrics:
                speedup = one_worker["words_per_cpu_second"] / metrics["words_per_cpu_second"]
                yield Measurement(f"parse, by {peer}", "peer", name, metrics | {"extract_speedup": speedup})
            else:
                yield Measurement(f"parse, by {peer}", "peer", name, {}, f"not run: give --{peer.lower()}")


def read_first_texts(path: Path, word_count: int) -> list[str]:
    """Return the first documents of `path`, or parts of long ones, until they hold `word_count` words."""
    texts = []
    for item in read_documents(path):
        if isinstance(item, Document):
            texts.append(item.text)
            if (word_count := word_count - len(item.text.split())) <= 0:
                break
    return texts


def write_records(path: Path, texts: list[str]) -> None:
    """Write `texts` to `path` as JSON Lines."""
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


def add_throughput(texts: list[str], metrics: Metrics) -> Metrics:
    """Return `metrics` with the throughput on `texts`. Words are counted by whitespace, not by a parser's tokenizer."""
    word_count = sum(len(text.split()) for text in texts)
    return {"words": word_count, "words_per_cpu_second": word_count / metrics["cpu_seconds"]} | metrics


def _measure_library_extraction(texts: list[str]) -> Metrics:
    asergraph.extract(SENTENCE)  # loads the parser
    return add_throughput(texts, measure_call(lambda: [len(asergraph.extract(text).relations) for text in texts]))


def _measure_parser(name: str, texts: list[str]) -> Metrics:
    parser = load_parser(name)
    batches = batch_documents(Document(None, text) for text in texts)
    text_batches = [[item.text for item in batch if isinstance(item, Document)] for batch in batches]
    return add_throughput(texts, measure_call(lambda: [len(parser.parse(batch)) for batch in text_batches]))


def measure_spacy(python: Path, texts: list[str]) -> Metrics:
    """Return the throughput of spaCy in `python` on the paragraphs of `texts`, which it parses faster than books."""
    paragraphs = [paragraph for text in texts for paragraph in text.split("\n\n")]
    seconds = subprocess.check_output(
        [python, "-P", Path(__file__).with_name("spacy_peer.py")],
        input=json.dumps(paragraphs).encode(),
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
    )
    return add_throughput(texts, {"cpu_seconds": float(seconds)})
