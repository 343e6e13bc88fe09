"""Samples the training set from the ledger's candidate pairs, independently of the order of ingestion."""

from array import array
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import batched
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...core.errors import InputError
from ...model.bootstrap.bilstm.inputs import InputEncoder
from ...model.bootstrap.bilstm.options import BiLstmOptions
from ...model.bootstrap.bilstm.training_set import create_training_set, encode_classes, stack_features
from ...model.bootstrap.candidate_pairs import CandidatePair, find_candidate_pairs
from ...model.bootstrap.instance_builder import build_instance
from ..ledger.bootstrap_relations import ExtractedPart

HELD_OUT_INTERVAL = 5  # one instance in this many is held out
_STRATUM_COUNT = 4  # unlabeled pairs (even) and seeds (odd), within and across sentences
_BATCH_SIZE = 512


class PairSample(NamedTuple):
    """A stratified sample of candidate pairs."""

    keys: np.ndarray  # sorted
    weights: list[float]  # for each stratum, the number of the ledger's pairs that one sampled pair represents


def sample_pairs(parts: Iterable[ExtractedPart], options: BiLstmOptions) -> PairSample:
    """Sample up to a quarter of `options.core_size` pairs from each stratum of `parts`.

    Repeated text is sampled once, so no training pair is also held out. Raise `InputError` if the sample has no seed
    or no unlabeled pair.
    """
    keys, strata, endpoint_hashes, copy_counts = array("Q"), array("B"), array("Q"), array("I")
    for part in parts:
        for key, pair in _find_keyed_pairs(part, options):
            keys.append(key)
            strata.append(_get_stratum(pair))
            if options.min_frequency > 1:
                eventualities = part.extraction.eventualities
                endpoint_hashes.append(_hash_text(eventualities[pair.first].id + eventualities[pair.second].id))
                copy_counts.append(part.copy_count)
    is_frequent = np.ones(len(keys), bool)
    if options.min_frequency > 1:
        groups = np.unique(endpoint_hashes, return_inverse=True)[1]
        is_frequent = np.bincount(groups, copy_counts)[groups] >= options.min_frequency
    masks = [np.asarray(strata) == stratum for stratum in range(_STRATUM_COUNT)]
    max_stratum_size = ceil(options.core_size / _STRATUM_COUNT)
    samples = [np.unique(np.asarray(keys)[is_frequent & mask])[:max_stratum_size] for mask in masks]
    _validate_counts(sum(map(len, samples[1::2])), sum(map(len, samples[::2])), options)
    weights = [int(mask.sum()) / max(len(sample), 1) for mask, sample in zip(masks, samples, strict=True)]
    return PairSample(np.unique(np.concatenate(samples)), weights)


def write_training_set(
    path: Path, parts: Iterable[ExtractedPart], sample: PairSample, encoder: InputEncoder, options: BiLstmOptions
) -> None:
    """Encode the pairs of `parts` that are in `sample` with `encoder`, and write them to `path` in key order."""
    pending_rows = {key: row for row, key in enumerate(sample.keys.tolist())}
    sampled_pairs = (
        (pending_rows.pop(key), key, pair, build_instance(part.text, part.extraction, pair, _is_hidden(key, options)))
        for part in parts
        for key, pair in _find_keyed_pairs(part, options)
        if key in pending_rows
    )
    training_set = None
    for batch in batched(sampled_pairs, _BATCH_SIZE, strict=False):
        rows, keys, pairs, instances = map(list, zip(*batch, strict=True))
        inputs, features = encoder.encode(instances), stack_features(instances, options.cues)
        if training_set is None:
            training_set = create_training_set(path, len(sample.keys), inputs, features)
        training_set["inputs"][rows], training_set["cues"][rows] = inputs, features
        training_set["setting"][rows] = [instance.context for instance in instances]
        training_set["seed"][rows] = [encode_classes(pair.types) for pair in pairs]
        training_set["held_out"][rows] = list(map(_is_held_out, keys))
        training_set["stands_for"][rows] = [sample.weights[_get_stratum(pair)] for pair in pairs]
    if training_set is not None:
        training_set.flush()


def _validate_counts(seed_count: int, unlabeled_count: int, options: BiLstmOptions) -> None:
    pairs = "pairs of eventualities"
    if options.min_frequency > 1:
        pairs += f" that occur {options.min_frequency} times (--min-frequency)"
    if not seed_count:
        raise InputError(
            f"There are no seeds to learn from: the ledger has no {pairs} that a connective joins.\n"
            'Ingest more text, with words such as "then", "because" and "but".'
        )
    if not unlabeled_count:
        raise InputError(
            f"There is nothing to label: the ledger has no {pairs} without a connective. Ingest more text."
        )


def _find_keyed_pairs(part: ExtractedPart, options: BiLstmOptions) -> Iterator[tuple[int, CandidatePair]]:
    """Yield each candidate pair with a key that depends only on the random seed and the pair's text and labels."""
    extraction = part.extraction
    for pair in find_candidate_pairs(part.text, extraction, options.every_pair):
        first, second = extraction.eventualities[pair.first], extraction.eventualities[pair.second]
        start, end = extraction.sentences[first.sentence][0], extraction.sentences[second.sentence][1]
        offsets = first.center[0] - start, second.center[0] - start
        identity = f"{options.seed} {first.id} {second.id} {offsets} {''.join(pair.types)} {part.text[start:end]}"
        yield _hash_text(identity), pair


def _hash_text(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest())


def _get_stratum(pair: CandidatePair) -> int:
    return 2 * pair.is_inter_sentential + bool(pair.types)


def _is_held_out(key: int) -> bool:
    return key % HELD_OUT_INTERVAL == 0


def _is_hidden(key: int, options: BiLstmOptions) -> bool:
    """Return True if the pair's connective is to be hidden. A held-out seed must look like an unmarked pair."""
    return options.hide > 0 if _is_held_out(key) else key // HELD_OUT_INTERVAL % 1000 < 1000 * options.hide
