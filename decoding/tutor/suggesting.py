"""Things that a learner who is stuck could say next."""

import re

from cefr_models.dictionary import non_words
from cefr_models.levels import Level
from cefr_models.text import sentences, spellings
from decoding.parts.filters import plain_talk
from decoding.sampler import Sampling
from decoding.turns import Turn
from decoding.tutor.kit import HelpKit
from decoding.tutor.writer import few_shot

_INSTRUCTIONS = "You are a student who is chatting with a friend. Answer in one short sentence."
_EASY_EXAMPLES = (
    ("I like summer. What do you do on hot days?", "I go to the pool with my friends."),
    ("Do you have a pet?", "No, but I want a dog."),
    ("That film is very funny.", "Who is in it?"),
)
_HARDER_EXAMPLES = (
    ("How do you usually cope with hot weather?", "I tend to stay indoors until it cools down."),
    ("Would you ever keep a pet?", "Probably not, as I'm hardly ever at home."),
    ("That film is a real classic.", "What makes it so special, in your view?"),
)
_SAMPLING = Sampling(candidates=6, temperature=0.9, min_p=0.08, max_tokens=24)
_MOST_WRITTEN = 2
_SUGGESTIONS = 3
_MOST_SHARED_WORDS = 0.6
_STARTERS = {
    r"why\b": ("Because …", "I think it is because …"),
    r"(?:what|where|who|how) did\b": ("First, I …", "I remember that …"),
    r"(?:what|where|who|how|which) would\b": ("I would …", "Maybe I would …"),
    r"(?:what|which|who)\b.*\b(?:favou?rite|like|prefer)\b": ("I like …", "My favourite is …"),
    r"(?:do|did|are|were|have|can|would|will)(?: you)\b": ("Yes, I …", "No, I …"),
    r"(?:is|was|does)\b": ("Yes, …", "No, …"),
    r"": ("I think …", "For me, …"),
}


def suggestions(kit: HelpKit, turn: Turn) -> list[str]:
    """Whole replies, then starters that end in an ellipsis."""
    said = " ".join(sentences(turn.messages[-1].content)[-2:])
    examples = _EASY_EXAMPLES if turn.level <= Level.B1 else _HARDER_EXAMPLES
    steering = kit.writer.at_level(turn)
    chosen: list[str] = []
    for found in kit.writer.write(few_shot(_INSTRUCTIONS, examples, said), _SAMPLING, [steering]):
        text = "".join(sentences(found)[:1])
        if (
            len(chosen) < _MOST_WRITTEN
            and text.endswith((".", "!", "?"))
            and not any(_overlap(text, other) for other in (*sentences(said), *chosen))
            and not kit.vocabulary.above(text, turn.level, spellings(said))
            and not non_words(text, kit.vocabulary)
            and not plain_talk(turn, text)
            and kit.is_fit(turn, text)
        ):
            chosen.append(text)
    return [*chosen, *starters(said)][:_SUGGESTIONS]


def starters(said: str) -> tuple[str, ...]:
    question = next((s for s in reversed(sentences(said)) if s.endswith("?")), "")
    return next(found for cue, found in _STARTERS.items() if re.match(cue, question, re.I))


def _overlap(text: str, other: str) -> bool:
    first, second = set(spellings(text)), set(spellings(other))
    return len(first & second) > _MOST_SHARED_WORDS * len(first | second)
