"""Samples the ledger's pairs of adjacent sentences, for adapting the bundled classifier."""

from pathlib import Path

import numpy as np

from ...model.bootstrap.adaptation import UNLABELED, AdaptationSet
from ...model.bootstrap.candidate_pairs import find_candidate_pairs
from ...model.bootstrap.head import PREDICTED_TYPES
from ...model.bootstrap.options import LoopOptions
from ...model.bootstrap.pair_classifier import PairClassifier
from ...model.bootstrap.pair_inputs import PairExample, build_example, encode_examples
from ..ledger import Ledger
from ..ledger.bootstrap_relations import ExtractedPart, list_shards, read_shard_parts
from ..ledger.identifiers import create_hasher

_MIN_SHARD_COUNT = 32  # a sample comes from at least this many shards, if the ledger has them

type _Stratum = dict[bytes, tuple[PairExample, int]]  # by a hash of the sentences: the example and its seed type


def sample_adaptation_set(data: Path, classifier: PairClassifier, options: LoopOptions) -> AdaptationSet:
    """Return up to `options.core_size` pairs of the ledger in `data`, encoded for `classifier`. Half may be seeds.

    Shards are read in a random order until there are enough. Repeated text is sampled once, so that no held-out seed
    is also trained on.
    """
    with Ledger.open(data) as ledger:
        shards = list_shards(ledger)
    stratum_size = -(-options.core_size // 2)
    strata: tuple[_Stratum, _Stratum] = {}, {}  # unlabeled pairs, and seeds
    for shard_count, shard_index in enumerate(np.random.default_rng(options.seed).permutation(len(shards))):
        is_open = [len(stratum) < stratum_size or shard_count < _MIN_SHARD_COUNT for stratum in strata]
        if not is_open[1] and not is_open[0]:
            break
        with Ledger.open(data) as ledger:
            parts = read_shard_parts(ledger, shards[shard_index])
        for part in parts:
            _add_examples(part, strata, is_open, options.seed)
    entries = [stratum[key] for stratum in strata for key in sorted(stratum)[:stratum_size]]
    if not entries:
        return AdaptationSet(np.empty((0, len(classifier.head.weights))), np.empty(0, int))
    examples, seed_types = zip(*entries, strict=True)
    return AdaptationSet(encode_examples(classifier.encoder, examples), np.array(seed_types))


def _add_examples(part: ExtractedPart, strata: tuple[_Stratum, _Stratum], is_open: list[bool], seed: int) -> None:
    for pair in find_candidate_pairs(part.text, part.extraction):
        is_seed = bool(pair.types)
        if pair.is_inter_sentential and is_open[is_seed] and (not is_seed or pair.types[0] in PREDICTED_TYPES):
            example = build_example(part.text, part.extraction, pair)
            seed_type = PREDICTED_TYPES.index(pair.types[0]) if is_seed else UNLABELED
            strata[is_seed][create_hasher(seed, *example.sentences).digest()] = example, seed_type
