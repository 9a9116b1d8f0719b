"""Which worker answers which queued turn. Two may answer one, and the first reply counts."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from chatbot.conversations.models import Conversation, ConversationQuerySet
from chatbot.workers.models import Worker

# Another worker has to read the whole chat first, so a turn waits this long for its own.
WAIT_FOR_OWN_WORKER = timedelta(seconds=5)


def open_to(worker: str, in_hand: Collection[UUID]) -> ConversationQuerySet:
    """One that it began and no longer has in hand was cut short, and is open to it again."""
    others = Worker.objects.alive().exclude(name=worker).values("name")
    overdue = Q(tries=0, queued_at__lt=timezone.now() - WAIT_FOR_OWN_WORKER)
    queue = Conversation.objects.queued().exclude(pk__in=in_hand)
    return queue.filter(~Q(worker__in=others) | overdue)


def claim(worker: str, in_hand: Collection[UUID]) -> Conversation | None:
    """The one that has waited longest."""
    while found := open_to(worker, in_hand).with_class().select_related("owner").first():
        unchanged = {"pk": found.pk, "queued_at": found.queued_at, "tries": found.tries}
        found.worker, found.tries = worker, found.tries + 1
        if Conversation.objects.filter(**unchanged).update(worker=worker, tries=found.tries):
            return found
    return None
