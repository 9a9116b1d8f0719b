"""What goes into the bot and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cefr_models.levels import Level

MAX_MESSAGE_CHARACTERS = 4000

Role = Literal["user", "assistant"]


@dataclass(frozen=True)
class Message:
    role: Role
    content: str


@dataclass(frozen=True)
class Turn:
    """A request for the bot's next message. With no messages, the bot opens."""

    level: Level
    messages: Sequence[Message] = ()
    # A noun phrase that fits "Let's talk about ...".
    topic: str | None = None
    strategy: str | None = None
    seed: int | None = None
    # Names the conversation's private cache. Without it, nothing is kept after the reply.
    conversation: str | None = None
    # A role-play, in the learner's voice: "You are a waiter. I am a customer."
    scene: str | None = None
    # Words and phrases for the bot to work into the talk, even above the level.
    target_words: Sequence[str] = ()
    # A key of `decoding.lesson.GRAMMAR_FOCUSES`: the form that the bot's questions draw out.
    grammar: str | None = None
    # Added to the fixed reply to distress or abuse, in place of the operator's.
    help_message: str | None = None


@dataclass(frozen=True)
class Reply:
    text: str
    level: float
    seconds: float
    # Why the learner's message got a fixed reply, if it did.
    safety: str | None = None
    # Words and phrases of the reply that are above the level and new to the learner.
    new_words: Sequence[str] = ()
    # Whether it is one of the bot's fixed lines, and not generated.
    fixed: bool = False
