"""Prediction over a corpus, and evaluation against gold annotations."""

from collections.abc import Callable

import torch
from torch import Tensor

from .data import Corpus, LabelInventory, build_padded_batches, gather_batch, get_words_per_batch
from .networks import ParserModel


@torch.no_grad()
def predict_corpus(
    network: ParserModel, corpus: Corpus, features: Tensor, encode_context: Callable[[Corpus], Tensor] | None = None
) -> Corpus:
    """Return `corpus` with the annotations that `network` predicts from `features`.

    `encode_context` supplies the teacher's contextual embeddings. Passages above MAX_PASSAGE_WORDS are left at zero.
    """
    type_ids, starts_passage = corpus["type_ids"], corpus["starts_passage"]
    predicted = {column: torch.zeros_like(type_ids) for column in ("tags", "head_offsets", "labels")} | {
        "starts_sentence": starts_passage.clone()
    }
    for rows in build_padded_batches(corpus, get_words_per_batch(type_ids)):
        batch = gather_batch(corpus, rows, features)
        if encode_context:
            batch["context"] = encode_context(batch)
        predictions = network.outputs.predict(network(batch), batch["word_mask"])
        predictions["head_offsets"] = predictions["heads"] - torch.arange(rows.shape[1], device=rows.device)
        for column, values in predicted.items():
            values[rows[batch["word_mask"]]] = predictions[column][batch["word_mask"]]
    return predicted | {"type_ids": type_ids, "starts_passage": starts_passage}


def format_scores(predicted: Corpus, gold: Corpus, inventory: LabelInventory) -> str:
    """Format the tag accuracy, UAS and LAS of `predicted` against `gold`, ignoring the label subtypes of `inventory`.

    Tokenization is gold, and sentence boundaries within a passage are predicted.
    """
    base_labels = [predict_corpus.partition(":")[0] for predict_corpus in inventory.labels]
    base_ids = gold["labels"].new_tensor([base_labels.index(predict_corpus) for predict_corpus in base_labels])
    has_correct_head = predicted["head_offsets"] == gold["head_offsets"]
    has_correct_arc = has_correct_head & (base_ids[predicted["labels"]] == base_ids[gold["labels"]])
    metrics = {"tags": predicted["tags"] == gold["tags"], "UAS": has_correct_head, "LAS": has_correct_arc}
    return ", ".join(f"{name} {100 * is_correct.float().mean():.2f}" for name, is_correct in metrics.items())
