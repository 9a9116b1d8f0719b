"""Says a reply again, with the same meaning and at a lower level."""

import re

from cefr_models.dictionary import non_words
from cefr_models.function_words import NEGATIONS
from cefr_models.levels import Level
from cefr_models.mistakes.usage import spelt_out
from cefr_models.text import spellings
from decoding.parts.filters import plain_talk
from decoding.sampler import Sampling
from decoding.turns import Turn
from decoding.tutor.kit import HelpKit
from decoding.tutor.writer import few_shot

_INSTRUCTIONS = "You rewrite texts for a beginner, with easy words and short sentences."
_REQUEST = "Say this in easier words: {}"
_EXAMPLES = (
    (
        "That sounds exhausting! How did you manage to cope with it?",
        "That sounds very hard! What did you do?",
    ),
    (
        "I'm fond of autumn, although the evenings can be gloomy. Which season do you prefer?",
        "I like autumn, but the evenings are dark. What time of year do you like?",
    ),
    ("Have you ever considered taking up an instrument?", "Do you want to learn to play music?"),
)
_SPARE_TOKENS = 16
_MOST_TOKENS = 120
_LEAST_LIKENESS = 0.6
_LEAST_DROP = 0.1
# In levels, for a whole unit of cosine.
_LIKENESS_WORTH = 3.0


def simpler(kit: HelpKit, text: str, level: Level) -> str | None:
    turn = Turn(Level(max(level - 1, Level.A1)))
    writer, vocabulary = kit.writer, kit.vocabulary
    examples = [(_REQUEST.format(hard), easy) for hard, easy in _EXAMPLES]
    length = min(writer.source.length(text) + _SPARE_TOKENS, _MOST_TOKENS)
    hard_words = len(vocabulary.above(text, turn.level))
    drawn = [
        found
        for found in writer.write(
            few_shot(_INSTRUCTIONS, examples, _REQUEST.format(text)),
            Sampling(candidates=4, temperature=0.7, min_p=0.1, max_tokens=length),
            [writer.at_level(turn)],
        )
        if keeps_the_point(text, found)
        and len(vocabulary.above(found, turn.level)) <= hard_words
        and not plain_talk(turn, found)
        and not non_words(found, vocabulary)
    ]
    original, *levels = kit.score([text, *drawn])
    merits = {
        found: _LIKENESS_WORTH * likeness - max(score, turn.level)
        for found, score, likeness in zip(drawn, levels, kit.likeness(text, drawn), strict=True)
        if score <= original - _LEAST_DROP and likeness >= _LEAST_LIKENESS
    }
    ranked = sorted(merits, key=merits.__getitem__, reverse=True)
    return next((found for found in ranked if kit.is_fit(turn, found)), None)


def keeps_the_point(text: str, rewritten: str) -> bool:
    """What embeddings overlook: a lost question, a lost "not", and a new number."""
    denies, still_denies = (NEGATIONS & set(spelt_out(spellings(t))) for t in (text, rewritten))
    return (
        ("?" in text) == ("?" in rewritten)
        and (bool(still_denies) or not denies)
        and set(re.findall(r"\d+", rewritten)) <= set(re.findall(r"\d+", text))
    )
