"""What the bot needs of a generator, whether it runs on this machine or on a server."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from decoding.generators.tokens import Tokens
from decoding.prompts import Prompt
from decoding.sampler import Processor, Sampling
from decoding.worker import Worker

# Given a draft's last piece, its length in pieces, and a way to get its text.
StoppingRule = Callable[[str, int, Callable[[], str]], bool]


@dataclass(frozen=True)
class Order:
    prompt: Prompt
    sampling: Sampling
    # For a source that gives no logits, only those that do the same at every step.
    processors: Sequence[Processor] = ()
    is_finished: StoppingRule = lambda last, length, text: False
    seed: int | None = None
    conversation: str | None = None
    # Help, which can wait.
    background: bool = False


@dataclass(frozen=True)
class Drawn:
    text: str
    # 0 if the source does not tell.
    log_likelihood: float
    token_count: int
    # Whether it was cut off by the limit on tokens.
    ran_out: bool


class Drafter(ABC):
    """Thread-safe. It blocks its caller, so it is never called on the worker's thread."""

    @abstractmethod
    def draw(self, order: Order) -> list[Drawn]: ...

    def forget(self, conversation: str) -> None:  # noqa: B027
        """Drops whatever is kept of a conversation."""

    def forget_all(self) -> None:  # noqa: B027
        """Drops all that is kept, the shared prompts too."""


class Source(ABC):
    # What a strategy can ask of it.
    follows_instructions = True
    has_level_adapter = False
    gives_logits = False

    def __init__(self, name: str, marker_patterns: Iterable[str]) -> None:
        self.name = name
        self._marker = re.compile("|".join(marker_patterns))

    @property
    @abstractmethod
    def tokens(self) -> Tokens | None:
        """Those that a bias may be put on, or None if it takes none."""

    @abstractmethod
    def drafter(self, worker: Worker) -> Drafter: ...

    @abstractmethod
    def length(self, text: str) -> int:
        """In tokens. An estimate errs on the long side."""

    def has_marker(self, text: str) -> bool:
        return bool(self._marker.search(text))

    def as_plain_text(self, text: str) -> str:
        """Breaks each typed marker with a space, so that it can't end or fake a turn."""
        return re.sub(f"(?={self._marker.pattern}).", r"\g<0> ", text)
