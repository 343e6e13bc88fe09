"""The teacher: a masked language model that is fine-tuned to predict the connective between two sentences."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from scipy.special import erf, logsumexp
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForMaskedLM

from ...encoders.checkpoint import TensorFile
from ...encoders.model_reference import resolve_model
from ...encoders.onnx_builder import build_encoder_graph
from ...encoders.session import EncoderSession
from ..senses import Sense
from ..sentence_pairs import SentencePair, truncate_token_ids
from .gold_pairs import GoldPair
from .optimization import build_batches, minimize_loss

CONNECTIVES = {
    Sense.NONE: "Anyway Meanwhile Now",
    Sense.CONJUNCTION: "And Also Furthermore Moreover",
    Sense.DETAIL: "Specifically Indeed",
    Sense.PRECEDENCE: "Then Later Afterwards",
    Sense.REASON: "Because",
    Sense.RESULT: "So Thus Therefore Consequently",
    Sense.RESTATEMENT: "Basically Essentially",
    Sense.INSTANTIATION: "Example Like",
    Sense.CONTRAST: "But However Yet",
    Sense.CHOSEN_ALTERNATIVE: "Instead Rather",
    Sense.SUCCESSION: "Previously Earlier",
}
_MAX_SENTENCE_TOKENS = 32
_FROZEN_LAYER_FRACTION = 1 / 3
_EPOCHS, _BATCH_SIZE, _LEARNING_RATE, _BIAS_LEARNING_RATE = 3, 16, 5e-5, 1e-2
_LOWERCASE_WORDS = frozenset(
    """the a an it its this that these those there he she they we you his her their our my your in on at as if when
    for with by from to of after during some many most all one what how""".split()
)


def encode_prompt(tokenizer: Tokenizer, first: str, second: str) -> tuple[list[int], int]:
    """Return the token ids of `first <mask>, second` by `tokenizer`, and the index of the mask."""
    if second.split()[0].lower() in _LOWERCASE_WORDS:
        second = second[0].lower() + second[1:]
    before, after = (tokenizer.encode(text, add_special_tokens=False).ids for text in (first, f", {second}"))
    before, after = truncate_token_ids(before, after, _MAX_SENTENCE_TOKENS)
    start, mask, end = (tokenizer.token_to_id(token) or 0 for token in ("<s>", "<mask>", "</s>"))
    return [start, *before, mask, *after, end], len(before) + 1


def train_teacher(base_model: str, pairs: Sequence[GoldPair], output_directory: Path) -> None:
    """Fine-tune the RoBERTa model `base_model` on `pairs`, and write it to `output_directory`.

    A sense's logit is the log-sum-exp of its connectives' logits at the mask, so training starts from what pretraining
    learned. The lowest layers are frozen, and their output is computed once.
    """
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    source = resolve_model(base_model).get_file("config.json").parent
    tokenizer, model = Tokenizer.from_file(str(source / "tokenizer.json")), AutoModelForMaskedLM.from_pretrained(source)
    layers, head = model.roberta.encoder.layer, model.lm_head
    frozen_count = round(len(layers) * _FROZEN_LAYER_FRACTION)
    prompts = [encode_prompt(tokenizer, pair.first, pair.second) for pair in pairs]
    with torch.no_grad():
        frozen_states = [
            _apply_layers(layers[:frozen_count], model.roberta.embeddings(input_ids=torch.tensor([ids])), None)[0]
            for ids, _ in prompts
        ]
    words = [(sense, word) for sense in Sense for word in CONNECTIVES[sense].split()]
    word_ids = [tokenizer.encode(f" {word}", add_special_tokens=False).ids[0] for _, word in words]
    word_weights = head.decoder.weight[word_ids].detach()
    word_biases = torch.nn.Parameter(head.decoder.bias[word_ids].detach())
    word_senses = torch.tensor([int(sense) for sense, _ in words])
    sense_mask = torch.where(word_senses == torch.arange(len(Sense))[:, None], 0.0, -torch.inf)
    targets = torch.from_numpy(np.stack([pair.target for pair in pairs]))

    def compute_loss(batch: np.ndarray) -> torch.Tensor:
        states = pad_sequence([frozen_states[index] for index in batch], batch_first=True)
        lengths = torch.tensor([len(frozen_states[index]) for index in batch])
        attention_mask = (torch.arange(states.shape[1]) < lengths[:, None])[:, None, None]
        states = _apply_layers(layers[frozen_count:], states, attention_mask)
        mask_states = states[torch.arange(len(batch)), [prompts[index][1] for index in batch]]
        word_logits = head.layer_norm(torch.nn.functional.gelu(head.dense(mask_states))) @ word_weights.T + word_biases
        return torch.nn.functional.cross_entropy((word_logits[:, None] + sense_mask).logsumexp(2), targets[batch])

    model.train()
    lengths = [len(ids) for ids, _ in prompts]
    batches = [batch for _ in range(_EPOCHS) for batch in build_batches(lengths, _BATCH_SIZE, random)]
    parameters = [*layers[frozen_count:].parameters(), *head.dense.parameters(), *head.layer_norm.parameters()]
    groups = [{"params": parameters}, {"params": [word_biases], "lr": _BIAS_LEARNING_RATE}]
    minimize_loss(groups, compute_loss, batches, _LEARNING_RATE)

    tensors = {name: tensor for name, tensor in model.state_dict().items() if not name.startswith("lm_head.decoder")}
    tensors |= {"words.weight": word_weights, "words.bias": word_biases.detach(), "sense_mask": sense_mask}
    output_directory.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(output_directory / "tokenizer.json"))
    (output_directory / "config.json").write_text(json.dumps(model.config.to_dict()))
    save_file(tensors, output_directory / "model.safetensors")


class Teacher:
    """The model that `train_teacher` wrote to `directory`, in int8."""

    def __init__(self, directory: Path) -> None:
        self._config = json.loads((directory / "config.json").read_text())
        self._tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
        self._load_tensor = TensorFile(directory / "model.safetensors").load_tensor
        self._session = EncoderSession(build_encoder_graph(self._config, self._load_tensor, first_token_only=True))

    def label_pairs(self, pairs: Sequence[SentencePair]) -> tuple[np.ndarray, np.ndarray]:
        """Return for each of `pairs` the logit of each `Sense`, and the hidden state at the mask."""
        load_tensor = self._load_tensor
        prompts = [encode_prompt(self._tokenizer, pair.first, pair.second) for pair in pairs]
        words, positions, token_types = (
            load_tensor(f"embeddings.{name}_embeddings.weight") for name in ("word", "position", "token_type")
        )
        positions = positions[self._config["pad_token_id"] + 1 :] + token_types[0]

        def encode_batch(rows: list[int]) -> np.ndarray:
            # The graph computes the last layer for the first token only, so the mask is rotated to the front.
            embeddings = [
                np.roll(words[ids] + positions[: len(ids)], -mask_index, axis=0)
                for ids, mask_index in map(prompts.__getitem__, rows)
            ]
            return self._session.compute_states({"embeddings": np.stack(embeddings)})[:, 0]

        states = self._session.map_batches(encode_batch, (len(ids) for ids, _ in prompts), words.shape[1])
        hidden = states @ load_tensor("lm_head.dense.weight").T + load_tensor("lm_head.dense.bias")
        hidden = hidden * (1 + erf(hidden / 2**0.5)) / 2
        hidden = (hidden - hidden.mean(1, keepdims=True)) / hidden.std(1, keepdims=True)
        hidden = hidden * load_tensor("lm_head.layer_norm.weight") + load_tensor("lm_head.layer_norm.bias")
        word_logits = hidden @ load_tensor("words.weight").T + load_tensor("words.bias")
        return np.asarray(logsumexp(word_logits[:, None] + load_tensor("sense_mask"), axis=2)), states


def _apply_layers(
    layers: torch.nn.ModuleList, states: torch.Tensor, attention_mask: torch.Tensor | None
) -> torch.Tensor:
    for layer in layers:
        states = layer(states, attention_mask)
    return states
