"""The training set (the paper's "core"), stored as one memory-mapped file."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ....core.relation import CATEGORIES, RelationType
from ..instance import RelationInstance

NO_RELATION = 0  # class 0 of each category; its relation types follow
CLASS_IDS = {
    relation_type: (category, class_id)
    for category, types in enumerate(CATEGORIES.values())
    for class_id, relation_type in enumerate(types, NO_RELATION + 1)
}


def encode_classes(types: Iterable[RelationType]) -> list[int]:
    """Return one class id per category for `types`, with NO_RELATION for a category that has none."""
    classes = [NO_RELATION] * len(CATEGORIES)
    for category, class_id in map(CLASS_IDS.__getitem__, types):
        classes[category] = class_id
    return classes


def stack_features(instances: Sequence[RelationInstance], enabled: bool) -> np.ndarray:
    """Return the feature matrix of `instances`, which has no columns unless `enabled`."""
    return np.array([instance.features if enabled else [] for instance in instances], np.float32)


def create_training_set(file: Path, row_count: int, inputs: np.ndarray, features: np.ndarray) -> np.memmap:
    """Create `file` with `row_count` zeroed rows, typed and shaped like the rows of `inputs` and `features`.

    The field names are stored in the file, and an interrupted run resumes from it.
    """
    fields = [
        ("inputs", inputs.dtype, inputs.shape[1:]),
        ("cues", features.dtype, features.shape[1:]),
        ("setting", np.int8),
        ("seed", np.int8, len(CATEGORIES)),  # all NO_RELATION for an unlabeled instance
        ("held_out", bool),
        ("stands_for", np.float32),  # the sampling weight: how many of the ledger's pairs the row represents
    ]
    return np.lib.format.open_memmap(file, "w+", np.dtype(fields), (row_count,))
