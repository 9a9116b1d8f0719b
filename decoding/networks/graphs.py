"""CUDA graphs: a step is replayed as one launch instead of several hundred.

A graph needs fixed addresses and shapes. So the turns of a step are copied side by side into
one bench store, which a GPU does in a fraction of the step's time, and sizes are rounded up.
"""

from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from decoding.networks.attention import Span, StoredAttention, View, bias
from decoding.networks.memory import SLOTS, Memory, Placement
from decoding.networks.rows import Rows

_ROW_COUNTS = (8, 32, 128, 320)
_SLOT_COUNTS = (128, 256, 384, 512, 768, 1024, 1536, 2048, 4096)


class Graphs:
    def __init__(self, decoder: nn.Module, new_store: Callable[[int], Tensor], heads: int) -> None:
        self._decoder = decoder
        self._heads = heads
        # Zeroed, because a masked NaN would still spread.
        self._bench = new_store(_SLOT_COUNTS[-1]).zero_()
        self._graphs: dict[tuple[int, ...], _Graph] = {}
        # Where the last step left each turn on the bench, and how many of its slots.
        self._held: WeakKeyDictionary[Memory, tuple[int, int]] = WeakKeyDictionary()

    def fits(self, placements: Sequence[Placement]) -> bool:
        rows, slots = _needed(placements)
        return rows <= _ROW_COUNTS[-1] and slots <= _SLOT_COUNTS[-1]

    def run(self, rows: Rows, placements: Sequence[Placement]) -> Tensor:
        count, needed_slots = _needed(placements)
        height, width = _rounded(count, _ROW_COUNTS), _rounded(needed_slots, _SLOT_COUNTS)
        # Padding rows write to the last slot, and look at the first.
        numbers = np.zeros((3, height), dtype=np.int64)
        numbers[0, :count], numbers[1, :count], numbers[2] = rows.tokens, rows.positions, width - 1
        visible = np.zeros((2, height, width), dtype=bool)
        visible[:, count:, 0] = True
        row = start = source_end = 0
        written = []
        for placement in placements:
            memory, first = placement.memory, placement.first_slot
            added = memory.used - first
            if self._held.get(memory) != (start, first):
                self._slots(start, first).copy_(memory.store.narrow(SLOTS, 0, first))
            numbers[2, row : row + added] = range(start + first, start + memory.used)
            visible[0, row : row + added, start : start + memory.used] = placement.visible
            visible[1, row : row + added, start : start + memory.source] = True
            written.append((memory, start, first))
            source_end = start + memory.source if memory.source else source_end
            row, start = row + added, start + memory.used
        self._held = WeakKeyDictionary({m: (start, m.used) for m, start, _ in written})

        source_width = _rounded(source_end, _SLOT_COUNTS)
        inputs = [*map(torch.from_numpy, (numbers, visible[0], visible[1, :, :source_width]))]
        if rows.voices is not None:
            inputs.append(pad(rows.voices, (0, height - count)))
        key = (height, width, source_width, len(inputs))
        if key not in self._graphs:
            self._graphs[key] = _Graph(self._forward, [t.to(self._bench.device) for t in inputs])
        logits = self._graphs[key].replay(inputs)

        for memory, start, first in written:
            added = memory.used - first
            memory.store.narrow(SLOTS, first, added).copy_(self._slots(start + first, added))
        return rows.only_wanted(logits[:count]).to(torch.float32, copy=True)

    def _slots(self, first: int, count: int) -> Tensor:
        return self._bench.narrow(SLOTS, first, count)

    def _forward(
        self, numbers: Tensor, own: Tensor, source: Tensor, voices: Tensor | None = None
    ) -> Tensor:
        tokens, positions, slots = numbers
        views = [
            View(self._slots(0, visible.shape[1]), bias(visible, self._bench, self._heads))
            for visible in (own, source)
        ]
        attention = StoredAttention([Span(slice(None), self._bench, slots, *views)])
        return self._decoder(Rows(tokens, positions, voices), attention)


class _Graph:
    def __init__(self, forward: Callable[..., Tensor], inputs: list[Tensor]) -> None:
        self._inputs = inputs
        # Libraries allocate and choose kernels on their first call, which can't be recorded.
        forward(*inputs)
        self._graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self._graph, capture_error_mode="thread_local"):
            self._logits = forward(*inputs)

    def replay(self, inputs: list[Tensor]) -> Tensor:
        for fixed, new in zip(self._inputs, inputs, strict=True):
            fixed.copy_(new)
        self._graph.replay()
        return self._logits


def _needed(placements: Sequence[Placement]) -> tuple[int, int]:
    rows = sum(len(placement.positions) for placement in placements)
    return rows, sum(placement.memory.used for placement in placements) + 1


def _rounded(needed: int, sizes: Sequence[int]) -> int:
    return next(size for size in sizes if size >= needed)
