"""Ranks candidates by their level and by how good they are to talk to."""

import re
from collections.abc import Sequence

from cefr_models.levels import Level
from cefr_models.text import spellings
from cefr_models.vocabulary import Vocabulary, stem
from decoding.candidates import Candidate
from decoding.parts.word_steering import own_words
from decoding.turns import Turn

# The score to aim at. Chasing a full 5 would choose the most ornate candidate, sensible or not.
_AIMS = (0.0, 1.0, 2.0, 3.0, 3.8, 4.4)
_NEAR_ENOUGH = 0.2

# Costs, in levels.
_HARD_WORD = 0.5
_SURPRISE = 1.5
_NO_INVITATION = 0.4
_EVASION = 0.6
_REPEATED_WORD = 0.2
_RECALL = -0.8

_INVITES = re.compile(r"\?|\btell me\b", re.I)
_EVADES = re.compile(r"computer program|(?:n't|not) (?:\w+ )?(?:remember|recall)|trained on", re.I)
_ASKS_TO_RECALL = re.compile(
    r"\bremember\b|\b(?:what|who|where)\b.*\b(?:my|did i|do i|am i)\b", re.I
)
_STEM_LETTERS = 6
_FUNCTION_WORDS = frozenset(
    spellings("the and but you your was are have has did what who where that this with for very")
)


class Merit:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def __call__(self, turn: Turn, candidates: Sequence[Candidate]) -> list[Candidate]:
        spared, told = own_words(turn), _to_recall(turn)

        def cost(candidate: Candidate) -> float:
            text, said = candidate.text, spellings(candidate.text)
            hard_words = self._vocabulary.above(text, turn.level, spared)
            stems = [word[:_STEM_LETTERS] for word in said if len(word) >= _STEM_LETTERS]
            return (
                max(abs(candidate.level - _AIMS[turn.level]) - _NEAR_ENOUGH, 0)
                + _HARD_WORD * len(hard_words) * (turn.level < Level.C1)
                + _SURPRISE * -candidate.log_likelihood / (candidate.token_count + 1)
                + _NO_INVITATION * (not _INVITES.search(text))
                + _EVASION * bool(_EVADES.search(text))
                + _REPEATED_WORD * (len(stems) - len(set(stems)))
                + _RECALL * bool(told.intersection(said))
            )

        return sorted(candidates, key=cost)


def _to_recall(turn: Turn) -> set[str]:
    """If the learner asks about something they said: the other words of what they said then."""
    *earlier, last = ["", *(m.content for m in turn.messages if m.role == "user")]
    if not _ASKS_TO_RECALL.search(last):
        return set()
    asked = _telling_words(last)
    about = max(
        map(_telling_words, reversed(earlier)), key=lambda said: len(said & asked), default=set()
    )
    return about - asked if about & asked else set()


def _telling_words(text: str) -> set[str]:
    return {stem(word) for word in spellings(text) if len(word) > 2} - _FUNCTION_WORDS
