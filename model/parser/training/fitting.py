"""The optimization loop, which runs for a fixed wall-clock time."""

import logging
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn

from ..features import UNKNOWN_ROW
from .data import Corpus, build_padded_batches, gather_batch, get_words_per_batch
from .networks import ParserModel

log = logging.getLogger(__name__)

MUON_LEARNING_RATE, ADAM_LEARNING_RATE, WEIGHT_DECAY, MOMENTUM = 0.008, 0.003, 0.03, 0.95
WARMUP_FRACTION = 0.02
WORD_DROPOUT = 0.03
BATCHES_PER_STEP = 3
PROGRESS_REPORT_COUNT = 5


class Muon:
    """The Muon optimizer (Jordan et al. 2024) for `matrices`, in float32 and batched by shape.

    `torch.optim.Muon` computes the same update, but always orthogonalizes in bfloat16. On a CPU without native bfloat16
    that takes longer than the forward and backward passes together.
    """

    def __init__(self, matrices: list[nn.Parameter]) -> None:
        groups = defaultdict(list)
        for matrix in matrices:
            groups[matrix.shape].append(matrix)
        self._groups = [(group, torch.zeros_like(torch.stack(group))) for group in groups.values()]

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        """Update each matrix from its gradient, with `learning_rate`."""
        for matrices, momentum in self._groups:
            gradient = torch.stack([matrix.grad for matrix in matrices])
            update = gradient.lerp_(momentum.lerp_(gradient, 1 - MOMENTUM), MOMENTUM)
            rows, columns = update.shape[1:]
            update = _orthogonalize(update.mT).mT if rows > columns else _orthogonalize(update)
            steps = update.contiguous() * (-learning_rate * max(1, rows / columns) ** 0.5)
            for matrix, step in zip(matrices, steps, strict=True):
                matrix.mul_(1 - learning_rate * WEIGHT_DECAY).add_(step)


def _orthogonalize(matrices: Tensor) -> Tensor:
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = matrices.baddbmm(gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315), matrices, beta=3.4445)
    return matrices


def cycle_batches(build_epoch: Callable[[], Corpus], features: Tensor) -> Iterator[Corpus]:
    """Yield shuffled batches indefinitely, with word dropout applied to `features`.

    `build_epoch` is called for the corpus of each epoch.
    """
    while True:
        corpus = build_epoch()
        batches = build_padded_batches(corpus, get_words_per_batch(features), jitter=0.15)
        random.shuffle(batches)
        for rows in batches:
            batch = gather_batch(corpus, rows, features)
            batch["features"][..., 0].masked_fill_(
                torch.rand(rows.shape, device=rows.device) < WORD_DROPOUT, UNKNOWN_ROW
            )
            yield batch


def fit_network(
    network: ParserModel,
    draw_batch: Callable[[float], Corpus],
    minutes: float,
    dropout: float,
    format_dev_scores: Callable[[], str],
) -> None:
    """Train `network` for `minutes` with `dropout`: Muon for the transformer's matrices and AdamW for the rest.

    `draw_batch` receives the elapsed fraction of the time. The result of `format_dev_scores` is added to progress
    reports.
    """
    matrices = {
        name: parameter
        for name, parameter in network.named_parameters()
        if name.startswith("layers") and "weight" in name
    }
    other_parameters = [parameter for name, parameter in network.named_parameters() if name not in matrices]
    muon = Muon(list(matrices.values()))
    adam = torch.optim.AdamW(other_parameters, betas=(0.9, 0.99), weight_decay=WEIGHT_DECAY, fused=True)
    start_time, progress, report_count, word_count = time.monotonic(), 0.0, 0, 0
    while progress < 1:
        network.zero_grad()
        # The passages of a batch have similar lengths, so each step accumulates several batches.
        for batch in (draw_batch(progress) for _ in range(BATCHES_PER_STEP)):
            network.outputs.compute_loss(network(batch, dropout), batch).backward()
            word_count += batch["word_mask"].numel()
        rate_factor = min(progress / WARMUP_FRACTION, 1 - progress)
        adam.param_groups[0]["lr"] = ADAM_LEARNING_RATE * rate_factor
        adam.step()
        muon.step(MUON_LEARNING_RATE * rate_factor)
        progress = (time.monotonic() - start_time) / (60 * minutes)
        if int(progress * PROGRESS_REPORT_COUNT) > report_count:
            report_count = int(progress * PROGRESS_REPORT_COUNT)
            log.info("%.0f%% done, %d words seen%s", 100 * min(progress, 1), word_count, format_dev_scores())
