"""The extractive reader, against the transformers library on a small random model."""

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from asergraph.core.errors import InputError
from asergraph.model.encoders.pretrained import ExtractiveReader

pytestmark = pytest.mark.slow

VOCABULARY = "[UNK] [PAD] [CLS] [SEP] why disk full was the . ,".split()


def save_model(directory, model_class):
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(VOCABULARY)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]", "[CLS] $A [SEP] $B [SEP]", [("[CLS]", 2), ("[SEP]", 3)]
    )
    tokenizer.save(str(directory / "tokenizer.json"))
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = transformers.AutoConfig.for_model("roberta", vocab_size=16, pad_token_id=1, initializer_range=0.2, **sizes)
    torch.manual_seed(0)
    model = model_class.from_config(config).eval().requires_grad_(False)
    model.save_pretrained(directory)
    return tokenizer, model


def test_a_word_gets_the_highest_logits_of_its_tokens(tmp_path):
    tokenizer, model = save_model(tmp_path, transformers.AutoModelForQuestionAnswering)
    output = model(torch.tensor([tokenizer.encode("why", "the disk, was full.").ids]))
    reader = ExtractiveReader(str(tmp_path))
    scores = reader.score_spans("why", ["the", "disk,", "was", "full."])
    assert scores
    for actual, logits in ((scores.starts, output.start_logits[0]), (scores.ends, output.end_logits[0])):
        np.testing.assert_allclose(actual, [logits[3], logits[4:6].max(), logits[6], logits[7:9].max()], atol=0.15)
    assert scores.no_answer == pytest.approx(float(output.start_logits[0, 0] + output.end_logits[0, 0]), abs=0.2)
    assert reader.score_spans("why", ["disk"] * 400) is None


def test_a_model_without_span_prediction_is_rejected(tmp_path):
    save_model(tmp_path, transformers.AutoModelForSequenceClassification)
    with pytest.raises(InputError, match="extractive question answering"):
        ExtractiveReader(str(tmp_path))
