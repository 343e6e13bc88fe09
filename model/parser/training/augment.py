"""Data augmentation that imitates chat, typed queries and bare clauses."""

import torch
from torch import Tensor

from .data import Corpus, LabelInventory

MAX_SHORT_PASSAGE_WORDS = 8
JOIN_RATE, BARE_CLAUSE_RATE, UNPUNCTUATED_RATE = 0.06, 0.07, 0.025
LOWERCASE_RATES, NO_FINAL_PUNCTUATION_RATES = (0.06, 0.2), (0.08, 0.25)  # (long passages, short passages)

# The probability, by label, that a dependent is kept when a sentence is pruned to a bare clause.
_CORE_LABELS = (
    "root nsubj nsubj:pass nsubj:outer expl aux aux:pass cop obj xcomp mark case det nmod:poss compound:prt fixed"
)
_KEEP_PROBABILITIES = dict.fromkeys(_CORE_LABELS.split(), 1.0) | {
    "iobj": 1.0,
    "advmod": 0.4,
    "obl": 0.25,
    "amod": 0.3,
    "compound": 0.3,
}


def augment_corpus(corpus: Corpus, inventory: LabelInventory, lowercase_ids: Tensor) -> Corpus:
    """Return a copy of `corpus` in which random passages are joined, lowercased, unpunctuated or pruned.

    `inventory` names the labels, and `lowercase_ids` maps each type id to the id of its lowercase form.
    """
    device = lowercase_ids.device
    is_punct = corpus["labels"] == inventory.labels.index("punct")
    joined = corpus["starts_passage"] & is_punct.roll(1) & (_draw_uniform(is_punct) < JOIN_RATE)
    joined[0] = False
    starts_passage = corpus["starts_passage"] & ~joined
    passage_ids = starts_passage.cumsum(0) - 1
    is_short = passage_ids.bincount() <= MAX_SHORT_PASSAGE_WORDS
    is_merged = torch.zeros_like(is_short).index_fill(0, passage_ids[joined], True)

    def sample_mask(rate: Tensor | float) -> Tensor:
        return _draw_uniform(is_short) < rate

    bare = sample_mask(BARE_CLAUSE_RATE) & ~is_merged
    lowercased = sample_mask(torch.tensor(LOWERCASE_RATES, device=device)[is_short.long()] + 0.5 * (bare | is_merged))
    no_final_punctuation = sample_mask(torch.tensor(NO_FINAL_PUNCTUATION_RATES, device=device)[is_short.long()])
    unpunctuated = sample_mask(UNPUNCTUATED_RATE + 0.15 * is_merged)
    keep_probabilities = torch.tensor(
        [_KEEP_PROBABILITIES.get(label, 0.0) for label in inventory.labels], device=device
    )
    dropped = is_punct & (unpunctuated[passage_ids] | no_final_punctuation[passage_ids] & starts_passage.roll(-1))
    dropped |= bare[passage_ids] & (_draw_uniform(is_punct) >= keep_probabilities[corpus["labels"]])
    type_ids = torch.where(lowercased[passage_ids], lowercase_ids[corpus["type_ids"]], corpus["type_ids"])
    return drop_subtrees(
        corpus | {"type_ids": type_ids, "starts_passage": starts_passage}, dropped & (corpus["head_offsets"] != 0)
    )


def drop_subtrees(corpus: Corpus, dropped: Tensor) -> Corpus:
    """Return `corpus` without the words marked in `dropped` and their descendants."""
    heads = torch.arange(len(dropped), device=dropped.device) + corpus["head_offsets"]
    ancestors = heads
    for _ in range(8):
        dropped, ancestors = dropped | dropped[ancestors], ancestors[ancestors]
    kept, new_indexes = (~dropped).nonzero()[:, 0], (~dropped).cumsum(0)
    result = {column: corpus[column][kept] for column in ("type_ids", "tags", "labels")}
    for column in ("starts_passage", "starts_sentence"):
        result[column] = corpus[column].cumsum(0)[kept].diff(prepend=kept.new_zeros(1)) > 0
    return result | {"head_offsets": (new_indexes[heads] - new_indexes)[kept]}


def _draw_uniform(like: Tensor) -> Tensor:
    return torch.rand(like.shape, device=like.device)
