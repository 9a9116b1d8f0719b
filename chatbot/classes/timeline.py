"""One learner's chats, day by day."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import fmean
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.utils import timezone

from cefr_models.text import spellings
from chatbot.classes.models import Membership
from chatbot.conversations.levels import nearest_code
from chatbot.conversations.models import Conversation, Message

MOST_DAYS = 31
LONGEST_SPAN = timedelta(weeks=52)


@dataclass(frozen=True)
class Period:
    start: date
    turns: int
    words: int
    target: float | None
    measured: float | None

    @property
    def target_code(self) -> str:
        return nearest_code(self.target)

    @property
    def measured_code(self) -> str:
        return nearest_code(self.measured)


@dataclass(frozen=True)
class Timeline:
    # Those in which something was said, oldest first.
    periods: list[Period]
    # 1, or 7 if days would be too many to draw.
    days_each: int


def timeline_of(member: Membership) -> Timeline:
    return timeline_of_chats(member.conversations.all(), member.classroom.zone)


def timeline_of_chats(chats: QuerySet[Conversation], zone: ZoneInfo) -> Timeline:
    messages = Message.objects.filter(
        conversation__in=chats, created_at__gte=timezone.now() - LONGEST_SPAN
    )
    dated = [(timezone.localdate(message.created_at, zone), message) for message in messages]
    days = [day for day, _ in dated]
    days_each = 7 if days and (max(days) - min(days)).days >= MOST_DAYS else 1
    by_start = defaultdict(list)
    for day, message in dated:
        by_start[day - timedelta(day.weekday() % days_each)].append(message)
    return Timeline([_period(start, by_start[start]) for start in sorted(by_start)], days_each)


def _period(start: date, messages: list[Message]) -> Period:
    said = [message.text for message in messages if message.role == Message.Role.LEARNER]
    # A fixed safety reply says nothing of how well the bot keeps to the level.
    replies = [message for message in messages if not message.safety]
    return Period(
        start,
        turns=len(said),
        words=sum(len(spellings(text)) for text in said),
        target=_mean([reply.target_level for reply in replies]),
        measured=_mean([reply.measured_level for reply in replies]),
    )


def _mean(levels: list[float | None]) -> float | None:
    known = [level for level in levels if level is not None]
    return fmean(known) if known else None
