"""Reads Probase (Microsoft Concept Graph): tab-separated lines of concept, instance and count, without a header."""

import heapq
from collections import defaultdict
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.atomic_files import rename_atomically
from ...core.errors import InputError
from ...core.streams import open_text, read_lines
from ...model.generalization.index_directory import IndexDirectory
from ...model.generalization.taxonomy import MAX_HYPERNYMS
from ..ledger.identifiers import hash_files

MAX_TERM_WORDS = 2  # a longer instance is no noun of an eventuality, and a longer concept is a description


def store_probase(directory: IndexDirectory, path: Path, encoding: str) -> None:
    """Store each noun's most frequent concepts in the file `path` as the Probase table of the locked `directory`.

    Raise `InputError`, and keep the previous table, if a line is malformed or there are no concepts.
    """
    table_path = directory.path / f"probase-{hash_files([path], encoding)}.parquet"
    if table_path != directory.find_probase():
        hypernyms, temporary_path = _read_hypernyms(path, encoding), directory.get_temporary_path()
        pq.write_table(pa.table({"noun": list(hypernyms), "kinds": list(hypernyms.values())}), temporary_path)
        directory.delete_probase()
        rename_atomically(temporary_path, table_path)


def _read_hypernyms(path: Path, encoding: str) -> dict[str, list[str]]:
    top_concepts: dict[str, list[tuple[int, str]]] = defaultdict(list)  # negated counts, so the smallest come first
    with open_text(path, encoding) as text:
        for line_number, line in enumerate(read_lines(text), 1):
            if line is not None and not line.strip():
                continue
            match [cell.strip(' "') for cell in (line or "").strip().lower().split("\t")]:
                case [concept, noun, count] if count.isdecimal():
                    if concept != noun and 0 < len(concept.split()) <= MAX_TERM_WORDS >= len(noun.split()):
                        entry = (-int(count), " ".join(concept.split()))
                        top_concepts[noun] = heapq.nsmallest(MAX_HYPERNYMS, [*top_concepts[noun], entry])
                case [_, _, _] if line_number == 1:  # a header
                    pass
                case _:
                    raise InputError(f"{path}:{line_number}: expected a tab-separated concept, instance and count.")
    if not top_concepts:
        raise InputError(f"{path} contains no concepts. Pass Probase's data-concept-instance-relations.txt.")
    return {noun: [concept for _, concept in entries] for noun, entries in top_concepts.items()}
