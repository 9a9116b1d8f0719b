"""Helps the bot to answer "What is my dog's name?"."""

import re

import torch

from decoding.generators.tokens import Tokens
from decoding.parts.processors import Bias, token_table
from decoding.parts.staleness import telling_words
from decoding.sampler import Processor
from decoding.turns import Turn

_ASKS_TO_RECALL = re.compile(
    r"\bremember\b|\b(?:what|who|where)\b.*\b(?:my|did i|do i|am i)\b", re.I
)
# Chat models are taught to say that they have no memory, even of what they have just read.
_DENIALS = {"No", "Sorry", "Unfortunately", " don", " afraid", " sorry", " not"}
_DENIAL_PENALTY = 4.0


def to_recall(turn: Turn) -> set[str]:
    """If the learner asks about something they said: the other words of what they said then."""
    *earlier, last = ["", *(m.content for m in turn.messages if m.role == "user")]
    if not _ASKS_TO_RECALL.search(last):
        return set()
    asked = telling_words(last)
    about = max(
        map(telling_words, reversed(earlier)), key=lambda said: len(said & asked), default=set()
    )
    return about - asked if about & asked else set()


class NoDenials:
    def __init__(self, tokens: Tokens) -> None:
        denials = torch.tensor([piece in _DENIALS for piece in tokens.pieces])
        self._bias = Bias(token_table(tokens, denials * -_DENIAL_PENALTY))

    def __call__(self, turn: Turn) -> Processor:
        return self._bias if to_recall(turn) else Processor()
