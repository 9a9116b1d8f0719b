"""The class page's socket. However busy the class, it sends at most one update a second."""

import asyncio
import time
from typing import Any

from channels.db import database_sync_to_async

from chatbot.classes.board import Board
from chatbot.classes.models import Classroom
from chatbot.notifications import class_group
from chatbot.sockets import NOT_FOUND, SignedInConsumer

SECONDS_BETWEEN_UPDATES = 1
# Learners fall silent without a notification, and a notification can be lost.
SECONDS_BETWEEN_FULL_READS = 60


class ClassConsumer(SignedInConsumer):
    async def websocket_connect(self, message: dict[str, Any]) -> None:
        self.classroom_id = self.scope["url_route"]["kwargs"]["classroom"]
        self.board = Board()
        self.stale_learners: set[int] = set()
        self.full_read_at = time.monotonic()
        self.wanted = asyncio.Event()
        self.wanted.set()
        self.listen_to(class_group(self.classroom_id))
        await super().websocket_connect(message)
        self.sender = asyncio.create_task(self.send_updates())

    async def disconnect(self, code: int) -> None:
        self.sender.cancel()

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """The page has nothing to say, so any frame only asks for an update."""
        self.wanted.set()

    async def changed(self, event: dict[str, Any]) -> None:
        if "learner" in event:
            self.stale_learners.add(event["learner"])
        else:
            self.full_read_at = time.monotonic()
        self.wanted.set()

    async def send_updates(self) -> None:
        while await self.wanted.wait():
            self.wanted.clear()
            update = await self.read_update(self.take_stale_learners())
            if update is None:
                await self.close(NOT_FOUND)
                return
            await self.send_json(update)
            await asyncio.sleep(SECONDS_BETWEEN_UPDATES)

    def take_stale_learners(self) -> set[int] | None:
        """None stands for all of them."""
        stale, self.stale_learners = self.stale_learners, set()
        if time.monotonic() < self.full_read_at:
            return stale
        self.full_read_at = time.monotonic() + SECONDS_BETWEEN_FULL_READS
        return None

    @database_sync_to_async
    def read_update(self, learners: set[int] | None) -> dict[str, Any] | None:
        own = Classroom.objects.filter(pk=self.classroom_id, teacher=self.current_user().pk)
        if classroom := own.first():
            return {"type": "update", **self.board.changes(classroom, learners)}
        return None
