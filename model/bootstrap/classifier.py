"""The interface of a relation classifier, and its file."""

import json
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ...core.errors import InputError
from ...core.eventuality import ExtractionResult
from ...core.relation import Relation

CLASSIFIER_FORMAT = 2  # increment when the features, the inputs or a network change
CONFIDENCE_DECIMALS = 3  # further digits vary with the batch and the CPU

type ExtractedText = tuple[str, ExtractionResult]
type ClassifierState = tuple[dict[str, Any], Mapping[str, np.ndarray]]  # JSON metadata, and arrays


class RelationClassifier(ABC):
    """Predicts relations between eventualities that no connective joins."""

    @abstractmethod
    def predict_relations(self, extracted_texts: Sequence[ExtractedText]) -> list[list[Relation]]:
        """Return the relations above the classifier's threshold for each of `extracted_texts`."""

    @abstractmethod
    def export_state(self) -> ClassifierState:
        """Return all that determines the predictions."""

    def save(self, file: BinaryIO) -> None:
        """Write the classifier to `file` in NumPy's .npz format."""
        metadata, arrays = self.export_state()
        encoded_metadata = json.dumps({"format": CLASSIFIER_FORMAT} | metadata).encode()
        np.savez(file, allow_pickle=False, about=np.frombuffer(encoded_metadata, np.uint8), **arrays)


def read_classifier_state(path: Path) -> ClassifierState:
    """Return the state that `save` wrote to `path`. Raise InputError if the file is damaged or has a newer format."""
    try:
        with np.load(path) as file:
            arrays = dict(file)
        metadata = json.loads(arrays.pop("about").tobytes())
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is damaged. Train a new classifier with `asergraph bootstrap`.") from error
    if metadata["format"] > CLASSIFIER_FORMAT:
        raise InputError(f"{path} has format {metadata['format']}. Upgrade asergraph, or run `asergraph bootstrap`.")
    return metadata, arrays
