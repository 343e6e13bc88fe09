"""Measures the latency of generalized retrieval over REST, for sentences that need not be in the graph.

    asergraph index --json      # prints its own times
    asergraph serve --no-worker &
    python benchmarks/generalized.py benchmarks/everyday_sentences.txt http://127.0.0.1:8000 [--answers]

The file has one sentence per line. No request is repeated, and failed requests are not timed. With --answers, it
prints each sentence's first Result and its confidence instead, for labelling. The sample file is model-written.
"""

import argparse
import statistics
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

import httpx

WARMUP_REQUEST_COUNT = 20


def measure_latency(http: httpx.Client, path: str, requests: list[dict[str, str]]) -> None:
    """Send each of `requests` to `path`, and print latency percentiles and outcome counts after the warm-up."""
    latencies_ms, outcomes = [], Counter[str]()
    for index, parameters in enumerate(requests):
        start_time = time.perf_counter()
        response = http.get(path, params=parameters | {"generalize": "true"})
        elapsed_seconds = time.perf_counter() - start_time
        if index < WARMUP_REQUEST_COUNT:
            continue
        if response.is_success:
            outcomes["answered" if response.json()["results"] else "empty"] += 1
            latencies_ms.append(1000 * elapsed_seconds)
        else:
            outcomes[f"status {response.status_code}"] += 1
    quantiles = statistics.quantiles(latencies_ms, n=20)
    print(f"{path}: median {quantiles[9]:.0f} ms, 95th percentile {quantiles[18]:.0f} ms; {dict(outcomes)}")


def print_first_answers(http: httpx.Client, sentences: list[str]) -> None:
    """Print the confidence, the sentence and the first Result of each of `sentences` that has one."""
    for sentence in sentences:
        parameters = {"head": sentence, "relation": "Result", "generalize": "true", "min_confidence": 0, "limit": 1}
        for result in http.get("/eventualities", params=parameters).json().get("results", ()):
            print(result["confidence"], sentence, result["answer"], sep="\t")


def main() -> None:
    """Measure `/eventualities` on the first half of the sentences, and `/relations` on adjacent pairs of the rest."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("url")
    parser.add_argument("--answers", action="store_true")
    args = parser.parse_args()
    lines = list(dict.fromkeys(filter(None, args.sentences.read_text("utf-8-sig").splitlines())))
    middle = len(lines) // 2
    with httpx.Client(base_url=args.url, timeout=60) as http:
        if args.answers:
            print_first_answers(http, lines)
            return
        measure_latency(http, "/eventualities", [{"head": line, "relation": "Result"} for line in lines[:middle]])
        measure_latency(http, "/relations", [{"head": head, "tail": tail} for head, tail in pairwise(lines[middle:])])


if __name__ == "__main__":
    main()
