"""The file of text embeddings."""

import numpy as np
import pytest

from asergraph.model.generalization import vector_store
from asergraph.model.generalization.vector_store import update_vector_store


class LengthEmbedder:
    """Embeds a text as its length, and is interrupted once, at the call number `failing_call`."""

    dimension = 1

    def __init__(self, failing_call=None):
        self.embedded_texts, self.call_count, self.failing_call = [], 0, failing_call

    def embed(self, texts):
        self.call_count += 1
        if self.call_count == self.failing_call:
            raise KeyboardInterrupt
        self.embedded_texts += texts
        return np.array([len(text) for text in texts]).reshape(-1, 1)


def test_no_text_is_embedded_twice_even_after_an_interruption(tmp_path, monkeypatch):
    paths, embedder = (tmp_path / "vectors.npy", tmp_path / "temporary"), LengthEmbedder(failing_call=2)
    monkeypatch.setattr(vector_store, "EMBEDDING_BATCH_SIZE", 2)
    with pytest.raises(KeyboardInterrupt):
        update_vector_store(*paths, ["a", "bb", "ccc"], embedder)
    update_vector_store(*paths, ["a", "bb", "ccc"], embedder)
    store = update_vector_store(*paths, ["ccc", "dddd"], embedder)
    assert sorted(embedder.embedded_texts) == ["a", "bb", "ccc", "dddd"]
    assert store.get_vectors(["dddd", "a", "ccc"]).ravel().tolist() == [4, 0, 3]


def test_without_an_embedder_vectors_are_only_deleted(tmp_path):
    paths = tmp_path / "vectors.npy", tmp_path / "temporary"
    update_vector_store(*paths, ["a", "bb"], LengthEmbedder())
    store = update_vector_store(*paths, ["bb", "ccc"], None)
    assert store.matrix.tolist() == [[2]]
    assert store.find_rows(["a", "bb", "ccc"]).tolist() == [-1, 0, -1]
