"""What the sampler needs of a network."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import torch
from torch import Tensor


@dataclass(frozen=True)
class Prefix:
    """The tokens that all of a turn's candidates continue."""

    tokens: list[int]
    # How many leading tokens hold nothing of a learner's, and so may be shared.
    fixed: int = 0
    conversation: str | None = None
    # The level at which the level adapter speaks, or None for the model as published.
    voice: float | None = None


class Context(Protocol):
    """A network's state for one turn."""

    unread: list[int]


State = TypeVar("State", bound=Context)


@dataclass(frozen=True)
class Feed(Generic[State]):
    """Either the next run of the prompt, or one token for each branch of the candidates."""

    context: State
    tokens: list[int]
    # For each token, the row of the last step's logits that it was drawn from.
    parents: list[int] | None = None


class Network(ABC, Generic[State]):
    device: torch.device

    @abstractmethod
    def open(self, prefix: Prefix, room: int) -> State:
        """`room` is the most tokens that the candidates can add between them."""

    @abstractmethod
    def step(self, feeds: Sequence[Feed[State]]) -> list[Tensor]:
        """For each feed, a row of logits a branch, or one row for a run of the prompt."""

    def close(self, context: State) -> None:
        """The turn is over, and what it computed may be kept for the next."""

    def forget(self, conversation: str) -> None:
        """Drops whatever is kept of a conversation."""

    def forget_all(self) -> None:
        """Drops all that is kept, the shared prompts too."""
