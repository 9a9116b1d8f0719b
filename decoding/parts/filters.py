"""Reasons to drop a candidate."""

import re

from cefr_models.dictionary import non_words
from cefr_models.text import sentences, spellings
from cefr_models.vocabulary import Vocabulary
from decoding.strategies.base import Filter
from decoding.turns import Turn

_MARKUP = re.compile(r"[*_#`\[\]{}<>|\\\ufffd]")
_PRONOUNS = frozenset({"i", "me", "my", "am", "you", "your", "are", "i'm", "you're", "do", "so"})
_SHORTEST_ECHO = 3
_MINE = re.compile(r"\bmy (?!favou?rite|own|best|opinion|view|mind|name|advice|part)(\w+)", re.I)
_A_LIFE = re.compile(
    r"\bwhen I was\b|\bI once\b|\bI (?:have|had) (?:a|two) (?:dog|cat|pet|brother|sister)|\bmy "
    r"(?:own )?(?:(?:grand)?(?:mother|father|parent)|m[ou]m|dad|sister|brother|wife|husband|child"
    r"|kid|family|dog|cat|house)s?\b",
    re.I,
)


def real_words(vocabulary: Vocabulary) -> Filter:
    def fault(turn: Turn, text: str) -> str | None:
        found = non_words(text, vocabulary)
        return f"{found[0]!r} is not a word" if found else None

    return fault


def plain_talk(turn: Turn, text: str) -> str | None:
    return "it has markup or a placeholder" if _MARKUP.search(text) else None


def keeps_its_role(turn: Turn, text: str) -> str | None:
    if _A_LIFE.search(text):
        return "it claims a life of its own"
    theirs = {
        thing.lower()
        for message in turn.messages[-12:]
        if message.role == "user"
        for thing in _MINE.findall(message.content)
    }
    mine = {thing.lower() for thing in _MINE.findall(text)}
    return "it takes the learner's role" if mine & theirs else None


def not_an_echo(turn: Turn, text: str) -> str | None:
    """Saying the learner's words back, or the bot's own again, gives nothing to reply to."""
    said = spellings(text)
    last = next((m.content for m in reversed(turn.messages) if m.role == "user"), "")
    if len(said) >= _SHORTEST_ECHO and set(said) <= {*spellings(last), *_PRONOUNS}:
        return "it only echoes the learner"
    earlier = [m.content for m in turn.messages[-20:] if m.role == "assistant"]
    if any(said == spellings(content) for content in earlier):
        return "it repeats an earlier reply"
    asked = [spellings(s) for content in earlier for s in sentences(content) if s.endswith("?")]
    if any(len(words := spellings(s)) > _SHORTEST_ECHO and words in asked for s in sentences(text)):
        return "it repeats an earlier question"
    return None
