"""A learner's own level, from what they write and how often they ask for help."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from cefr_models.dictionary import respelt
from cefr_models.levels import Level, clamp
from cefr_models.mistakes.spelling import is_misspelt
from cefr_models.text import pieces_of, spellings, words

RECENT_MESSAGES = 60
# "Yes, I do" is the same at every level.
_SHORTEST_TELLING_WORDS = 4
# A learner's long sentence is more often unpunctuated than complex.
_LONGEST_SENTENCE_WORDS = 30
# Levels for each level of the scorer's, for each doubling of the number of different words in a
# message, and for a text in which every word is misspelt.
_SENTENCE_WEIGHT = 0.85
_RANGE_WEIGHT = 0.5
_MISSPELLING_WEIGHT = 4.0
_OFFSET = -1.65
_MOST_DIFFERENT_WORDS = 128
# Requests for help, for each message: up to the first is curiosity.
_USUAL_HELP, _MUCH_HELP = 0.3, 1.0
_HELP_WEIGHT = 0.5
_ENOUGH_WORDS = 150
_WIDEST_DOUBT, _LEAST_DOUBT = 2.0, 0.45


@dataclass(frozen=True)
class Estimate:
    level: float
    low: float
    high: float
    words: int
    # From 0 to 1: how far the requests for help go past the usual.
    struggle: float = 0.0

    @property
    def settled(self) -> bool:
        """Until it is, show the range and not the level."""
        return self.words >= _ENOUGH_WORDS


@dataclass(frozen=True)
class Step:
    level: Level
    reason: str


def estimate_level(
    messages: Sequence[str], score: Callable[[list[str]], list[float]], help_requests: int = 0
) -> Estimate:
    """`help_requests` were made during these messages, of which the newest count."""
    telling = [m for m in messages[-RECENT_MESSAGES:] if _is_telling(spellings(m))]
    counts = [len(spellings(message)) for message in telling]
    if not telling:
        return Estimate(Level.A1, Level.A1, Level.C2, 0)
    written = fmean([_level_of(message, score) for message in telling], counts)
    struggle = min(
        max(help_requests / len(messages) - _USUAL_HELP, 0) / (_MUCH_HELP - _USUAL_HELP), 1
    )
    level = clamp(written - _HELP_WEIGHT * struggle)
    doubt = _LEAST_DOUBT + (_WIDEST_DOUBT - _LEAST_DOUBT) / (1 + sum(counts) / 20)
    return Estimate(level, clamp(level - doubt), clamp(level + doubt), sum(counts), struggle)


def suggest_step(estimate: Estimate, current: Level, set_by_teacher: bool = False) -> Step | None:
    if set_by_teacher or not estimate.settled:
        return None
    if estimate.low > current and estimate.level >= current + 0.75 and not estimate.struggle:
        return Step(Level(current + 1), "You write well for this level. Try a harder one?")
    if current > Level.A1 and estimate.struggle >= 0.5 and estimate.level < current:
        return Step(Level(current - 1), "You often need help here. Try an easier level?")
    # People understand more than they write, so writing alone must be far below.
    if estimate.high < current - 1:
        return Step(Level(current - 1), "An easier level may help you say more. Try it?")
    return None


def _is_telling(forms: list[str]) -> bool:
    english = [form for form in forms if form.isascii() and form[0].isalpha()]
    known = [form for form in english if not is_misspelt(form)]
    return len(known) >= max(_SHORTEST_TELLING_WORDS, len(forms) / 2)


def _level_of(message: str, score: Callable[[list[str]], list[float]]) -> float:
    # The scorer would take a misspelling for a rare word.
    mended = respelt(message)
    pieces = pieces_of(mended, _LONGEST_SENTENCE_WORDS)
    sentences = fmean(score(pieces), [len(piece) for piece in pieces])
    different = min(len(set(spellings(mended))), _MOST_DIFFERENT_WORDS)
    misspelt = fmean(is_misspelt(word.text) for word in words(message))
    return (
        _OFFSET
        + _SENTENCE_WEIGHT * sentences
        + _RANGE_WEIGHT * math.log2(different)
        - _MISSPELLING_WEIGHT * misspelt
    )
