"""The bot talks to itself."""

from collections.abc import Callable
from dataclasses import replace

from decoding.turns import Message, Reply, Turn


def self_chat(reply: Callable[[Turn], Reply], start: Turn, opener: str, length: int) -> list[str]:
    """Each side sees the other as its partner. `start` gives the level, strategy and seed."""
    said = [opener]
    while len(said) < length:
        messages = [
            Message("user" if (len(said) - index) % 2 else "assistant", text)
            for index, text in enumerate(said)
        ]
        turn = replace(
            start,
            messages=messages,
            seed=None if start.seed is None else start.seed + len(said),
            conversation=start.conversation and f"{start.conversation} side {len(said) % 2}",
        )
        said.append(reply(turn).text)
    return said
