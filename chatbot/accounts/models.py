from datetime import datetime, timedelta
from uuid import uuid4

from django.contrib.auth.models import AbstractUser, AnonymousUser
from django.db import models
from django.urls import reverse
from django.utils import timezone

from chatbot.accounts import codes
from chatbot.accounts.names import MAX_NAME_CHARACTERS

INVITATION_LIFE = timedelta(days=7)


class User(AbstractUser):
    """A teacher has a password, a learner a sign-in code, and a guest only a session."""

    # A guest is a real row, so that signing up can keep everything that the guest owns.
    is_guest = models.BooleanField(default=False)
    is_teacher = models.BooleanField(default=False)
    name = models.CharField(max_length=MAX_NAME_CHARACTERS, blank=True)
    code_stem = models.CharField(max_length=codes.STEM_LETTERS, unique=True, null=True, blank=True)
    # The code also opens private chats, so a teacher does not see it just because a learner joins.
    teacher_has_code = models.BooleanField(default=False)
    wants_corrections = models.BooleanField(default=True)
    # For the rate limit: the requests in one minute, counted from 1970.
    requests = models.PositiveIntegerField(default=0)
    requests_minute = models.PositiveIntegerField(default=0)

    @property
    def sign_in_code(self) -> str:
        return codes.grouped(codes.completed(self.code_stem)) if self.code_stem else ""


Visitor = User | AnonymousUser


class Invitation(models.Model):
    """A link that makes one teacher. The first teacher's comes from nobody, and never expires."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    sender = models.ForeignKey(
        User, null=True, blank=True, on_delete=models.CASCADE, related_name="invitations"
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        # Without the id, which is the secret.
        return f"invitation from {self.sender_id}"

    def get_absolute_url(self) -> str:
        return reverse("accounts:invitation", args=[self.pk])

    @property
    def expires_at(self) -> datetime:
        return self.created_at + INVITATION_LIFE


class School(models.Model):
    """What teachers decide for the whole installation. There is at most one row."""

    guests_allowed = models.BooleanField(default=True)

    def __str__(self) -> str:
        return "school"

    @classmethod
    def current(cls) -> "School":
        return cls.objects.first() or cls(pk=1)


class FailureCount(models.Model):
    """The wrong codes or passwords that have come from one address or one browser."""

    source = models.CharField(max_length=64, primary_key=True)
    count = models.IntegerField(default=0)
    since = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"{self.count} failures since {self.since}"
