"""Extracts the ledger's stored text again with the current parser and rules."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from ..core.document import Document
from ..cypher.database import Neo4jDatabase
from ..model.extraction.extractor import ExtractorOptions
from .batch_extraction import KeyedPart, extract_batches
from .derived import update_ledger
from .executors.process_pool import batch_documents, map_in_processes
from .ledger import Ledger
from .ledger.part_replacement import PartReplacements, read_outdated_rows
from .pipeline import MAX_SHARD_CHARACTERS
from .shard_task import CONLLU_PARSER_NAME, decode_part, get_extractor_name


@dataclass
class ReextractionReport:
    """What `reextract_documents` did."""

    document_count: int = 0
    word_count: int = 0
    parsed_word_count: int = 0  # lower than `word_count` after a resumption
    treeless_part_count: int = 0  # CoNLL-U parts that were skipped because format 1 did not store their trees
    kept_bootstrap_count: int = 0  # bootstrap relations that were transferred to the new eventualities
    dropped_bootstrap_count: int = 0


def reextract_documents(
    database: Neo4jDatabase,
    *,
    parse_conllu: bool = False,
    workers: int = 1,
    on_progress: Callable[[ReextractionReport], object] | None = None,
) -> ReextractionReport:
    """Extract again, in `workers` processes, the text that another parser or other rules produced in `database`.

    No document changes until all are extracted, and a repeated call extracts no finished shard again. CoNLL-U input
    keeps its trees. Where those were not stored it is skipped, or with `parse_conllu` parsed like plain text.
    Raise `InputError` if there is no ledger.
    """
    options = ExtractorOptions(database.settings.parser, database.settings.language_check)
    report = ReextractionReport()
    mapper = partial(map_in_processes, workers=workers)
    with update_ledger(database, create=False) as ledger:
        replacements = PartReplacements(ledger)
        batches = batch_documents(_read_outdated_parts(ledger, options, parse_conllu, report), MAX_SHARD_CHARACTERS)
        with closing(extract_batches(ledger, batches, options, mapper)) as extracted_batches:
            for batch in extracted_batches:
                for part, key, is_new in (item for item in batch if isinstance(item, KeyedPart)):
                    replacements.add_replacement(str(part.id), key)
                    word_count = ledger.get_part_summary(key).word_count
                    report.word_count += word_count
                    report.parsed_word_count += word_count if is_new else 0
                if on_progress:
                    on_progress(report)
        report.document_count = replacements.commit()
    report.kept_bootstrap_count = replacements.kept_relation_count
    report.dropped_bootstrap_count = replacements.dropped_relation_count
    return report


def _read_outdated_parts(
    ledger: Ledger, options: ExtractorOptions, parse_conllu: bool, report: ReextractionReport
) -> Iterator[Document]:
    for row in read_outdated_rows(ledger, [get_extractor_name(options, has_trees) for has_trees in (False, True)]):
        if row["extractor"].startswith(CONLLU_PARSER_NAME) and not row["parse"] and not parse_conllu:
            report.treeless_part_count += 1
        else:
            yield decode_part(row)
