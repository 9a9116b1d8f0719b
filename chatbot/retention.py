"""Deleting what is older than LEVELCHAT_RETENTION_DAYS, and what has expired anyway."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from chatbot.accounts import guessing
from chatbot.accounts.models import FailureCount, User
from chatbot.conversations.deletion import delete_conversations
from chatbot.conversations.models import Alert, Conversation
from chatbot.studies.models import Trial
from chatbot.vocabulary.models import SavedWord

# Few enough that no learner's message waits long for the database.
BATCH = 100
_MOST_DAYS = 100_000


def purge() -> dict[str, int]:
    """How many of each kind went. Any number of processes may call it at once."""
    now = timezone.now()
    counts = {
        "sessions": _in_batches(Session.objects.filter(expire_date__lt=now)),
        "guess_counts": _in_batches(FailureCount.objects.filter(since__lt=now - guessing.WINDOW)),
    }
    if settings.RETENTION_DAYS:
        counts |= _purge_before(now - timedelta(days=min(settings.RETENTION_DAYS, _MOST_DAYS)))
    return counts


def _purge_before(cutoff: datetime) -> dict[str, int]:
    idle = Conversation.objects.filter(active_at__lt=cutoff, queued_at=None)
    copied = SavedWord.objects.filter(created_at__lt=cutoff, conversation=None).exclude(sentence="")
    empty_handed = User.objects.filter(
        ~Exists(Conversation.objects.filter(owner=OuterRef("pk"))),
        ~Exists(SavedWord.objects.filter(owner=OuterRef("pk"))),
        is_guest=True,
        date_joined__lt=cutoff,
    )
    # Chats first: their going is what frees sentences and guests.
    return {
        "chats": _in_batches(idle, delete_conversations),
        "alerts": _in_batches(Alert.objects.filter(created_at__lt=cutoff, seen=True)),
        "sentences": _in_batches(copied, lambda words: words.update(sentence="")),
        "lab_texts": _in_batches(Trial.objects.filter(moved_at__lt=cutoff)),
        "guests": _in_batches(empty_handed),
    }


def _in_batches(
    rows: QuerySet[Any], remove: Callable[[QuerySet[Any]], object] = QuerySet.delete
) -> int:
    total = 0
    while rows.exists():
        with transaction.atomic():
            # Locked, so that a chat which gets a message just now is either whole or gone.
            locked = rows.order_by().select_for_update(skip_locked=True)
            if not (batch := list(locked.values_list("pk", flat=True)[:BATCH])):
                break
            remove(rows.filter(pk__in=batch))
        total += len(batch)
    return total
