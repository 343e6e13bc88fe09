"""The life cycle of entailment rules, which the ledger stores as the tables of a run."""

from collections.abc import Iterator
from pathlib import Path
from typing import override

import pyarrow.parquet as pq

from ...cypher import entailment
from ...cypher.derived_nodes import PropertyRows
from ...cypher.entailment import RulesMetadata
from ..ledger import Ledger
from ..ledger.identifiers import ENTAILMENT_SOURCE
from ..lifecycle import DerivedArtifact
from ..sync import modify_ledger

_BATCH_SIZE = 20_000


class EntailmentArtifact(DerivedArtifact):
    """The predicates, rules and instances of the last `entail learn` or import."""

    name = ENTAILMENT_SOURCE

    @override
    def is_stored(self, ledger: Ledger) -> bool:
        return ledger.sources.has_source(self.name)

    @override
    def is_loaded(self, ledger: Ledger) -> bool:
        return entailment.read_metadata(self.database) == self._build_metadata(ledger)

    @override
    def load(self) -> None:
        with modify_ledger(self.database, create=False):
            pass  # refuses another ledger's database, and loads the eventualities that instances refer to
        with Ledger.open(self.data_directory) as ledger:
            expected, loaded = self._build_metadata(ledger), entailment.read_metadata(self.database)
            if loaded == expected:
                return
            if not (loaded and expected and loaded.content == expected.content):
                entailment.delete_rules(self.database)
                if directory := ledger.sources.get_run_directory(self.name):
                    tables = (_read_batches(directory, name) for name in ("predicates", "rules", "instances"))
                    entailment.create_rules(self.database, *tables)
            if expected:
                entailment.write_metadata(self.database, expected)

    @override
    def purge(self) -> None:
        from .purge import purge_run  # imports the lemma tables, which is slow

        with modify_ledger(self.database, create=False) as ledger:  # deletes the replaced tables at its end
            if self.needs_purge(ledger):
                purge_run(ledger)
                self.record_purge(ledger, ledger.get_revision())

    def _build_metadata(self, ledger: Ledger) -> RulesMetadata | None:
        content = ledger.sources.get_content_key(self.name)
        return RulesMetadata(content, "" if self.is_stale(ledger) else ledger.graph_version) if content else None


def _read_batches(directory: Path, table_name: str) -> Iterator[PropertyRows]:
    with pq.ParquetFile(directory / f"{table_name}.parquet") as file:
        yield from (batch.to_pylist() for batch in file.iter_batches(_BATCH_SIZE))
