"""What a strategy asks a generator to continue."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from decoding.turns import Message, Turn


@dataclass(frozen=True)
class Prompt:
    """The instructions and examples are the same for every learner, and are cached as such."""

    # Alternating, and the learner's first and last.
    history: Sequence[Message]
    instructions: str = ""
    examples: Sequence[Message] = ()
    # The level at which the generator's level adapter speaks, or None to leave it off.
    voice: float | None = None


def history_of(turn: Turn) -> list[Message]:
    """The turn's messages as chat models expect them, with the subject as the learner's wish."""
    messages = [message for message in turn.messages if message.content.strip()]
    if turn.scene:
        messages.insert(0, Message("user", f"Let's role-play. {turn.scene}"))
    elif turn.topic:
        messages.insert(0, Message("user", f"Let's talk about {turn.topic}."))
    if not messages or messages[0].role == "assistant":
        messages.insert(0, Message("user", "Hello!"))
    if messages[-1].role == "assistant":
        messages.append(Message("user", "Go on."))
    return [
        Message(role, " ".join(word for message in run for word in message.content.split()))
        for role, run in groupby(messages, key=lambda message: message.role)
    ]
