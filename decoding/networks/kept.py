"""Keeps what earlier turns computed, within a budget, so that a turn reads only what is new.

A conversation's memory is found by its name alone. All that two learners ever share is a
fixed prompt.
"""

from collections.abc import Callable, Hashable

import torch
from torch import Tensor

from decoding.networks.base import Prefix
from decoding.networks.memory import SLOTS, Memory

_GROWTH_SLOTS = 256
# A shorter match after a gap is chance, not the same history with its oldest turns dropped.
_SHORTEST_MOVED_RUN = 32


class KeptPrompts:
    def __init__(
        self,
        budget_bytes: int,
        new_store: Callable[[int], Tensor],
        move_back: Callable[[Tensor, int], Tensor],
    ) -> None:
        """`move_back` gives keys as they would be that many positions earlier."""
        self._budget = budget_bytes
        self._new_store = new_store
        self._move_back = move_back
        # The least recently used comes first.
        self._memories: dict[Hashable, Memory] = {}

    @property
    def size(self) -> int:
        return sum(memory.store.nbytes for memory in self._memories.values())

    def take(self, prefix: Prefix, room: int) -> Memory:
        needed = len(prefix.tokens) + room
        store = self._new_store(needed + _GROWTH_SLOTS - needed % _GROWTH_SLOTS)
        earlier = self._memories.pop(prefix.conversation, None)
        if earlier and _fixed_part(earlier.prefix) == _fixed_part(prefix):
            if earlier.store.shape[SLOTS] >= needed and earlier.store.dtype == store.dtype:
                store = earlier.store
            else:
                _copy(earlier.store, store, earlier.used)
            return Memory(store, prefix, self._rearrange(earlier, prefix, store))
        if shared := self._memories.pop(_fixed_part(prefix), None):
            self._memories[_fixed_part(prefix)] = shared
            _copy(shared.store, store, shared.used)
            return Memory(store, prefix, shared.used)
        return Memory(store, prefix)

    def put(self, memory: Memory) -> None:
        prefix = memory.prefix
        if prefix.fixed and _fixed_part(prefix) not in self._memories:
            store = memory.store.narrow(SLOTS, 0, prefix.fixed).clone()
            shared = Prefix(prefix.tokens[: prefix.fixed])
            self._memories[_fixed_part(prefix)] = Memory(store, shared, prefix.fixed)
        if prefix.conversation is not None:
            self._memories[prefix.conversation] = memory
        for kept in self._memories.values():
            if self.size > self._budget:
                kept.shrink()
        while self.size > self._budget:
            del self._memories[next(iter(self._memories))]

    def forget(self, conversation: str) -> None:
        self._memories.pop(conversation, None)

    def forget_all(self) -> None:
        self._memories.clear()

    def _rearrange(self, earlier: Memory, prefix: Prefix, store: Tensor) -> int:
        """Lines up the slots that the new prompt starts with, and returns their number."""
        fixed = prefix.fixed
        # The last token is always read, since its logits start the candidates.
        old, new = earlier.prefix.tokens[fixed:], prefix.tokens[fixed:-1]
        dropped, matched = _longest_run(old, new)
        slots = list(range(fixed + dropped, fixed + dropped + matched))
        if dropped + matched == len(old):
            slots += earlier.slots_after_prompt(new[matched:])
        in_place = 0 if dropped else matched
        moving = torch.tensor(slots[in_place:], dtype=torch.long, device=store.device)
        for layer in store:
            moved = layer.index_select(SLOTS - 1, moving)
            if dropped:
                moved[0] = self._move_back(moved[0], dropped)
            layer.narrow(SLOTS - 1, fixed + in_place, len(moving)).copy_(moved)
        return fixed + len(slots)


def _fixed_part(prefix: Prefix) -> Hashable:
    return prefix.voice, *prefix.tokens[: prefix.fixed]


def _copy(source: Tensor, destination: Tensor, slots: int) -> None:
    destination.narrow(SLOTS, 0, slots).copy_(source.narrow(SLOTS, 0, slots))


def _longest_run(old: list[int], new: list[int]) -> tuple[int, int]:
    """Where in `old` the start of `new` is found, and how far it goes."""
    from_start = common_length(old, new)
    for start in range(1, len(old) - max(from_start, _SHORTEST_MOVED_RUN)):
        if old[start : start + 1] == new[:1] and old[start:] == new[: len(old) - start]:
            return start, len(old) - start
    return 0, from_start


def common_length(first: list[int], second: list[int]) -> int:
    differences = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
