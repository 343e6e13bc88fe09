"""A tiny random masked language model, and schemas that it can learn."""

import re

import transformers
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

SCHEMAS = [
    {"text": f"The {first} chased the {second} because it {verb}.", "pronoun": "it"}
    | {"candidates": [f"The {first}", f"the {second}"], "label": label}
    for first in ("fox", "wolf", "wild dog")
    for second in ("hen", "goat", "young lamb", "duck")
    for label, verb in enumerate(("starved", "strayed"))
]
_WORDS = sorted({word for schema in SCHEMAS for word in re.findall(r"\w+|\.", schema["text"].lower())})


def save_random_model(directory, model_type="bert"):
    """Write a two-layer model of `model_type` to `directory`, with the words of SCHEMAS as its vocabulary."""
    mask_token = "[MASK]" if model_type == "bert" else "<mask>"
    words = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", mask_token, *"his her its their did job".split(), *_WORDS]
    vocabulary = {word: index for index, word in enumerate(words)}
    transformers.BertTokenizer(vocab=vocabulary, mask_token=mask_token).save_pretrained(directory)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        model_type, vocab_size=len(words), max_position_embeddings=514, pad_token_id=1, initializer_range=0.2, **sizes
    )
    transformers.set_seed(0)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(directory)
    return directory


def set_output_bias(directory, word, bias):
    """Set the output bias of `word` in the BERT model in `directory`."""
    tensors = load_file(path := directory / "model.safetensors")
    tensors["cls.predictions.bias"][Tokenizer.from_file(str(directory / "tokenizer.json")).token_to_id(word)] = bias
    save_file(tensors, path)
