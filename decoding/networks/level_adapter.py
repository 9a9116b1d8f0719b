"""A LoRA adapter with a dial: each row's level sets how strongly each rank acts."""

import torch
from torch import Tensor, nn

from cefr_models.levels import Level
from cefr_models.networks.low_rank import LowRank

# Each has ranks of its own, trained apart. Plain alone stops short of C1, and bookish alone is
# stilted, so the upper levels blend the two.
STYLES = ("plain", "bookish")
# In each style: ranks that act at every level, along the whole scale, at its easy end and at its
# hard end.
_RANKS = (6, 4, 3, 3)
# At full strength the first kind copies the examples' turns of phrase where they don't fit.
_MANNER_IN_USE = 0.65
_BOOKISH_AT_A1, _BOOKISH_A_LEVEL = 0.15, 0.065
_LARGEST_BYTE = 127


class LevelAdapter(nn.Module):
    """Changes what attention and the feed-forward block write, in the upper two thirds."""

    def __init__(self, layers: int, attended_width: int, inner_width: int, width: int) -> None:
        super().__init__()
        self.style_in_training: str | None = None
        self.changes = nn.ModuleDict(
            {
                f"{block}_{layer}": LowRank(inputs, width, sum(_RANKS) * len(STYLES))
                for layer in range(layers // 3, layers)
                for block, inputs in (("attention", attended_width), ("feed", inner_width))
            }
        )

    def gates(self, voices: Tensor) -> Tensor:
        slope = voices / (Level.C2 / 2) - 1
        if self.style_in_training:
            manner = torch.ones_like(slope)
            bookish = torch.full_like(slope, self.style_in_training == "bookish")
        else:
            manner = torch.full_like(slope, _MANNER_IN_USE)
            bookish = _BOOKISH_AT_A1 + _BOOKISH_A_LEVEL * voices
        kinds = (manner, slope, (-slope).relu(), slope.relu())
        gates = torch.stack([k for k, n in zip(kinds, _RANKS, strict=True) for _ in range(n)], 1)
        blended = torch.cat([gates * share[:, None] for share in (1 - bookish, bookish)], 1)
        return blended.masked_fill(voices.isnan()[:, None], 0)

    def forward(self, name: str, inputs: Tensor, outputs: Tensor, gates: Tensor) -> Tensor:
        return self.changes[name](inputs, outputs, gates) if name in self.changes else outputs

    def packed(self) -> dict[str, Tensor]:
        """A byte for each weight and a scale for each rank, to keep the package small."""
        stored: dict[str, Tensor] = {}
        for name, weights in self.state_dict().items():
            wide = int(weights.shape[1] > weights.shape[0])
            scale = weights.abs().amax(wide, keepdim=True).clamp(min=1e-12) / _LARGEST_BYTE
            stored |= {name: (weights / scale).round().char(), f"{name}.scale": scale}
        return stored

    def unpack(self, stored: dict[str, Tensor]) -> None:
        self.load_state_dict({n: stored[n] * stored[f"{n}.scale"] for n in self.state_dict()})
