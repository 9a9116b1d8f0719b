"""The state of a conversation, as the page is told it."""

from typing import Any

from django.conf import settings
from django.db.models import Q

from chatbot.classes.progress import goal_of
from chatbot.conversations.models import Conversation
from chatbot.workers.crew import crew

_MESSAGE_FIELDS = ("id", "role", "text", "client_id", "new_words", "reported")


def update_for(conversation: Conversation, after: int = 0) -> dict[str, Any]:
    """Holds the messages whose id is above `after`."""
    messages = conversation.messages.filter(pk__gt=after)
    return {
        "type": "update",
        "messages": list(messages.values(*_MESSAGE_FIELDS, is_safety_reply=~Q(safety=""))),
        "level": conversation.level_code,
        "level_is_fixed": conversation.level_is_fixed,
        "is_placing": conversation.is_placing,
        "goal": goal_of(conversation),
        "status": _status(conversation),
        "model": crew().model_state(),
    }


def _status(conversation: Conversation) -> str:
    if conversation.queued_at is None:
        return "failed" if conversation.turn_failed else "idle"
    if conversation.tries:
        return "typing"
    ahead = Conversation.objects.queued().filter(queued_at__lt=conversation.queued_at).count()
    return "waiting" if ahead >= settings.REPLY_THREADS else "typing"
