"""Invariants of every parser's output."""

import re

from asergraph.core.conllu import find_tree_error


def assert_valid_parses(text, sentences):
    """Assert that `sentences` are trees, cover the non-space characters of `text` in order, and cross no blank line."""
    for sentence in sentences:
        assert find_tree_error(sentence.heads) is None
        assert [text[a:b].split() for a, b in zip(sentence.starts, sentence.ends, strict=True)] == [
            form.split() for form in sentence.forms
        ]
        assert {len(column) for column in (sentence.lemmas, sentence.upos, sentence.xpos)} == {len(sentence.forms)}
        assert all(sentence.lemmas)
        assert not re.search(r"\n\s*\n", text[sentence.starts[0] : sentence.ends[-1]])
    assert "".join("".join(form.split()) for s in sentences for form in s.forms) == "".join(text.split())
