"""One turn's keys and values: the prompt's, then the tree of its candidates' tokens.

All candidates live in one sequence of slots. A mask shows each the prompt and its own tokens.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from decoding.networks.base import Feed, Prefix

# The axis of slots in a store of shape (layers, keys and values, heads, slots, head width).
SLOTS = 3


@dataclass(frozen=True)
class Placement:
    """Where a feed's tokens go, and what each may look at."""

    memory: "Memory"
    first_slot: int
    positions: list[int]
    visible: np.ndarray


class Memory:
    def __init__(self, store: Tensor, prefix: Prefix, known: int = 0, source: int = 0) -> None:
        """The store starts with `source` slots from an encoder, then `known` prompt tokens."""
        self.store = store
        self.prefix = prefix
        self.source = source
        self.unread = prefix.tokens[known:]
        self.used = source + known
        self._position = known
        # The slot of each candidate token, by its parent's slot and itself.
        self._children: dict[tuple[int, int], int] = {}
        self._tips: list[int] = []
        self._visible = np.empty((0, 0), dtype=bool)

    def place(self, feed: Feed["Memory"]) -> Placement:
        first, count = self.used, len(feed.tokens)
        self.used += count
        slots = list(range(first, self.used))
        if feed.parents is None:
            visible = np.tri(count, self.used, first, dtype=bool)
            visible[:, : self.source] = False
            positions = list(range(self._position, self._position + count))
            self._visible, self._tips = visible[-1:], slots[-1:]
        else:
            visible = np.hstack([self._visible[feed.parents], np.eye(count, dtype=bool)])
            positions = [self._position] * count
            for parent, token, slot in zip(feed.parents, feed.tokens, slots, strict=True):
                self._children[self._tips[parent], token] = slot
            self._visible, self._tips = visible, slots
        self._position = positions[-1] + 1
        return Placement(self, first, positions, visible)

    def slots_after_prompt(self, tokens: list[int]) -> list[int]:
        """The slots of the candidate that began with these tokens, as far as one did."""
        slots = [len(self.prefix.tokens) - 1]
        for token in tokens:
            if (slots[-1], token) not in self._children:
                break
            slots.append(self._children[slots[-1], token])
        return slots[1:]

    def shrink(self) -> None:
        """Gives up the spare room and the precision that only a running turn needs."""
        dtype = torch.half if self.store.dtype == torch.float32 else self.store.dtype
        if (self.store.shape[SLOTS], self.store.dtype) != (self.used, dtype):
            self.store = self.store.narrow(SLOTS, 0, self.used).to(dtype, copy=True)
