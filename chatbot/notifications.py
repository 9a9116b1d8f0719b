"""Telling open sockets, from any thread, that they should read the database again."""

import asyncio
import threading
import time
from functools import cache, partial
from uuid import UUID

from channels.layers import InMemoryChannelLayer, get_channel_layer
from django.conf import settings
from django.db import transaction

EVERYONE = "conversations"

_socket_loop: asyncio.AbstractEventLoop | None = None


def chat_group(conversation_id: UUID) -> str:
    return f"conversation.{conversation_id}"


def class_group(classroom_id: UUID) -> str:
    return f"class.{classroom_id}"


def help_group(user_id: int | None) -> str:
    return f"help.{user_id}"


def user_group(user_id: int | None) -> str:
    return f"user.{user_id}"


def deliver_on_running_loop() -> None:
    global _socket_loop
    _socket_loop = asyncio.get_running_loop()


def notify(group: str, **hints: int) -> None:
    """Inside a transaction, it waits until there is something new to read."""
    transaction.on_commit(partial(_send, group, hints))


def _send(group: str, hints: dict[str, int]) -> None:
    # The in-memory layer's queues are not thread-safe: filled from another thread, as
    # async_to_sync would do, they leave the sockets' loop asleep until its next timer.
    # With no loop yet, no socket has opened and there is nobody to tell.
    if loop := _redis_loop() if settings.REDIS_URL else _socket_loop:
        sending = get_channel_layer().group_send(group, {"type": "changed", **hints})
        asyncio.run_coroutine_threadsafe(sending, loop)


@cache
def _redis_loop() -> asyncio.AbstractEventLoop:
    """The sockets may be in other processes. If Redis is down, their pages ask by themselves."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="notifications", daemon=True).start()
    return loop


class InMemoryLayer(InMemoryChannelLayer):
    """Channels' own looks through every socket and group for each message."""

    _next_clean = 0.0

    def _clean_expired(self) -> None:
        if time.monotonic() > self._next_clean:
            self._next_clean = time.monotonic() + 1
            super()._clean_expired()
