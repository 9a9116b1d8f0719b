"""How much of a candidate has been said already, by either side."""

from collections.abc import Sequence

from cefr_models.text import sentences, spellings
from cefr_models.vocabulary import stem
from decoding.turns import Message

_RECENT_MESSAGES = 12
_RUN_WORDS = 4
_ROOT_LETTERS = 5
_FUNCTION_WORDS = frozenset(
    spellings(
        "the and but you your was were are have has did does what who where when which why how "
        "that this with for very about most would there think kind sort else them they"
    )
)


def telling_words(text: str) -> set[str]:
    return {stem(word) for word in spellings(text) if len(word) > 2} - _FUNCTION_WORDS


class Staleness:
    def __init__(self, messages: Sequence[Message]) -> None:
        recent = [message.content for message in messages[-_RECENT_MESSAGES:]]
        self._runs = {run for text in recent for run in _runs(text)}
        self._questions = [asked for text in recent for asked in _questions(text)]

    def wording(self, text: str) -> float:
        """The share of its runs of words that are not new."""
        runs = _runs(text)
        return sum(run in self._runs for run in runs) / max(len(runs), 1)

    def question(self, text: str) -> float:
        """From 0 to 1, how like an earlier question its own is."""
        pairs = ((new, old) for new in _questions(text) for old in self._questions)
        return max((len(a & b) / len(a) if a else float(not b) for a, b in pairs), default=0)


def _runs(text: str) -> list[tuple[str, ...]]:
    said = spellings(text)
    return list(zip(*(said[start:] for start in range(_RUN_WORDS)), strict=False))


def _questions(text: str) -> list[set[str]]:
    return [
        {word[:_ROOT_LETTERS] for word in telling_words(sentence)}
        for sentence in sentences(text)
        if sentence.endswith("?")
    ]
