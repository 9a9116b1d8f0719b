"""A prompt as a chat model's list of messages."""

from collections.abc import Sequence

from decoding.generators.source import Source
from decoding.prompts import Prompt
from decoding.turns import Message

HISTORY_TOKENS = 1024
_TEMPLATE_TOKENS_A_MESSAGE = 6
# Dropping several at once means that the kept history is moved only now and then.
_MESSAGES_DROPPED_TOGETHER = 8


def chat_messages(source: Source, prompt: Prompt, system_role: bool) -> list[dict[str, str]]:
    messages = [
        {"role": message.role, "content": source.as_plain_text(message.content)}
        for message in (*prompt.examples, *prompt.history)
    ]
    if prompt.instructions and system_role:
        messages.insert(0, {"role": "system", "content": prompt.instructions})
    elif prompt.instructions:
        messages[0]["content"] = f"{prompt.instructions}\n\n{messages[0]['content']}"
    return messages


def newest(
    source: Source, history: Sequence[Message], room: int = HISTORY_TOKENS
) -> Sequence[Message]:
    """Those that fit, from one of the learner's on. Empty, if the last alone is too long."""
    last = len(history) - 1
    first, total = last + 1, 0
    while first > 0:
        text = source.as_plain_text(history[first - 1].content)
        total += source.length(text) + _TEMPLATE_TOKENS_A_MESSAGE
        if total > min(room, HISTORY_TOKENS):
            break
        first -= 1
    rounded = first + -first % _MESSAGES_DROPPED_TOGETHER
    if last - rounded < _MESSAGES_DROPPED_TOGETHER:
        rounded = first + first % 2
    return history[rounded:]
