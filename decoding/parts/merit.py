"""Ranks candidates by their level and by how good they are to talk to."""

import re
from collections.abc import Sequence

from cefr_models.grammar import constructions_above
from cefr_models.levels import Level
from cefr_models.text import spellings
from cefr_models.vocabulary import Vocabulary
from decoding.candidates import Candidate
from decoding.lesson import focus_of, next_word, used_in
from decoding.parts.recall import to_recall
from decoding.parts.staleness import Staleness
from decoding.parts.word_steering import allowed_words
from decoding.turns import Turn

# The score to aim at. The scorer underrates idiomatic talk, and chasing a full 5 would choose the
# most ornate candidate, sensible or not.
_AIMS = (0.0, 1.0, 1.9, 2.8, 3.4, 4.2)
_NEAR_ENOUGH = 0.2

# Costs, in levels.
_HARD_WORD = 0.5
_HARD_CONSTRUCTION = 0.3
_SURPRISE = 1.5
_NO_INVITATION = 0.4
_EVASION = 0.6
_REPEATED_WORD = 0.2
_STALE_WORDING = 1.5
_STALE_QUESTION = 0.8
_RECALL = -0.8
_TARGET_WORD = -0.7
_GRAMMAR_FOCUS = -1.0

_INVITES = re.compile(r"\?|\btell me\b", re.I)
_EVADES = re.compile(r"computer program|(?:n't|not) (?:\w+ )?(?:remember|recall)|trained on", re.I)
_STEM_LETTERS = 6


class Merit:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def __call__(self, turn: Turn, candidates: Sequence[Candidate]) -> list[Candidate]:
        spared, told = allowed_words(turn), to_recall(turn)
        stale, due, focus = Staleness(turn.messages), next_word(turn), focus_of(turn)

        def cost(candidate: Candidate) -> float:
            text, said = candidate.text, spellings(candidate.text)
            hard_words = self._vocabulary.above(text, turn.level, spared)
            stems = [word[:_STEM_LETTERS] for word in said if len(word) >= _STEM_LETTERS]
            return (
                max(abs(candidate.level - _AIMS[turn.level]) - _NEAR_ENOUGH, 0)
                + _HARD_WORD * len(hard_words) * (turn.level < Level.C1)
                + _HARD_CONSTRUCTION * len(constructions_above(text, turn.level))
                + _SURPRISE * -candidate.log_likelihood / (candidate.token_count + 1)
                + _NO_INVITATION * (not invites_a_reply(text))
                + _EVASION * bool(_EVADES.search(text))
                + _REPEATED_WORD * (len(stems) - len(set(stems)))
                + _STALE_WORDING * stale.wording(text)
                + _STALE_QUESTION * stale.question(text) ** 2
                + _RECALL * bool(told.intersection(said))
                + _TARGET_WORD * bool(due and used_in([text], [due]))
                + _GRAMMAR_FOCUS * bool(focus and focus.is_asked_in(text))
            )

        return sorted(candidates, key=cost)


def invites_a_reply(text: str) -> bool:
    return bool(_INVITES.search(text))
