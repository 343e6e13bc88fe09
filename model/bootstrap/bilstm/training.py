"""The paper's self-training loop: train on the labeled instances, label more, and raise the threshold."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from ..instance import PairContext
from .classifier import compute_confidences
from .forward import NetworkWeights
from .network import RelationNetwork
from .options import BiLstmOptions
from .report import IterationResult
from .training_set import CLASS_IDS, NO_RELATION

_INFERENCE_BATCH_SIZE = 512


class BiLstmTrainer:
    """Trains a RelationNetwork on `training_set`, starting from `vectors`, with `options`.

    An iteration depends only on the random seed and on the state that `save_checkpoint` writes.
    """

    def __init__(self, training_set: np.ndarray, vectors: np.ndarray | int, options: BiLstmOptions) -> None:
        self.training_set, self.options = training_set, options
        self.contexts, self.seeds, self.held_out = (
            np.array(training_set[name]) for name in ("setting", "seed", "held_out")
        )
        self.is_seed = (self.seeds != NO_RELATION).any(axis=1)
        self.labels = self.seeds.copy()
        self.history: list[IterationResult] = []

        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        if self.device.type == "cuda":
            os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # required for deterministic cuBLAS results
            torch.use_deterministic_algorithms(True)
        torch.manual_seed(options.seed)
        self.network = RelationNetwork(vectors, training_set["cues"].shape[1], options).to(self.device)
        self.optimizer = torch.optim.Adam(self.network.parameters(), options.learning_rate)

    def run_iteration(self) -> IterationResult:
        """Train for one epoch, self-label the confident instances, and return the statistics."""
        options, number = self.options, len(self.history) + 1
        rng = np.random.default_rng([options.seed, number])
        torch.manual_seed(int(rng.integers(2**63)))
        loss = self._train_epoch(self._sample_examples(rng))

        threshold, rows = options.compute_annealed_threshold(number), np.flatnonzero(~self.is_seed)
        confidences = self._predict_confidences(rows)
        for (category, label), type_confidences in zip(CLASS_IDS.values(), confidences.T, strict=True):
            self.labels[rows[(type_confidences > threshold) & ~self.held_out[rows]], category] = label
        self_labeled_count = int((self.labels[rows] != NO_RELATION).any(axis=1).sum())
        estimates = self.training_set["stands_for"][rows] @ (confidences > options.threshold)
        edge_counts = {
            key.value: round(count) for key, count in zip(CLASS_IDS, estimates.tolist(), strict=True) if count
        }

        rows = np.flatnonzero(self.is_seed & self.held_out)
        is_predicted = self._predict_confidences(rows) > options.threshold
        has_type = np.stack([self.seeds[rows, category] == label for category, label in CLASS_IDS.values()], axis=1)
        seed_counts = int(is_predicted.sum()), int((is_predicted & has_type).sum())
        self.history.append(IterationResult(number, threshold, loss, self_labeled_count, edge_counts, *seed_counts))
        return self.history[-1]

    def export_weights(self) -> NetworkWeights:
        """Return the network's state dict as NumPy arrays."""
        return {name: values.cpu().numpy() for name, values in self.network.state_dict().items()}

    def save_checkpoint(self, file: BinaryIO) -> None:
        """Write the network, optimizer, labels and history to `file`."""
        state = {"network": self.network.state_dict(), "optimizer": self.optimizer.state_dict()}
        torch.save(state | {"labels": torch.from_numpy(self.labels), "history": json.dumps(self.history)}, file)

    def load_checkpoint(self, path: Path) -> None:
        """Restore the state that `save_checkpoint` wrote to `path`."""
        state = torch.load(path, map_location="cpu", weights_only=True)
        self.network.load_state_dict(state["network"])
        self.optimizer.load_state_dict(state["optimizer"])
        self.labels = state["labels"].numpy()
        self.history = list(map(IterationResult._make, json.loads(state["history"])))

    def _sample_examples(self, rng: np.random.Generator) -> np.ndarray:
        """Return shuffled row indexes, balanced between labeled and unlabeled both within and across sentences."""
        is_labeled = (self.labels != NO_RELATION).any(axis=1)
        samples = []
        for is_intra_sentential in (True, False):
            usable = ~self.held_out & ((self.contexts == PairContext.WITHIN) == is_intra_sentential)
            positives, negatives = np.flatnonzero(usable & is_labeled), np.flatnonzero(usable & ~is_labeled)
            count = min(len(positives), -(-self.options.examples // 4))
            samples += [rng.permutation(rows)[:count] for rows in (positives, negatives)]
        return rng.permutation(np.concatenate(samples))

    def _train_epoch(self, rows: np.ndarray) -> float:
        self.network.train()
        total_loss = 0.0
        for batch in _split_batches(rows, self.options.batch_size):
            targets = torch.from_numpy(self.labels[batch]).long().to(self.device)
            loss = torch.stack(list(map(cross_entropy, self._forward(batch), targets.T, strict=False))).sum()
            self.optimizer.zero_grad()
            loss.backward()
            self.optimizer.step()
            total_loss += loss.item() * len(batch)
        return total_loss / max(len(rows), 1)

    @torch.no_grad()
    def _predict_confidences(self, rows: np.ndarray) -> np.ndarray:
        self.network.eval()
        batches = [
            self._forward(batch)
            for batch in _split_batches(rows if len(rows) else np.zeros(1, int), _INFERENCE_BATCH_SIZE)
        ]
        logits = [torch.cat(category).cpu().numpy()[: len(rows)] for category in zip(*batches, strict=True)]
        return compute_confidences(logits, self.contexts[rows])

    def _forward(self, rows: np.ndarray) -> list[Tensor]:
        return self.network(
            *(torch.from_numpy(self.training_set[name][rows]).to(self.device) for name in ("inputs", "cues"))
        )


def _split_batches(rows: np.ndarray, batch_size: int) -> Iterator[np.ndarray]:
    return (rows[start : start + batch_size] for start in range(0, len(rows), batch_size))
