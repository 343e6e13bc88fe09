"""Training corpora as flat tensors with one element per word.

Every corpus has the columns `type_ids` (into a WordTypeIndex) and `starts_passage`. A labeled one also has
`starts_sentence`, `tags`, `head_offsets` (0 for a root) and `labels`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

import numpy as np
import torch
from torch import Tensor

from ....core.document import Document
from ....core.sentence import ROOT, Sentence
from ..segmentation import WordArrays, find_passages, remove_hidden_words, to_code_points, tokenize_text
from ..tokenizer import HIDDEN_FORM, normalize_chunk

Corpus = dict[str, Tensor]

MAX_PASSAGE_WORDS = 126  # the teacher's input limit, at four subwords per word
MIN_TAG_COUNT = 5
MAX_BATCH_CHARACTERS = 1_000_000


class WordTypeIndex:
    """Assigns an id to each distinct normalized form and to its lowercase form."""

    def __init__(self) -> None:
        self.ids: dict[str, int] = {}

    def assign_ids(self, words: WordArrays) -> Tensor:
        """Return the type id of each of `words`, adding unseen forms to the index."""
        ids = [self.ids.setdefault(form, len(self.ids)) for form in words.normalized_forms]
        for form in words.normalized_forms:
            self.ids.setdefault(form.lower(), len(self.ids))
        return torch.tensor(ids)[words.type_ids]

    def compute_lowercase_ids(self) -> Tensor:
        """Return, for each type id, the id of its lowercase form."""
        return torch.tensor([self.ids.get(form.lower(), type_id) for form, type_id in self.ids.items()])


class LabelInventory:
    """The output classes found in `sentences`: (UPOS, XPOS) pairs and dependency labels."""

    def __init__(self, sentences: list[Sentence]) -> None:
        tag_counts = Counter(pair for sentence in sentences for pair in zip(sentence.upos, sentence.xpos, strict=True))
        self.tags = sorted({pair for pair, count in tag_counts.items() if count >= MIN_TAG_COUNT} | {("PUNCT", "NFP")})
        self.labels = sorted({label for sentence in sentences for label in sentence.labels} | {"punct"})
        self._tag_ids = {pair: tag_id for tag_id, pair in enumerate(self.tags)}
        self._fallback_tag_ids = {
            pair[0]: self._tag_ids[pair] for pair in sorted(self.tags, key=tag_counts.__getitem__)
        }

    def get_tag_id(self, upos: str, xpos: str) -> int:
        """Return the id of (`upos`, `xpos`), or for a rare pair that of the most frequent pair with this `upos`."""
        return self._tag_ids.get((upos, xpos), self._fallback_tag_ids.get(upos, 0))

    def get_label_id(self, label: str) -> int:
        """Return the id of `label`, or that of "punct" if it is unknown."""
        return self.labels.index(label if label in self.labels else "punct")


def collect_sentences(documents: Iterable[Document]) -> list[Sentence]:
    """Return the parsed sentences of all `documents`."""
    return [sentence for document in documents for sentence in document.sentences or []]


def build_gold_corpus(documents: list[Document], type_index: WordTypeIndex, inventory: LabelInventory) -> Corpus:
    """Encode the treebank `documents` with the ids of `type_index` and `inventory`."""
    return concatenate_corpora([_encode_gold_document(document, type_index, inventory) for document in documents])


def build_raw_corpus(texts: Iterable[str], type_index: WordTypeIndex) -> Corpus:
    """Tokenize and segment `texts` into an unlabeled corpus, with the ids of `type_index`."""
    segmented = map(_segment_text, _join_texts(texts))
    return concatenate_corpora(
        [
            {"type_ids": type_index.assign_ids(words), "starts_passage": torch.from_numpy(starts_passage)}
            for words, starts_passage in segmented
        ]
    )


def concatenate_corpora(corpora: list[Corpus]) -> Corpus:
    """Concatenate each column of `corpora`."""
    return {column: torch.cat([corpus[column] for corpus in corpora]) for column in corpora[0]}


def find_passage_spans(corpus: Corpus) -> tuple[Tensor, Tensor]:
    """Return the start index and length of each passage of `corpus` with at most MAX_PASSAGE_WORDS words."""
    passage_starts = corpus["starts_passage"].nonzero()[:, 0]
    lengths = passage_starts.diff(append=passage_starts.new_tensor([len(corpus["starts_passage"])]))
    return passage_starts[lengths <= MAX_PASSAGE_WORDS], lengths[lengths <= MAX_PASSAGE_WORDS]


def get_words_per_batch(tensor: Tensor) -> int:
    """Return the batch size, in words, for the device of `tensor`."""
    return 8_000 if tensor.is_cuda else 1_100


def build_padded_batches(corpus: Corpus, words_per_batch: int, jitter: float = 0) -> list[Tensor]:
    """Group the passages of `corpus` by length into batches of about `words_per_batch` words.

    A batch is a matrix of word indexes with one passage per row, padded with -1. `jitter` is the relative noise added
    to the lengths before sorting.
    """
    passage_starts, lengths = find_passage_spans(corpus)
    order = (lengths * (1 + jitter * torch.rand_like(lengths.float()))).argsort()
    passage_starts, lengths = passage_starts[order], lengths[order]
    sizes = ((lengths + 2).cumsum(0) // words_per_batch).unique_consecutive(return_counts=True)[1].tolist()
    batches = []
    for start, length in zip(passage_starts[:, None].split(sizes), lengths[:, None].split(sizes), strict=True):
        columns = torch.arange(int(length.max()), device=length.device)
        batches.append(torch.where(columns < length, start + columns, -1))
    return batches


def sample_passages(corpus: Corpus, word_count: int) -> Corpus:
    """Return a random sample of the passages of `corpus`, with about `word_count` words in total."""
    passage_starts, lengths = find_passage_spans(corpus)
    sampled_starts = passage_starts[torch.rand(len(passage_starts)) * lengths.sum() < word_count]
    kept = torch.zeros_like(corpus["starts_passage"]).index_fill(0, sampled_starts, True)[corpus["starts_passage"]][
        corpus["starts_passage"].cumsum(0) - 1
    ]
    return {column: values[kept] for column, values in corpus.items()}


def gather_batch(corpus: Corpus, rows: Tensor, features: Tensor) -> Corpus:
    """Return the columns of `corpus` at `rows`, plus each word's `features`, `word_mask` and `heads`.

    `word_mask` is false for padding, and `heads` are column indexes.
    """
    batch = {column: values[rows] for column, values in corpus.items()} | {"word_mask": rows >= 0}
    batch["features"] = features[batch["type_ids"]]
    if "head_offsets" in batch:
        batch["heads"] = batch["head_offsets"] * batch["word_mask"] + torch.arange(rows.shape[1], device=rows.device)
    return batch


def _encode_gold_document(document: Document, type_index: WordTypeIndex, inventory: LabelInventory) -> Corpus:
    sentences = document.sentences or []
    forms = [form for sentence in sentences for form in sentence.forms]
    starts = np.concatenate([sentence.starts for sentence in sentences])
    ends = np.concatenate([sentence.ends for sentence in sentences])
    chunks = groupby(zip(np.cumsum(starts != np.roll(ends, 1)), forms, strict=True), lambda word: word[0])
    normalized_forms = list(chain.from_iterable(normalize_chunk([form for _, form in chunk]) for _, chunk in chunks))
    words = WordArrays.from_offsets(to_code_points(document.text), normalized_forms, starts, ends)
    starts_sentence = torch.tensor([i == 0 for sentence in sentences for i in range(len(sentence.forms))])
    return {
        "type_ids": type_index.assign_ids(words),
        "starts_passage": torch.from_numpy(find_passages(words)[0]) & starts_sentence,
        "starts_sentence": starts_sentence,
        "tags": torch.tensor(
            [
                inventory.get_tag_id(*tag)
                for sentence in sentences
                for tag in zip(sentence.upos, sentence.xpos, strict=True)
            ]
        ),
        "head_offsets": torch.tensor(
            [0 if head == ROOT else head - i for sentence in sentences for i, head in enumerate(sentence.heads)]
        ),
        "labels": torch.tensor([inventory.get_label_id(label) for sentence in sentences for label in sentence.labels]),
    }


def _join_texts(texts: Iterable[str]) -> Iterator[str]:
    group, character_count = [], 0
    for text in filter(str.strip, texts):
        group.append(text)
        character_count += len(text)
        if character_count > MAX_BATCH_CHARACTERS:
            yield "\n\n".join(group)
            group, character_count = [], 0
    if group:
        yield "\n\n".join(group)


def _segment_text(text: str) -> tuple[WordArrays, np.ndarray]:
    words = tokenize_text(text)[1]
    words = remove_hidden_words(words, words.match_normalized_form(HIDDEN_FORM))[0]
    return words, find_passages(words)[0]
