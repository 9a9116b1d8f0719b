"""Which dialogues a run holds, each with its seed and opener."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from decoding.strategies import chosen_strategy
from decoding.turns import MAX_MESSAGE_CHARACTERS

MAX_MESSAGES = 200
MAX_DIALOGUES = 100_000
MAX_BATCH = 64
PAPER_METHODS = ("vocab", "vocab-extended", "rerank", "rerank-penalty", "rerank-penalty-filter")
PAPER_COUNT = 50
PAPER_UNMODIFIED_A_COUNT = 2
# Every candidate's keys and values are in memory at once.
_CANDIDATES_A_PLACE = 10


@dataclass(frozen=True)
class Case:
    id: str
    # None for an unmodified dialogue, which has no target.
    level: Level | None
    strategy: str
    seed: int
    opener: str


@dataclass(frozen=True)
class Design:
    levels: tuple[Level, ...] = tuple(Level)
    strategies: tuple[str, ...] = ("adaptive",)
    count: int = 1
    unmodified: int = 0
    messages: int = 18
    seed: int = 0
    openers: tuple[str, ...] = ("Hello!",)
    batch: int = 8

    def __post_init__(self) -> None:
        for name, lowest, highest in (
            ("count", 1, MAX_DIALOGUES // max(len(self.levels) * len(self.strategies), 1)),
            ("unmodified", 0, MAX_DIALOGUES),
            ("messages", 2, MAX_MESSAGES),
            ("batch", 1, MAX_BATCH),
        ):
            if not lowest <= getattr(self, name) <= highest:
                raise LevelchatError(f"--{name} must be from {lowest} to {highest:,}")
        for name in ("levels", "strategies", "openers"):
            if not getattr(self, name):
                raise LevelchatError(f"--{name} gives no {name}")
        if max(map(len, self.openers)) > MAX_MESSAGE_CHARACTERS:
            raise LevelchatError(f"An opener has over {MAX_MESSAGE_CHARACTERS:,} characters")
        for strategy in self.strategies:
            chosen_strategy(strategy)

    def cases(self) -> list[Case]:
        """A strategy's levels take turns, so that a run which is cut short has them all."""
        targeted = [
            self._case(strategy, level, number)
            for strategy in self.strategies
            for number in range(self.count)
            for level in self.levels
        ]
        return targeted + [self._case("none", None, number) for number in range(self.unmodified)]

    def batches(self, strategy: str, candidates: int) -> Iterator[list[Case]]:
        cases = [case for case in self.cases() if case.strategy == strategy]
        size = max(min(self.batch, self.batch * _CANDIDATES_A_PLACE // candidates), 1)
        return (cases[first : first + size] for first in range(0, len(cases), size))

    def _case(self, strategy: str, level: Level | None, number: int) -> Case:
        name = f"{strategy}-{'any' if level is None else level.name}-{self.seed}-{number + 1}"
        # 48 bits, which any reader of JSON keeps exact.
        seed = int.from_bytes(hashlib.sha256(name.encode()).digest()[:6])
        return Case(name, level, strategy, seed, self.openers[number % len(self.openers)])
