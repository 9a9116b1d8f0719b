"""A LoRA adapter with a dial: each row's level sets how strongly each rank acts."""

import torch
from torch import Tensor, nn

from cefr_models.levels import Level
from cefr_models.networks.low_rank import LowRank

# Ranks that act at every level, along the whole scale, at its easy end and at its hard end.
_RANKS = (6, 4, 3, 3)
# At full strength the first kind copies the examples' wit, which a small model gets wrong.
_MANNER_IN_USE = 0.68


class LevelAdapter(nn.Module):
    """Changes what attention and the feed-forward block write, in the upper two thirds."""

    def __init__(self, layers: int, attended_width: int, inner_width: int, width: int) -> None:
        super().__init__()
        self.changes = nn.ModuleDict(
            {
                f"{block}_{layer}": LowRank(inputs, width, sum(_RANKS))
                for layer in range(layers // 3, layers)
                for block, inputs in (("attention", attended_width), ("feed", inner_width))
            }
        )

    def gates(self, voices: Tensor) -> Tensor:
        slope = voices / (Level.C2 / 2) - 1
        manner = torch.full_like(slope, 1 if self.training else _MANNER_IN_USE)
        kinds = (manner, slope, (-slope).relu(), slope.relu())
        gates = torch.stack([k for k, n in zip(kinds, _RANKS, strict=True) for _ in range(n)], 1)
        return gates.masked_fill(voices.isnan()[:, None], 0)

    def forward(self, name: str, inputs: Tensor, outputs: Tensor, gates: Tensor) -> Tensor:
        return self.changes[name](inputs, outputs, gates) if name in self.changes else outputs
