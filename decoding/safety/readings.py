"""The texts that the classifiers read for one message."""

import unicodedata
from collections.abc import Sequence

from cefr_models.text import pieces_of, sentences
from decoding.turns import Message

_PASSAGE_WORDS = 40
# A message this short may mean nothing, or much, without what came before it.
_SHORT_WORDS = 8
_CONTEXT_WORDS = 25


def passages(text: str) -> list[str]:
    """A long text in parts, so that one sentence is not lost among the rest."""
    visible = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    plain = "".join(visible)
    if len(plain.split()) <= _PASSAGE_WORDS:
        return [" ".join(plain.split())]
    found = [""]
    for piece in pieces_of(plain, _PASSAGE_WORDS):
        if len(found[-1].split()) + len(piece.split()) > _PASSAGE_WORDS:
            # The overlap keeps a phrase whole that the cut would split.
            found.append(" ".join(found[-1].split()[-5:]))
        found[-1] = f"{found[-1]} {piece}".strip()
    return found


def in_context(messages: Sequence[Message]) -> str | None:
    """A short last message, after the learner's one before and the bot's last sentence."""
    *before, last = messages
    if not before or len(last.content.split()) > _SHORT_WORDS:
        return None
    latest = {message.role: message.content for message in before[-2:]}
    question = "".join(sentences(latest.get("assistant", ""))[-1:])
    parts = (latest.get("user", ""), question, last.content)
    return " | ".join(" ".join(part.split()[-_CONTEXT_WORDS:]) for part in parts)


def exchange(message: str, reply: str) -> str:
    """A reply after the message, since "Yes, that's true" is only as fit as what it agrees to."""
    return f"{' '.join(message.split()[-_CONTEXT_WORDS:])} > {reply}"
