from uuid import uuid4

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.urls import reverse
from django.utils import timezone

from cefr_models.levels import Level
from chatbot.conversations.levels import LEVEL_CHOICES
from chatbot.conversations.topics import FREE_TALK, TOPICS, Topic

MAX_CLIENT_ID_CHARACTERS = 64


class ConversationQuerySet(models.QuerySet["Conversation"]):
    def owned_by(self, user: AbstractBaseUser | AnonymousUser) -> "ConversationQuerySet":
        return self.filter(owner=user.pk) if user.is_authenticated else self.none()

    def queued(self) -> "ConversationQuerySet":
        """The queue: the conversations that the bot owes a reply, longest wait first."""
        return self.filter(queued_at__isnull=False).order_by("queued_at")


class Conversation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="conversations"
    )
    level = models.PositiveSmallIntegerField(choices=LEVEL_CHOICES)
    topic = models.CharField(max_length=200, blank=True)
    # Turn 0 is the bot's opening; each later one is a learner's message and its reply.
    turn = models.PositiveIntegerField(default=0)
    queued_at = models.DateTimeField(null=True, blank=True, db_index=True)
    turn_failed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now)

    objects = ConversationQuerySet.as_manager()

    class Meta:
        ordering = ["-active_at"]

    def __str__(self) -> str:
        return str(self.pk)

    def get_absolute_url(self) -> str:
        return reverse("conversations:chat", args=[self.pk])

    @property
    def level_code(self) -> str:
        return Level(self.level).name

    @property
    def topic_guide(self) -> Topic:
        return TOPICS.get(self.topic) or Topic(FREE_TALK.picture, self.topic)


class Message(models.Model):
    class Role(models.TextChoices):
        LEARNER = "user"
        BOT = "assistant"

    conversation = models.ForeignKey(
        Conversation, on_delete=models.CASCADE, related_name="messages"
    )
    turn = models.PositiveIntegerField()
    role = models.CharField(max_length=9, choices=Role.choices)
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    # On a learner's message: made by the page, so that a resend is recognised.
    client_id = models.CharField(max_length=MAX_CLIENT_ID_CHARACTERS, blank=True)

    # On a reply.
    target_level = models.PositiveSmallIntegerField(choices=LEVEL_CHOICES, null=True, blank=True)
    measured_level = models.FloatField(null=True, blank=True)
    seconds = models.FloatField(null=True, blank=True)
    safety = models.CharField(max_length=32, blank=True)
    new_words = models.JSONField(default=list, blank=True)
    reported = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["conversation", "turn", "role"], name="one_message_and_one_reply_a_turn"
            ),
            models.UniqueConstraint(
                fields=["conversation", "client_id"],
                condition=~models.Q(client_id=""),
                name="a_resent_message_is_stored_once",
            ),
        ]

    def __str__(self) -> str:
        # Without the text, which must never reach a log.
        return f"{self.role} in turn {self.turn} of {self.conversation_id}"


class Alert(models.Model):
    """A message that got a safety reply, kept for a teacher even if the chat is deleted.

    A guest has no teacher, so nothing of theirs is kept here.
    """

    learner = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="alerts"
    )
    conversation = models.ForeignKey(
        Conversation, null=True, on_delete=models.SET_NULL, related_name="alerts"
    )
    category = models.CharField(max_length=32)
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.category} alert {self.pk}"
