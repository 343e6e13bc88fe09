"""A classifier's predictions by shard, which are computed without the ledger's lock and survive an interruption."""

import json
from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from ...core.atomic_files import write_atomically
from ...core.relation import Origin, Relation, RelationType
from ...model.bootstrap.classifier import RelationClassifier
from ..ledger import Ledger
from ..ledger.bootstrap_relations import list_shards, read_shard_parts
from ..ledger.identifiers import create_hasher
from .labeling import RelationsByPart, predict_parts


class PredictionCache:
    """The predictions of `classifier`, in a subdirectory of `parent_directory` that is named by its hash."""

    def __init__(self, classifier: RelationClassifier, parent_directory: Path) -> None:
        metadata, arrays = classifier.export_state()
        hasher = create_hasher(metadata)
        for array in arrays.values():
            hasher.update(array.tobytes())
        self._classifier, self._directory = classifier, parent_directory / hasher.hexdigest()

    def predict_shards(self, data: Path) -> None:
        """Store the missing predictions for the ledger in `data`, which is locked only while a shard is read."""
        with Ledger.open(data) as ledger:
            shards = list_shards(ledger)
        self._directory.mkdir(parents=True, exist_ok=True)
        for shard in tqdm(shards, desc="Labeling", unit=" shards", delay=1, disable=None):
            if not (path := self._get_path(shard)).exists():
                with Ledger.open(data) as ledger:
                    parts = read_shard_parts(ledger, shard)
                predictions = predict_parts(self._classifier, parts)
                with write_atomically(path) as file:
                    file.write(
                        json.dumps({key: _encode_relations(value) for key, value in predictions.items()}).encode()
                    )

    def read_predictions(self, shard: str) -> RelationsByPart:
        """Return the stored predictions for the parts of `shard`: none if it is newer than `predict_shards`."""
        if not (path := self._get_path(shard)).exists():
            return {}
        return {
            key: [
                Relation(head, RelationType(name), tail, Origin.BOOTSTRAP, confidence=confidence)
                for head, name, tail, confidence in entries
            ]
            for key, entries in json.loads(path.read_bytes()).items()
        }

    def _get_path(self, shard: str) -> Path:
        return self._directory / f"{shard}.json"


def _encode_relations(relations: Iterable[Relation]) -> list[tuple[int, str, int, float]]:
    return [(relation.head, relation.type, relation.tail, relation.confidence) for relation in relations]
