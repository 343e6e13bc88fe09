"""Runs against whichever tokenizers release is installed, so it imports neither torch nor transformers."""

import json

import pytest

from asergraph.model.encoders.tokenization import load_tokenizer

VOCABULARY = {"[UNK]": 0, "[PAD]": 1, "[CLS]": 2, "[SEP]": 3, "cats": 4, "dogs": 5}


@pytest.fixture
def tokenize(tmp_path):
    """A tokenizer limited to 8 tokens, whose file specifies other padding and truncation."""
    padding = {"direction": "Right", "pad_to_multiple_of": None, "pad_id": 1, "pad_type_id": 0, "pad_token": "[PAD]"}
    word_piece = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    definition = {
        "version": "1.0",
        "truncation": {"direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0},
        "padding": padding | {"strategy": {"Fixed": 16}},
        "added_tokens": [],
        "normalizer": None,
        "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "decoder": None,
        "model": word_piece | {"type": "WordPiece", "vocab": VOCABULARY},
    }
    (tmp_path / "tokenizer.json").write_text(json.dumps(definition))
    return load_tokenizer(tmp_path / "tokenizer.json", max_tokens=8)


def test_text_is_not_padded(tokenize):
    assert tokenize("cats dogs owls").ids == [2, 4, 5, 0, 3]


def test_pair_has_segment_ids(tokenize):
    encoding = tokenize(("cats", "dogs dogs"))
    assert (encoding.ids, encoding.type_ids) == ([2, 4, 3, 5, 5, 3], [0, 0, 0, 1, 1, 1])


def test_longer_text_of_pair_is_truncated(tokenize):
    assert tokenize(("cats " * 50, "dogs")).ids == [2, 4, 4, 4, 4, 3, 5, 3]
