"""LoRA: a small trained change to a frozen layer."""

import torch
from torch import Tensor, nn


class LowRank(nn.Module):
    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.empty(inputs, rank).uniform_(-1, 1) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(rank, outputs))

    def forward(self, inputs: Tensor, outputs: Tensor, gates: Tensor | None = None) -> Tensor:
        """The layer's outputs, changed. `gates` sets the strength of each rank for each row."""
        narrow = inputs.flatten(0, -2) @ self.down
        if gates is not None:
            narrow = narrow * gates
        return torch.addmm(outputs.flatten(0, -2), narrow, self.up).view_as(outputs)
