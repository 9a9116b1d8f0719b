"""Puts a dictionary's definition into words at the learner's level."""

from cefr_models.dictionary import non_words
from cefr_models.forms import forms
from cefr_models.levels import Level
from cefr_models.senses import Sense
from cefr_models.text import spellings
from decoding.parts.filters import plain_talk
from decoding.sampler import Sampling
from decoding.turns import Turn
from decoding.tutor.kit import HelpKit
from decoding.tutor.writer import few_shot

_INSTRUCTIONS = "You explain words to a child, in one short sentence of very easy English."
_EXAMPLES = (
    (
        Sense("harbour", "noun", "a sheltered port where ships can take on or discharge cargo"),
        "It is a safe place where boats can stop.",
    ),
    (
        Sense("postpone", "verb", "hold back to a later time"),
        "It means to do something later, not now.",
    ),
    (
        Sense("fragile", "adjective", "easily broken or damaged or destroyed"),
        "It means easy to break.",
    ),
)
_SAMPLING = Sampling(candidates=4, temperature=0.6, min_p=0.1, max_tokens=32)
_LEAST_LIKENESS = 0.3
# In cosine: for each word, and for each that is above the level.
_WORD_COST = 0.015
_HARD_WORD_COST = 0.15


def explanation(kit: HelpKit, sense: Sense, level: Level) -> str | None:
    turn = Turn(level)
    examples = [(_entry(example), text) for example, text in _EXAMPLES]
    prompt = few_shot(_INSTRUCTIONS, examples, _entry(sense))
    itself = forms(sense.headword.lower())
    drawn = [
        text
        for text in kit.writer.write(prompt, _SAMPLING, [kit.writer.at_level(turn)])
        if not plain_talk(turn, text)
        and not non_words(text, kit.vocabulary)
        # "A bank is ..." is fine, but the word must not explain itself.
        and not itself & set(spellings(text)[2:])
    ]
    merits = {
        text: likeness
        - _WORD_COST * len(text.split())
        - _HARD_WORD_COST * len(kit.vocabulary.above(text, level, itself))
        for text, likeness in zip(drawn, kit.likeness(_entry(sense), drawn), strict=True)
        if likeness >= _LEAST_LIKENESS
    }
    ranked = sorted(merits, key=merits.__getitem__, reverse=True)
    return next((text for text in ranked if kit.is_fit(turn, text)), None)


def _entry(sense: Sense) -> str:
    return f"{sense.headword} ({sense.word_class}): {sense.definition}"
