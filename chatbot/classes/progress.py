"""How far learners have come with activities."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from chatbot.classes.models import Activity, Classroom, Membership, members_by_name
from chatbot.conversations.models import Conversation, Message
from decoding.lesson import used_in


@dataclass(frozen=True)
class Task:
    """An activity as its learner sees it."""

    activity: Activity
    turns: int | None

    @property
    def is_done(self) -> bool:
        return (self.turns or 0) >= self.activity.turns


@dataclass(frozen=True)
class Result:
    """An activity as the teacher sees one learner's work on it."""

    member: Membership
    chat: Conversation | None
    # The target words that the bot said, and those that the learner did.
    met: list[str]
    used: list[str]
    is_done: bool
    was_late: bool


def tasks_of(member: Membership) -> list[Task]:
    turns = dict(member.conversations.values_list("activity", "turn"))
    activities = member.classroom.activities.filter(is_open=True)
    by_due_date = activities.order_by(F("due_on").asc(nulls_last=True), "-id")
    tasks = [Task(activity, turns.get(activity.pk)) for activity in by_due_date]
    return sorted(tasks, key=lambda task: task.is_done)


def goal_of(chat: Conversation) -> dict[str, Any] | None:
    if chat.activity is None:
        return None
    words = chat.activity.target_words
    said = chat.messages.filter(role=Message.Role.LEARNER).values_list("text", flat=True)
    used = used_in(said, words) if words else []
    return {"turn": chat.turn, "turns": chat.activity.turns, "words": words, "used": used}


def with_counts(classroom: Classroom) -> QuerySet[Activity]:
    """Each activity with the numbers of learners who have `begun` it and are `done`."""
    learners = Q(conversations__membership__isnull=False)
    return classroom.activities.annotate(
        begun=Count("conversations", filter=learners),
        done=Count("conversations", filter=learners & Q(conversations__turn__gte=F("turns"))),
    ).order_by("-id")


def results_of(activity: Activity) -> list[Result]:
    chats = activity.conversations.filter(membership__isnull=False)
    chat_of = {chat.membership_id: chat for chat in chats}
    texts: dict[tuple[int, str], list[str]] = defaultdict(list)
    finished_on = {}
    for owner, role, text, turn, time in Message.objects.filter(conversation__in=chats).values_list(
        "conversation__owner", "role", "text", "turn", "created_at"
    ):
        texts[owner, role].append(text)
        if role == Message.Role.LEARNER and turn == activity.turns:
            finished_on[owner] = timezone.localdate(time, activity.classroom.zone)

    def result(member: Membership) -> Result:
        day = finished_on.get(member.pk)
        return Result(
            member,
            chat_of.get(member.pk),
            met=used_in(texts[member.pk, Message.Role.BOT], activity.target_words),
            used=used_in(texts[member.pk, Message.Role.LEARNER], activity.target_words),
            is_done=day is not None,
            was_late=bool(day and activity.due_on and day > activity.due_on),
        )

    return [result(member) for member in members_by_name(activity.classroom)]
