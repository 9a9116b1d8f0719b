"""Closes a socket that sends faster than it is answered. Daphne would keep all of its frames."""

import asyncio
from typing import Any

from channels.middleware import BaseMiddleware

# Twice the longest recording, which comes in pieces.
MOST_UNREAD = 3 * 2**20
TOO_FAST = 4429
# What a frame counts for, however short it is.
_LEAST = 2048


class BoundedBacklog(BaseMiddleware):
    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        backlog: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        unread = 0

        async def read() -> None:
            nonlocal unread
            while unread <= MOST_UNREAD:
                backlog.put_nowait(message := await receive())
                unread += _size(message)
            while not backlog.empty():
                backlog.get_nowait()
            await send({"type": "websocket.close", "code": TOO_FAST})
            while (message := await receive())["type"] != "websocket.disconnect":
                pass
            backlog.put_nowait(message)

        async def take() -> dict[str, Any]:
            nonlocal unread
            message = await backlog.get()
            unread -= _size(message)
            return message

        reader = asyncio.create_task(read())
        try:
            await self.inner(scope, take, send)
        finally:
            reader.cancel()


def _size(message: dict[str, Any]) -> int:
    return max(len(message.get("text") or message.get("bytes") or ""), _LEAST)
