"""The training loop that the adapters share."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

Batch = TypeVar("Batch")
Row = TypeVar("Row")
_WARM_UP_SHARE = 0.06


def descend(
    parameters: Iterable[nn.Parameter],
    batches: Sequence[Batch],
    loss_of: Callable[[Batch], Tensor],
    learning_rate: float,
    title: str,
) -> None:
    """AdamW, at a rate that rises briefly and then falls to nothing."""
    parameters = list(parameters)
    optimiser = torch.optim.AdamW(parameters, learning_rate, betas=(0.9, 0.98), fused=True)
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (steps * _WARM_UP_SHARE), 1 - step / steps)
    )
    recent = None
    for batch in (progress := tqdm(batches, title)):
        loss = loss_of(batch)
        loss.backward()
        nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent = loss.item() if recent is None else 0.9 * recent + 0.1 * loss.item()
        progress.set_postfix(loss=f"{recent:.3f}", refresh=False)


def batches_by_length(
    rows: Sequence[Row], length: Callable[[Row], int], size: int, chance: random.Random
) -> list[list[Row]]:
    """Rows of like length go together, to spare padding."""
    ordered = sorted(rows, key=lambda row: length(row) * chance.uniform(0.9, 1.1))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    return chance.sample(batches, len(batches))
