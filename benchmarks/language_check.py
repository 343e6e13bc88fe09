"""Counts the passages that language detection skips in each file, and prints some of them.

python benchmarks/language_check.py corpus/*.jsonl.xz
"""

import argparse
import time

from asergraph.core.document import Document
from asergraph.ingest.readers import find_files, read_documents
from asergraph.model.extraction.language_detection import find_foreign_passages


def main() -> None:
    """Print the skipped passages of each file on the command line."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--show", type=int, default=10, help="passages to print for each file")
    args = parser.parse_args()
    for path in find_files(args.paths):
        document_count = word_count = affected_count = 0
        seconds, passages, previous_passage_count = 0.0, [], 0
        for part in read_documents(path):
            if isinstance(part, Document):
                started = time.process_time()
                passages += [part.text[start:end] for start, end in find_foreign_passages(part.text)]
                seconds += time.process_time() - started
                word_count += len(part.text.split())
                if part.last:
                    document_count += 1
                    affected_count += len(passages) > previous_passage_count
                    previous_passage_count = len(passages)
        skipped_word_count = sum(len(passage.split()) for passage in passages)
        print(f"{path}: {len(passages)} passages in {affected_count} of {document_count:,} documents;", end=" ")
        print(
            f"{skipped_word_count:,} of {word_count:,} words; {word_count / max(seconds, 1e-9):,.0f} words a CPU second"
        )
        for passage in passages[: args.show]:
            print("   ", repr(passage[:100]))


if __name__ == "__main__":
    main()
