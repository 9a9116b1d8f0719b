"""A class's figures, in a number of queries that does not depend on its size."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Count, Max, Q, Sum
from django.utils import timezone

from chatbot.classes.alerts import URGENT
from chatbot.classes.models import Classroom
from chatbot.conversations.models import Conversation, Message, share_of_talk

TALKING_WITHIN = timedelta(minutes=2)
# Of alerts and of reports. More come up as these are marked as seen.
MOST_SHOWN = 10


@dataclass(frozen=True)
class Talk:
    chat: UUID
    about: str
    level: str
    failed: bool


@dataclass(frozen=True)
class Row:
    learner: int
    name: str
    email: str
    level: str
    has_own_level: bool
    has_signed_in: bool
    talking: Talk | None
    turns_today: int
    active_at: datetime | None = None
    turns: int = 0
    words: int = 0
    bot_words: int = 0

    @property
    def share(self) -> int | None:
        return share_of_talk(self.words, self.bot_words)


def rows_of(classroom: Classroom, learners: Collection[int] | None = None) -> list[Row]:
    """For the whole class, unless `learners` names some."""
    members = classroom.memberships.select_related("learner")
    chats = Conversation.objects.read_in(classroom).order_by()
    if learners is not None:
        members, chats = members.filter(pk__in=learners), chats.filter(membership__in=learners)
    sums = chats.values("membership").annotate(
        last=Max("active_at"), turns=Sum("turn"), words=Sum("learner_words"), bot=Sum("bot_words")
    )
    totals = {
        row[0]: row[1:] for row in sums.values_list("membership", "last", "turns", "words", "bot")
    }

    midnight = datetime.combine(classroom.today, time.min, classroom.zone)
    said_today = Message.objects.filter(
        conversation__in=chats.filter(active_at__gte=midnight),
        created_at__gte=midnight,
        role=Message.Role.LEARNER,
    )
    turns_today = dict(said_today.values_list("conversation__owner").annotate(Count("id")))

    recent = chats.filter(active_at__gte=timezone.now() - TALKING_WITHIN).with_class()
    talking = {
        chat.owner_id: Talk(chat.pk, str(chat.topic_guide.name), chat.level_code, chat.turn_failed)
        for chat in recent.order_by("active_at")
    }
    return [
        Row(
            member.pk,
            member.learner.name,
            member.learner.email,
            member.target.name,
            member.level is not None,
            member.learner.last_login is not None,
            talking.get(member.pk),
            turns_today.get(member.pk, 0),
            *totals.get(member.pk, ()),
        )
        for member in members
    ]


def needing_attention(classroom: Classroom) -> dict[str, Any]:
    alerts = classroom.alerts.filter(seen=False).select_related("learner")
    urgent_first = alerts.alias(urgent=Q(category__in=URGENT)).order_by("-urgent", "-id")
    reports = Message.objects.filter(
        reported=True, report_seen=False, conversation__membership__classroom=classroom
    )
    return {
        "alerts": list(urgent_first[:MOST_SHOWN]),
        "reports": list(reports.select_related("conversation__owner").order_by("-id")[:MOST_SHOWN]),
        "count": alerts.count() + reports.count(),
    }
