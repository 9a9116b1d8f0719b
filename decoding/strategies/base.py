"""A strategy is a composition of a prompt, logits processors, candidate filters and a ranker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from cefr_models.errors import LevelchatError
from cefr_models.vocabulary import Vocabulary
from decoding.candidates import Candidate
from decoding.generators.base import Generator
from decoding.generators.source import Source
from decoding.prompts import Prompt
from decoding.sampler import Processor, Sampling
from decoding.turns import Turn

ProcessorMaker = Callable[[Turn], Processor]
# Gives the reason to drop a candidate's text, or None to keep it.
Filter = Callable[[Turn, str], str | None]
# Gives the candidates in order, the best first.
Ranker = Callable[[Turn, Sequence[Candidate]], list[Candidate]]


class NeedsLogits(LevelchatError):
    def __init__(self, subject: str, source: Source) -> None:
        super().__init__(
            f"{subject} needs the model's logits at each step, "
            f"and a remote server gives only the finished replies of {source.name}"
        )


@dataclass(frozen=True)
class Kit:
    """What a strategy is built from."""

    source: Source
    vocabulary: Vocabulary

    @property
    def generator(self) -> Generator:
        """The source, for whatever can't do without its network or its logits."""
        if not isinstance(self.source, Generator):
            raise NeedsLogits("This", self.source)
        return self.source


@dataclass(frozen=True)
class Strategy:
    prompt: Callable[[Turn], Prompt]
    ranker: Ranker
    processors: Sequence[ProcessorMaker] = ()
    filters: Sequence[Filter] = ()
    sampling: Sampling = field(default_factory=Sampling)
    # A candidate stops at the first end of a sentence after this many tokens.
    enough_tokens: int = 40
    # Whether, in a turn, it may stop as soon as it has asked something.
    stops_at_question: Callable[[Turn], bool] | None = None
    # Gives a growing candidate's text with a better ending, which stops it, or else unchanged.
    cut_short: Callable[[str], str] | None = None
    # Whether it is pointless on a generator that follows no instructions.
    needs_instructions: bool = False
    # Processors that add the same at every step, and so need `Source.tokens` but no logits.
    biases: Sequence[ProcessorMaker] = ()

    def plus(
        self, processors: Sequence[ProcessorMaker] = (), filters: Sequence[Filter] = ()
    ) -> "Strategy":
        return replace(
            self, processors=[*self.processors, *processors], filters=[*self.filters, *filters]
        )
