"""The optimization loop that the teacher and the student share."""

import logging
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import torch

_WARMUP_FRACTION = 0.08
_BATCHES_PER_BUCKET = 12
_LOG_INTERVAL = 20

logger = logging.getLogger(__name__)


def build_batches(lengths: Sequence[int], batch_size: int, random: np.random.Generator) -> list[np.ndarray]:
    """Return one epoch of shuffled batches of indexes into `lengths`. A batch's lengths are similar."""
    order, bucket_size, batches = random.permutation(len(lengths)), batch_size * _BATCHES_PER_BUCKET, []
    for start in range(0, len(order), bucket_size):
        bucket = np.array(sorted(order[start : start + bucket_size], key=lengths.__getitem__))
        batches += np.array_split(bucket, -(-len(bucket) // batch_size))
    return [batches[index] for index in random.permutation(len(batches))]


def minimize_loss(
    parameters: Iterable[Any],
    compute_loss: Callable[[np.ndarray], torch.Tensor],
    batches: Sequence[np.ndarray],
    learning_rate: float,
) -> None:
    """Take one AdamW step on `parameters` for each of `batches`, with linear warm-up and decay of `learning_rate`."""
    optimizer = torch.optim.AdamW(parameters, learning_rate, fused=True)
    trained = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    warmup_steps, losses = _WARMUP_FRACTION * len(batches), []
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer,
        lambda step: min((step + 1) / warmup_steps, 1.0, (len(batches) - step) / (len(batches) - warmup_steps)),
    )
    for step, batch in enumerate(batches, 1):
        loss = compute_loss(batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % _LOG_INTERVAL == 0:
            logger.info("step %d of %d: loss %.3f", step, len(batches), np.mean(losses[-_LOG_INTERVAL:]))
