"""Asks the model for a sentence again, with its mistakes put right."""

from collections.abc import Sequence

from torch import Tensor

from decoding.generators.base import Generator
from decoding.generators.source import Source
from decoding.sampler import Draft, Processor, Sampling
from decoding.tutor.writer import Writer, few_shot

_INSTRUCTIONS = "You are an English teacher. You rewrite learners' sentences in correct English."
_REQUEST = "Fix the grammar: {}"
_EXAMPLES = (
    ("Last week he has given me two book.", "Last week he gave me two books."),
    ("Why she is angry on you?", "Why is she angry with you?"),
    ("I am go in the bed early for be more fresher.", "I go to bed early to be fresher."),
    ("Tell me about your neighbours.", "Tell me about your neighbours."),
    (
        "However the people needs an good job if they will want make there dreams come true.",
        "However, people need a good job if they want to make their dreams come true.",
    ),
)
# In log-probability: how far the model must prefer a change to what the learner wrote.
_MARGIN = 0.25
_LONGEST_CUE_TOKENS = 3
_SPARE_TOKENS = 8


class Copying(Processor):
    """Gives a bonus to the token that goes on copying the source."""

    def __init__(self, source: list[int], ends: Sequence[int], bonus: float) -> None:
        self._source = source
        self._ends = list(ends)
        self._bonus = bonus

    def restrict(self, logits: Tensor, drafts: Sequence[Draft]) -> None:
        for row, draft in enumerate(drafts):
            place = self._place(draft.tokens)
            if place is not None:
                logits[row, self._source[place : place + 1] or self._ends] += self._bonus

    def _place(self, written: list[int]) -> int | None:
        """Where in the source the draft has got to. None in the middle of a change."""
        if not written:
            return 0
        for length in range(min(_LONGEST_CUE_TOKENS, len(written)), 0, -1):
            places = [
                end
                for end in range(length, len(self._source) + 1)
                if self._source[end - length : end] == written[-length:]
            ]
            if places:
                return min(places, key=lambda end: abs(end - len(written)))
        return None


def proofread(writer: Writer, sentence: str) -> str:
    """The model's version, which may be anything at all: it is only a source of edits."""
    plain = writer.source.as_plain_text(sentence)
    examples = [(_REQUEST.format(wrong), right) for wrong, right in _EXAMPLES]
    written = writer.write(
        few_shot(_INSTRUCTIONS, examples, _REQUEST.format(sentence)),
        Sampling(top_k=1, max_tokens=writer.source.length(plain) * 5 // 4 + _SPARE_TOKENS),
        _copying(writer.source, plain),
    )
    return written[0] if written else sentence


def _copying(source: Source, text: str) -> list[Processor]:
    if not isinstance(source, Generator):
        return []
    return [Copying(source.encode(text), sorted(source.end_tokens), _MARGIN)]
