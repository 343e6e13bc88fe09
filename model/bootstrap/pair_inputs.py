"""The input of the relation head: the pair encoder's output, followed by features of the two main clauses."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.eventuality import ExtractionResult
from .candidate_pairs import CandidatePair
from .instance import PairContext
from .instance_builder import build_instance
from .pair_encoder import ENCODING_WIDTH, PairEncoder
from .sentence_pairs import SentencePair, build_sentence_pair

SPEECH_COLUMN = ENCODING_WIDTH  # the first feature

_SPEECH_MARKERS = frozenset(
    """you 'm 're 've 'll 'd n't na um uh oh yeah okay ok well just really like so know mean think guess
    kind sort thing things stuff right actually literally basically gonna wanna gotta kinda get got""".split()
)
_SPEECH_SMOOTHING_WORDS = 10  # one marker does not make a short pair speech
_MAX_SPEECH_RATE = 0.1


class PairExample(NamedTuple):
    """A pair of adjacent sentences, before it is encoded."""

    sentences: SentencePair
    features: list[float]


def build_example(text: str, extraction: ExtractionResult, pair: CandidatePair) -> PairExample:
    """Return the example for the inter-sentential `pair` of the `extraction` of `text`, without its connective."""
    instance = build_instance(text, extraction, pair)
    words = instance.before + instance.after
    speech_rate = sum(word in _SPEECH_MARKERS for word in words) / (len(words) + _SPEECH_SMOOTHING_WORDS)
    contexts = instance.context is PairContext.STORY, instance.context is PairContext.DATED
    features = [speech_rate / _MAX_SPEECH_RATE, *contexts, *instance.features]
    return PairExample(build_sentence_pair(text, extraction, pair), features)


def is_speech(speech_feature: float | np.ndarray) -> np.ndarray:
    """Return whether `speech_feature`, a pair's first feature, marks casual speech, where the classifier abstains."""
    return np.greater(speech_feature, 1)


def encode_examples(encoder: PairEncoder, examples: Sequence[PairExample]) -> np.ndarray:
    """Return the head's input row for each of `examples`, of which there must be at least one, by `encoder`."""
    features = np.array([example.features for example in examples], np.float32)
    return np.hstack([encoder.encode([example.sentences for example in examples]), features])
