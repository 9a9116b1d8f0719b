from datetime import date
from uuid import uuid4
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cefr_models.levels import Level
from chatbot.accounts import codes
from chatbot.accounts.models import User, Visitor
from chatbot.accounts.names import MAX_NAME_CHARACTERS, folded
from chatbot.conversations.levels import LEVEL_CHOICES, nearest_code
from chatbot.conversations.topics import FREE_TALK, TOPICS

MAX_LEARNERS = 1000
CLASS_CODE_LETTERS = 8

# The keys are those of `decoding.lesson.GRAMMAR_FOCUSES`.
GRAMMAR_NAMES = {
    "present-simple": _("Present simple"),
    "present-continuous": _("Present continuous"),
    "past-simple": _("Past simple"),
    "future": _("Future: will, going to"),
    "comparatives": _("Comparatives"),
    "present-perfect": _("Present perfect"),
    "advice": _("Advice: should"),
    "conditionals": _("Conditionals"),
}


def new_class_code() -> str:
    return codes.random_letters(CLASS_CODE_LETTERS)


class Classroom(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    teacher = models.ForeignKey(User, on_delete=models.PROTECT, related_name="classrooms")
    name = models.CharField(max_length=MAX_NAME_CHARACTERS)
    code = models.CharField(max_length=CLASS_CODE_LETTERS, unique=True, default=new_class_code)
    is_open = models.BooleanField(default=True)
    level = models.PositiveSmallIntegerField(choices=LEVEL_CHOICES, default=Level.A2.value)
    learners_choose_level = models.BooleanField(default=False)
    gives_corrections = models.BooleanField(default=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    help_message = models.TextField(max_length=500, blank=True)
    # A strategy's name by level, as in {"A1": "vocab"}. Other levels take the default.
    strategies = models.JSONField(default=dict, blank=True)
    # Why the model turned one of them down, if it did.
    strategy_problem = models.TextField(blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("classes:class", args=[self.pk])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)

    @property
    def grouped_code(self) -> str:
        return codes.grouped(self.code)


class Membership(models.Model):
    """A learner is in one class at a time, so each chat has one teacher and one target."""

    learner = models.OneToOneField(User, primary_key=True, on_delete=models.CASCADE)
    classroom = models.ForeignKey(Classroom, on_delete=models.CASCADE, related_name="memberships")
    level = models.PositiveSmallIntegerField(choices=LEVEL_CHOICES, null=True, blank=True)
    # As the class list had it, so that the list still matches after a teacher changes the name.
    listed_name = models.CharField(max_length=MAX_NAME_CHARACTERS, blank=True)

    def __str__(self) -> str:
        return f"learner {self.pk} of {self.classroom_id}"

    def get_absolute_url(self) -> str:
        return reverse("classes:learner", args=[self.classroom_id, self.pk])

    @property
    def target(self) -> Level:
        return Level(self.classroom.level if self.level is None else self.level)

    @property
    def level_is_fixed(self) -> bool:
        return not self.classroom.learners_choose_level


class Activity(models.Model):
    classroom = models.ForeignKey(Classroom, on_delete=models.CASCADE, related_name="activities")
    title = models.CharField(max_length=80)
    topic = models.CharField(max_length=100, blank=True)
    scene = models.TextField(max_length=300, blank=True)
    level = models.PositiveSmallIntegerField(choices=LEVEL_CHOICES, null=True, blank=True)
    target_words = models.JSONField(default=list, blank=True)
    grammar = models.CharField(max_length=32, choices=GRAMMAR_NAMES, blank=True)
    turns = models.PositiveSmallIntegerField(default=8)
    # Due at the end of this day, in the class's time zone.
    due_on = models.DateField(null=True, blank=True)
    is_open = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("classes:activity", args=[self.classroom_id, self.pk])

    @property
    def picture(self) -> str:
        return "🎭" if self.scene else TOPICS.get(self.topic, FREE_TALK).picture

    @property
    def level_code(self) -> str:
        return nearest_code(self.level)

    @property
    def is_overdue(self) -> bool:
        return self.due_on is not None and self.classroom.today > self.due_on


def membership_of(visitor: Visitor) -> Membership | None:
    return getattr(visitor, "membership", None)


def zone_of(visitor: Visitor) -> ZoneInfo:
    member = membership_of(visitor)
    return member.classroom.zone if member else ZoneInfo("UTC")


def members_by_name(classroom: Classroom) -> list[Membership]:
    members = classroom.memberships.select_related("learner")
    return sorted(members, key=lambda member: (folded(member.learner.name), member.pk))
