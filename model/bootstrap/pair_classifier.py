"""The default classifier: the bundled pair encoder, with the bundled head or one that was adapted to a corpus."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self, override

import numpy as np

from ...core.errors import InputError
from ...core.relation import Origin, Relation
from .candidate_pairs import find_candidate_pairs
from .classifier import ClassifierState, ExtractedText, RelationClassifier
from .head import PREDICTED_TYPES, RelationHead
from .options import LoopOptions
from .pair_encoder import ENCODER_NAME, PairEncoder
from .pair_inputs import build_example, encode_examples, is_speech

WEIGHTS_DIRECTORY = Path(__file__).parent / "weights"
HEAD_NAME = "head.npz"
ENCODER_DIGEST_KEY = "pair_encoder"  # in the metadata of a classifier file


@dataclass(frozen=True)
class PairClassifier(RelationClassifier):
    """Predicts at most one relation, above `threshold`, between the main clauses of two adjacent sentences."""

    head: RelationHead
    threshold: float = LoopOptions.threshold
    directory: Path = WEIGHTS_DIRECTORY  # of the encoder

    @property
    def encoder(self) -> PairEncoder:
        """The pair encoder, which is loaded once per process."""
        return _load_encoder(self.directory)

    @override
    def predict_relations(self, extracted_texts: Sequence[ExtractedText]) -> list[list[Relation]]:
        relations: list[list[Relation]] = [[] for _ in extracted_texts]
        candidates = [
            (text_index, pair, example)
            for text_index, (text, extraction) in enumerate(extracted_texts)
            for pair in find_candidate_pairs(text, extraction)
            if pair.is_inter_sentential and not pair.explicit_relations
            if not is_speech((example := build_example(text, extraction, pair)).features[0])  # saves its encoding
        ]
        if not candidates:
            return relations
        inputs = encode_examples(self.encoder, [example for _, _, example in candidates])
        for (text_index, pair, _), index, confidence in zip(candidates, *self.head.predict_types(inputs), strict=True):
            if confidence > self.threshold:
                relations[text_index].append(
                    Relation(
                        pair.first, PREDICTED_TYPES[index], pair.second, Origin.BOOTSTRAP, confidence=float(confidence)
                    )
                )
        return relations

    @override
    def export_state(self) -> ClassifierState:
        return {ENCODER_DIGEST_KEY: _hash_encoder(self.directory), "threshold": self.threshold}, vars(self.head)

    @classmethod
    def from_state(cls, state: ClassifierState) -> Self:
        """Build the classifier that exported `state`. Raise InputError if it needs another encoder than the bundled."""
        metadata, arrays = state
        if metadata[ENCODER_DIGEST_KEY] != _hash_encoder(WEIGHTS_DIRECTORY):
            raise InputError("The saved classifier adapts another release's weights. Run `asergraph bootstrap` again.")
        return cls(RelationHead(**arrays), metadata["threshold"])

    @classmethod
    def load_pretrained(cls, directory: Path = WEIGHTS_DIRECTORY) -> Self:
        """Return the classifier that `asergraph train-classifier` wrote to `directory`: by default, the bundled one."""
        with np.load(directory / HEAD_NAME) as file:
            return cls(RelationHead(**file), directory=directory)


@cache
def _load_encoder(directory: Path) -> PairEncoder:
    return PairEncoder(directory)


def _hash_encoder(directory: Path) -> str:
    with (directory / ENCODER_NAME).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
