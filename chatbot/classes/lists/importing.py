"""Matching a class list to a class, so that importing it again adds nobody twice.

Only the class's own learners are matched: a list never reaches another teacher's.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from django.db import transaction

from chatbot.accounts.learners import create_learner
from chatbot.accounts.names import folded
from chatbot.classes import enrolment
from chatbot.classes.changes import lesson_changed
from chatbot.classes.lists.entries import Entry
from chatbot.classes.models import Classroom, Membership

# The surest first. Brothers and sisters may share an address, so that alone is never enough.
_LIKENESSES: list[Callable[[Entry], Hashable]] = [
    lambda entry: (entry.name, entry.email, entry.level),
    lambda entry: (_words(entry.name), entry.email),
    lambda entry: entry.email and (folded(entry.name).partition(" ")[0], entry.email),
    lambda entry: _words(entry.name),
]


@dataclass(frozen=True)
class Step:
    entry: Entry
    member: Membership | None

    @property
    def status(self) -> Literal["new", "changed", "same"]:
        if self.member is None:
            return "new"
        before = _as_listed(self.member)
        return "same" if _updated(before, self.entry) == before else "changed"


def plan(classroom: Classroom, entries: Sequence[Entry]) -> list[Step]:
    unmatched = list(classroom.memberships.select_related("learner").order_by("pk"))
    matches: dict[int, Membership] = {}
    for likeness in _LIKENESSES:
        alike = defaultdict(list)
        for member in unmatched:
            if key := likeness(_as_listed(member)):
                alike[key].append(member)
        for index, entry in enumerate(entries):
            for member in [] if index in matches else alike[likeness(entry)]:
                if not entry.email or member.learner.email in {"", entry.email}:
                    matches[index] = member
                    alike[likeness(entry)].remove(member)
                    unmatched.remove(member)
                    break
    return [Step(entry, matches.get(index)) for index, entry in enumerate(entries)]


@transaction.atomic
def save(classroom: Classroom, entries: Sequence[Entry]) -> list[tuple[str, Membership]]:
    """Each entry's status and learner. An empty cell changes nothing, and nobody is removed."""
    enrolment.lock(classroom)
    steps = plan(classroom, entries)
    enrolment.ensure_room(classroom, sum(step.member is None for step in steps))
    lesson_changed(classroom)
    return [(step.status, _saved(classroom, step)) for step in steps]


def _saved(classroom: Classroom, step: Step) -> Membership:
    entry, member = step.entry, step.member
    if member is None:
        learner = create_learner(entry.name, entry.email, teacher_has_code=True)
        return classroom.memberships.create(
            learner=learner, level=entry.level, listed_name=entry.name
        )
    after = _updated(_as_listed(member), entry)
    if after.name != member.listed_name:
        member.learner.name = member.listed_name = after.name
    member.level, member.learner.email = after.level, after.email
    member.learner.save(update_fields=["name", "email"])
    member.save()
    return member


def _as_listed(member: Membership) -> Entry:
    level = None if member.level is None else member.target
    return Entry(member.listed_name or member.learner.name, member.learner.email, level)


def _updated(before: Entry, entry: Entry) -> Entry:
    level = before.level if entry.level is None else entry.level
    return replace(entry, email=entry.email or before.email, level=level)


def _words(name: str) -> tuple[str, ...]:
    return tuple(sorted(folded(name).split()))
