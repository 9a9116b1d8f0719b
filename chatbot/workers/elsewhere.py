"""Many machines: the web process loads no model, and tells the workers through Celery."""

import time
from concurrent.futures import ThreadPoolExecutor

from chatbot.conversations.models import Conversation
from chatbot.workers import broker
from chatbot.workers.chores import guarded
from chatbot.workers.crew import ModelState
from chatbot.workers.models import SECONDS_BETWEEN_HEARTBEATS, Worker


class Elsewhere:
    def __init__(self) -> None:
        # An acknowledgement must not wait for Redis, which may be down.
        self._sender = ThreadPoolExecutor(1, "celery-sender")
        self._alive: list[str] = []
        self._alive_until = 0.0

    def start(self) -> None:
        pass

    def model_state(self) -> ModelState:
        return "ready" if self._workers() else "loading"

    def wake(self, conversation: Conversation) -> None:
        """The worker that gave the last reply need not read the chat again."""
        last = conversation.worker
        queue = last if last in self._workers() else broker.ANY_WORKER
        self._sender.submit(guarded, broker.ring, queue)

    def forget(self, conversations: list[str]) -> None:
        for name in self._workers():
            self._sender.submit(guarded, broker.forget, name, conversations)

    def _workers(self) -> list[str]:
        if not self._alive or time.monotonic() > self._alive_until:
            self._alive = Worker.objects.alive().names()
            self._alive_until = time.monotonic() + SECONDS_BETWEEN_HEARTBEATS
        return self._alive
