"""Whoever holds the model, as the pages see them: this process, or Celery workers."""

from functools import cache
from typing import Literal, Protocol

from django.conf import settings

from chatbot.conversations.models import Conversation

ModelState = Literal["loading", "ready", "failed"]


class Crew(Protocol):
    """No method waits for the model or for Redis."""

    def start(self) -> None:
        """Only the first call does anything."""

    def model_state(self) -> ModelState: ...

    def wake(self, conversation: Conversation) -> None:
        """Call after its turn has joined the queue. A call that is lost costs a second."""

    def forget(self, conversations: list[str]) -> None: ...


@cache
def crew() -> Crew:
    if settings.REDIS_URL:
        from chatbot.workers.elsewhere import Elsewhere

        return Elsewhere()
    from chatbot.workers.here import Here

    return Here()
