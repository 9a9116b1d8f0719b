"""The bot talks to itself."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from decoding.turns import Message, Reply, Turn


def self_chat(reply: Callable[[Turn], Reply], start: Turn, opener: str, length: int) -> list[str]:
    """`start` gives the level, strategy and seed."""
    said = [opener]
    while len(said) < length:
        said.append(reply(next_turn(start, said)).text)
    return said


def next_turn(start: Turn, said: Sequence[str]) -> Turn:
    """Each side sees the other as its partner, and has a cache of its own."""
    messages = [
        Message("user" if (len(said) - index) % 2 else "assistant", text)
        for index, text in enumerate(said)
    ]
    return replace(
        start,
        messages=messages,
        seed=None if start.seed is None else start.seed + len(said),
        conversation=start.conversation and f"{start.conversation} side {len(said) % 2}",
    )
