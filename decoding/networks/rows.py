"""The tokens of one forward pass."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Rows:
    tokens: Tensor
    positions: Tensor
    # Each row's level for the level adapter, NaN where it is off. None if it is off for all.
    voices: Tensor | None = None
    # The rows whose logits are needed. None for all.
    wanted: Tensor | None = None

    @classmethod
    def of(
        cls,
        tokens: Sequence[int],
        positions: Sequence[int],
        voices: Sequence[float | None] = (),
        wanted: Sequence[int] | None = None,
    ) -> "Rows":
        adapted = any(voice is not None for voice in voices)
        levels = [math.nan if voice is None else float(voice) for voice in voices]
        return cls(
            torch.tensor(tokens),
            torch.tensor(positions),
            torch.tensor(levels) if adapted else None,
            None if wanted is None or len(wanted) == len(tokens) else torch.tensor(wanted),
        )

    def to(self, device: torch.device) -> "Rows":
        return Rows(
            self.tokens.to(device),
            self.positions.to(device),
            None if self.voices is None else self.voices.to(device),
            None if self.wanted is None else self.wanted.to(device),
        )

    def only_wanted(self, hidden: Tensor) -> Tensor:
        return hidden if self.wanted is None else hidden[self.wanted]
