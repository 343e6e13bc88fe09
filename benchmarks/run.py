"""Times asergraph through its command line, REST and Python, beside the peers that it is given.

    python benchmarks/run.py DIRECTORY
    python benchmarks/run.py DIRECTORY --only extract --text novel.txt chat.jsonl --spacy spacy-env/bin/python
    python benchmarks/run.py DIRECTORY --only ingest --corpus corpus/*.jsonl.xz
    python benchmarks/run.py DIRECTORY --only load query --graph 5000000 10000000
    python benchmarks/run.py DIRECTORY --beside old/.venv/bin/asergraph --spacy spacy-env/bin/python \\
        --text novel.txt --corpus corpus/*.jsonl.xz --second books.jsonl.xz chats.jsonl.xz --ray books.jsonl.xz

With --beside, the default parts are those named compare-*, which give the headline figures of both versions.

It prints a table, and writes the same metrics to DIRECTORY/results.json. Later runs reuse the generated files and
graphs in DIRECTORY. Each graph has its own local Neo4j, regardless of ASERGRAPH_NEO4J_URI.
"""

import argparse
import json
import os
from dataclasses import asdict
from pathlib import Path

import comparison
import corpus_speed
import entailment_solvers
import queries
import text_speed

SECTIONS = {
    "extract": text_speed.measure_extraction,
    "ingest": corpus_speed.measure_ingest,
    "ask": corpus_speed.measure_requests,
    "exchange": corpus_speed.measure_exchange,
    "learn": corpus_speed.measure_learning,
    "solve": entailment_solvers.measure_solver,
    "load": queries.measure_parquet_import,
    "query": queries.measure_queries,
    "load-aser": queries.measure_aser_import,
}
COMPARISONS = {
    "compare-extract": comparison.compare_extraction,
    "compare-ingest": comparison.compare_ingest,
    "compare-ask": comparison.compare_questions,
    "compare-index": comparison.compare_index,
    "compare-second": comparison.compare_second_ingest,
    "compare-jobs": comparison.compare_jobs,
    "compare-query": comparison.compare_queries,
    "compare-ray": comparison.compare_ray,
}
SMALL_GRAPH, LARGE_GRAPH = (10_000, 20_000), (5_000_000, 10_000_000)


def parse_arguments() -> argparse.Namespace:
    """Return the parsed command line."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("directory", type=Path, metavar="DIRECTORY")
    add("--only", nargs="+", choices=SECTIONS | COMPARISONS, metavar="PART", help="of %(choices)s")
    add("--beside", type=Path, metavar="COMMAND", help="another version's asergraph command, for the compare parts")
    add("--second", nargs=2, type=Path, metavar="FILE", help="for compare-second: two files to ingest in turn")
    add("--ray", nargs="+", type=Path, metavar="FILE", help="for compare-ray")
    add("--text", nargs="+", type=Path, default=[corpus_speed.SAMPLE], metavar="FILE", help="for extract")
    add("--words", type=int, default=500_000, help="to extract from each text (default: %(default)s)")
    add("--spacy", type=Path, metavar="PYTHON", help="a Python that has spaCy and en_core_web_sm")
    add("--stanza", nargs="?", const="stanza", metavar="stanza:DIRECTORY", help="run Stanza too")
    add("--corpus", nargs="+", type=Path, metavar="FILE", help="for ingest, ask, exchange and learn, after the sample")
    graph = f"a generated graph; may be repeated (default: {SMALL_GRAPH} and {LARGE_GRAPH})"
    add("--graph", nargs=2, type=int, action="append", metavar=("NODES", "EDGES"), help=graph)
    add("--predicates", nargs="+", type=int, default=[400, 20_000], metavar="N", help="for solve")
    add("--requests", type=int, default=2000, help="for a main row of REST calls (default: %(default)s)")
    args = parser.parse_args()
    args.only = args.only or list(COMPARISONS if args.beside else SECTIONS)
    args.graph = args.graph or ([LARGE_GRAPH] if args.beside else [SMALL_GRAPH, LARGE_GRAPH])
    return args


def main() -> None:
    """Run the benchmarks that the command line selects."""
    args = parse_arguments()
    args.directory.mkdir(parents=True, exist_ok=True)
    for name in ("ASERGRAPH_NEO4J_URI", "ASERGRAPH_API_KEY"):
        os.environ.pop(name, None)
    results = []
    for section in args.only:
        print(f"\n{section}")
        for row in (SECTIONS | COMPARISONS)[section](args):
            print(row, flush=True)
            results.append({"part": section} | asdict(row))
            (args.directory / "results.json").write_text(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
