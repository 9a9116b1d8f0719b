"""Keeping a learner's estimates up to date, and the step that they suggest."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.db import transaction
from django.utils import timezone

from chatbot import dispatch
from chatbot.accounts.models import User
from chatbot.classes.models import Membership, membership_of, zone_of
from chatbot.conversations.models import Conversation, Message, MessageQuerySet
from chatbot.tutoring.models import ClassEstimate, HelpUse, OwnEstimate, StoredEstimate

# Each estimate scores all the recent messages again, and a settled one moves slowly.
MESSAGES_BETWEEN_SETTLED_ESTIMATES = 5
TURNS_BEFORE_A_STEP = 3


def latest(learner_id: int) -> OwnEstimate | None:
    return OwnEstimate.objects.filter(learner=learner_id).last()


def refresh(learner: User) -> None:
    """Blocks."""
    said = Message.objects.filter(conversation__owner=learner).answered().unflagged()
    # For most learners in a class, the two are made from the same messages.
    estimate = cache(_estimate)
    if own := _made_again(said, latest(learner.pk), estimate):
        today = timezone.localdate(timezone=zone_of(learner))
        learner.estimates.filter(day__gt=today).delete()
        learner.estimates.update_or_create(day=today, defaults=own)
    if member := membership_of(learner):
        in_class = said.filter(conversation__membership=member)
        if found := _made_again(in_class, getattr(member, "estimate", None), estimate):
            _store_for_teacher(member, found)


def step_for(chat: Conversation) -> dict[str, str] | None:
    if chat.placement or chat.turn < TURNS_BEFORE_A_STEP or not (stored := latest(chat.owner_id)):
        return None
    from cefr_models.placement import suggest_step

    singled_out = any(s and s.level is not None for s in (chat.activity, chat.membership))
    step = suggest_step(stored.estimate, chat.current_level, chat.level_is_fixed or singled_out)
    return {"level": step.level.name, "reason": step.reason} if step else None


def _made_again(
    said: MessageQuerySet, last: StoredEstimate | None, estimate: Callable[..., dict[str, Any]]
) -> dict[str, Any] | None:
    from cefr_models.placement import RECENT_MESSAGES

    recent = list(said.order_by("-id")[:RECENT_MESSAGES])[::-1]
    unread = sum(not last or message.pk > last.read_up_to for message in recent)
    if unread < (MESSAGES_BETWEEN_SETTLED_ESTIMATES if last and last.estimate.settled else 1):
        return None
    chats = {message.conversation_id for message in recent}
    # From the reply that the oldest of them answers.
    before = Message.objects.filter(conversation=recent[0].conversation_id, pk__lt=recent[0].pk)
    first = before.last() or recent[0]
    helped = HelpUse.objects.filter(message__conversation__in=chats, message__gte=first.pk)
    found = estimate(tuple(message.text for message in recent), helped.count())
    return found | {"read_up_to": recent[-1].pk} if found["words"] else None


def _estimate(messages: tuple[str, ...], help_requests: int) -> dict[str, Any]:
    return dispatch.submit("estimate", messages=messages, help_requests=help_requests).result()


@transaction.atomic
def _store_for_teacher(member: Membership, found: dict[str, Any]) -> None:
    """The learner may have moved to another class while it was made."""
    if Membership.objects.select_for_update().filter(pk=member.pk, classroom=member.classroom_id):
        ClassEstimate.objects.update_or_create(member=member, defaults=found)
