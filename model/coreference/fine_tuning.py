"""Fine-tunes a masked language model to rank the fillers of cloze tests (section 6.1.2), with the `train` extra.

The lower half of the layers is frozen, and its output is cached. The upper half gets low-rank adapters (LoRA), so the
backward pass computes almost no weight gradients.
"""

import math
import random
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
import transformers
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from ..encoders.model_reference import resolve_model
from .cloze import Cloze, EncodedFiller, MaskedInput
from .language_model import ClozeEncoder

LEARNING_RATE, WARMUP_FRACTION = 3e-4, 0.06
ADAPTER_RANK, ADAPTER_SCALE = 16, 2
BATCH_SIZE = 8


class LabeledCloze(NamedTuple):
    """A cloze test and the index of its correct filler."""

    cloze: Cloze
    label: int


class EpochSummary(NamedTuple):
    """The number of examples that an epoch processed, and their mean loss."""

    example_count: int
    loss: float


class _LowRankAdapter(nn.Module):
    """The frozen layer `linear` plus a trainable low-rank update, which starts at zero."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.linear = linear
        self.down = nn.Linear(linear.in_features, ADAPTER_RANK, bias=False)
        self.up = nn.Linear(ADAPTER_RANK, linear.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return self.linear(states) + self.up(self.down(states) * ADAPTER_SCALE)

    def merge_update(self) -> nn.Linear:
        self.linear.weight.data += ADAPTER_SCALE * self.up.weight.data @ self.down.weight.data
        return self.linear


class ClozeTrainer:
    """The BERT or RoBERTa model `name`, as `resolve_model` takes it. Raise InputError if it cannot be loaded."""

    def __init__(self, name: str, seed: int = 0) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.manual_seed(seed)
        self._rng = random.Random(seed)
        self.base_model = resolve_model(name)
        self._encoder = ClozeEncoder(self.base_model)
        directory = self.base_model.get_file("model.safetensors").parent
        self._network = transformers.AutoModelForMaskedLM.from_pretrained(directory, dtype=torch.float32)
        self._network.requires_grad_(False).eval()
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._network.to(self._device)
        layers = self._network.base_model.encoder.layer
        self._lower_layers, self._upper_layers = layers[: len(layers) // 2], layers[len(layers) // 2 :]
        self._head = self._network.lm_head if hasattr(self._network, "lm_head") else self._network.cls
        self._cached_states: dict[MaskedInput, torch.Tensor] = {}

    def score_fillers(self, clozes: Sequence[Cloze]) -> list[list[float]]:
        """Return the mean token log probability of each filler of each of `clozes`."""
        encoded = list(map(self._encoder.encode, clozes))
        order = sorted(range(len(encoded)), key=lambda index: _count_tokens(encoded[index]))
        scores: dict[int, list[float]] = {}
        with torch.no_grad():
            for start in range(0, len(order), BATCH_SIZE):
                indexes = order[start : start + BATCH_SIZE]
                batch_scores = self._score_batch([encoded[index] for index in indexes], cache_states=True)
                scores |= zip(indexes, (row.tolist() for row in batch_scores), strict=True)
        return [scores[index] for index in range(len(encoded))]

    def train(self, examples: Sequence[LabeledCloze], epochs: int, timeout: float = math.inf) -> Iterator[EpochSummary]:
        """Train on `examples` for `epochs`, or until `timeout` seconds have passed, and yield after each epoch.

        Exhaust the iterator before calling `save`: the adapters are merged into the weights at its end.
        """
        adapters = {
            name: _LowRankAdapter(module).to(self._device)
            for name, module in self._upper_layers.named_modules()
            if isinstance(module, nn.Linear)
        }
        for name, adapter in adapters.items():
            self._upper_layers.set_submodule(name, adapter)
        parameters = [weights for weights in self._upper_layers.parameters() if weights.requires_grad]
        optimizer = torch.optim.AdamW(parameters, LEARNING_RATE, betas=(0.9, 0.98), fused=True)
        groups = [[(self._encoder.encode(cloze), label) for cloze, label in group] for group in group_twins(examples)]
        start_time = time.monotonic()
        for epoch in range(epochs):
            example_count, total_loss = 0, 0.0
            for batch in tqdm(self._build_batches(groups), "Training", leave=False, unit="batch", disable=None):
                if (time_fraction := (time.monotonic() - start_time) / timeout) >= 1:
                    break
                progress = max(time_fraction, (epoch + (example_count + len(batch) / 2) / len(examples)) / epochs)
                optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(
                    progress / WARMUP_FRACTION, (1 - progress) / (1 - WARMUP_FRACTION)
                )
                scores = self._score_batch([fillers for fillers, _ in batch], cache_states=epochs > 1)
                losses = [-row.log_softmax(0)[label] for row, (_, label) in zip(scores, batch, strict=True)]
                loss = torch.stack(losses).sum()
                optimizer.zero_grad()
                (loss / BATCH_SIZE).backward()
                nn.utils.clip_grad_norm_(parameters, 1)
                optimizer.step()
                example_count, total_loss = example_count + len(batch), total_loss + loss.item()
            if example_count:
                yield EpochSummary(example_count, total_loss / example_count)
        for name, adapter in adapters.items():
            self._upper_layers.set_submodule(name, adapter.merge_update())

    def save(self, directory: Path) -> None:
        """Convert the model to float16, which ends training, and write it to `directory` in Hugging Face's format."""
        self._network.half().save_pretrained(directory)
        shutil.copyfile(self.base_model.get_file("tokenizer.json"), directory / "tokenizer.json")

    def _build_batches(
        self, groups: list[list[tuple[list[EncodedFiller], int]]]
    ) -> list[list[tuple[list[EncodedFiller], int]]]:
        """Return shuffled batches, sorted by length to limit padding.

        Twins share a batch, so that their gradients cancel any preference for one filler.
        """
        ordered = sorted(
            groups, key=lambda group: max(_count_tokens(fillers) for fillers, _ in group) + self._rng.uniform(0, 2)
        )
        examples = [example for group in ordered for example in group]
        batches = [examples[start : start + BATCH_SIZE] for start in range(0, len(examples), BATCH_SIZE)]
        return self._rng.sample(batches, len(batches))

    def _score_batch(self, batch: Sequence[list[EncodedFiller]], cache_states: bool) -> Sequence[torch.Tensor]:
        fillers = [filler for item in batch for filler in item]
        mask_counts = {filler.masked_input: len(filler.target_ids) for filler in fillers}
        states = {key: self._cached_states[key] for key in mask_counts if key in self._cached_states}
        if missing := [key for key in mask_counts if key not in states]:
            embed = self._network.base_model.embeddings
            embeddings = [embed(input_ids=torch.tensor([key.ids], device=self._device))[0] for key in missing]
            outputs = _apply_layers(self._lower_layers, embeddings)
            states |= {key: output.half() for key, output in zip(missing, outputs, strict=True)}
        if cache_states:
            self._cached_states |= states
        outputs = _apply_layers(self._upper_layers, [states[key].float() for key in mask_counts])
        masked = [
            output[key.start :][:count] for output, (key, count) in zip(outputs, mask_counts.items(), strict=True)
        ]
        log_probabilities = self._head(torch.cat(masked)).log_softmax(1).split(list(mask_counts.values()))
        by_input = dict(zip(mask_counts, log_probabilities, strict=True))
        scores = [by_input[key][range(len(target_ids)), target_ids].mean() for key, target_ids in fillers]
        return torch.stack(scores).split(list(map(len, batch)))


def group_twins(examples: Sequence[LabeledCloze]) -> list[list[LabeledCloze]]:
    """Return `examples` in groups with the same fillers and first word, like the two sentences of a schema."""
    groups = defaultdict(list)
    for example in examples:
        prefix, fillers, _ = example.cloze
        groups[frozenset(map(str.lower, fillers)), *prefix.lower().split()[:1]].append(example)
    return list(groups.values())


def _count_tokens(fillers: list[EncodedFiller]) -> int:
    return max(len(filler.masked_input.ids) for filler in fillers)


def _apply_layers(layers: nn.ModuleList, sequences: list[torch.Tensor]) -> list[torch.Tensor]:
    """Return the output of `layers` for each of `sequences`, which are [token, hidden] states of any length."""
    states, lengths = pad_sequence(sequences, batch_first=True), list(map(len, sequences))
    attention_mask = pad_sequence([states.new_zeros(length) for length in lengths], True, -math.inf)[:, None, None]
    for layer in layers:
        states = layer(states, attention_mask)
    return [row[:length] for row, length in zip(states, lengths, strict=True)]
