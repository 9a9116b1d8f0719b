"""The step that networks with a forward pass of our own have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor, nn

from cefr_models.networks.hardware import Hardware
from decoding.networks.attention import Span, StoredAttention
from decoding.networks.base import Feed, Network
from decoding.networks.graphs import Graphs
from decoding.networks.memory import Memory
from decoding.networks.rows import Rows


@dataclass(frozen=True)
class Shape:
    layers: int
    heads: int
    key_heads: int
    head_width: int


class SharedPrefixNetwork(Network[Memory]):
    """`decoder` takes Rows and an Attention, and gives logits."""

    def __init__(self, decoder: nn.Module, shape: Shape, hardware: Hardware) -> None:
        self.decoder = decoder
        self.device = hardware.device
        self._shape = shape
        self._dtype = hardware.dtype
        self._graphs = (
            Graphs(decoder, self.new_store, shape.heads) if self.device.type == "cuda" else None
        )

    def new_store(self, slots: int) -> Tensor:
        shape = (self._shape.layers, 2, self._shape.key_heads, slots, self._shape.head_width)
        return torch.empty(shape, dtype=self._dtype, device=self.device)

    def step(self, feeds: Sequence[Feed[Memory]]) -> list[Tensor]:
        placements = [feed.context.place(feed) for feed in feeds]
        starts = [0, *accumulate(len(feed.tokens) for feed in feeds)]
        wanted = [
            range(end - 1 if feed.parents is None else start, end)
            for feed, start, end in zip(feeds, starts, starts[1:], strict=False)
        ]
        voices = [feed.context.prefix.voice for feed in feeds for _ in feed.tokens]
        rows = Rows.of(
            [token for feed in feeds for token in feed.tokens],
            [position for placement in placements for position in placement.positions],
            voices,
            [row for run in wanted for row in run],
        )
        if self._graphs and self._graphs.fits(placements):
            logits = self._graphs.run(rows, placements)
        else:
            spans = [
                Span.of(placement, start, self._shape.heads)
                for placement, start in zip(placements, starts, strict=False)
            ]
            logits = self.decoder(rows.to(self.device), StoredAttention(spans))
        return list(logits.float().split([len(run) for run in wanted]))
