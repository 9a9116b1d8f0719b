from datetime import timedelta
from uuid import uuid4

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cefr_models.levels import Level
from chatbot.accounts.names import MAX_NAME_CHARACTERS
from chatbot.classes.models import Activity, Classroom, Membership
from chatbot.conversations.levels import LEVEL_CHOICES, nearest_code
from chatbot.conversations.topics import FIND_MY_LEVEL, FREE_TALK, TOPICS, Topic
from chatbot.workers import models as workers
from decoding import turns as bot

MAX_CLIENT_ID_CHARACTERS = 64
LONGEST_WAIT_FOR_A_CHECK = timedelta(minutes=10)

SAFETY_CATEGORIES = {
    "self-harm": _("Distress or self-harm"),
    "abuse": _("Abuse"),
    "sexual": _("Sexual content"),
    "hate": _("Hate or harassment"),
    "violence": _("Violence or weapons"),
    "drugs": _("Drugs"),
}


def share_of_talk(learner_words: int, bot_words: int) -> int | None:
    """The learner's percentage of the words."""
    total = learner_words + bot_words
    return round(100 * learner_words / total) if total else None


class ConversationQuerySet(models.QuerySet["Conversation"]):
    def owned_by(self, user: AbstractBaseUser | AnonymousUser) -> "ConversationQuerySet":
        return self.filter(owner=user.pk).with_class() if user.is_authenticated else self.none()

    def read_in(self, classroom: Classroom) -> "ConversationQuerySet":
        """All that the class's teacher may read."""
        return self.filter(membership__classroom=classroom)

    def with_class(self) -> "ConversationQuerySet":
        return self.select_related("membership__classroom", "activity")

    def awaiting_check(self) -> "ConversationQuerySet":
        """Class chats whose last message may yet raise an alert, and so cannot be deleted."""
        recently = timezone.now() - LONGEST_WAIT_FOR_A_CHECK
        return self.filter(membership__isnull=False, turn__gt=0, queued_at__gt=recently)

    def queued(self) -> "ConversationQuerySet":
        """The queue: the conversations that the bot owes a reply, longest wait first."""
        return self.filter(queued_at__isnull=False).order_by("queued_at")


class Conversation(models.Model):
    class Placement(models.TextChoices):
        ASKING = "asking"
        DONE = "done"

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="conversations"
    )
    # Set when the chat begins, or never: chats from before joining stay private.
    membership = models.ForeignKey(
        Membership, null=True, blank=True, on_delete=models.SET_NULL, related_name="conversations"
    )
    # With no membership, this is a teacher's trial of the activity.
    activity = models.ForeignKey(
        Activity, null=True, blank=True, on_delete=models.SET_NULL, related_name="conversations"
    )
    # The owner's choice, and the teacher's target when it was made: see `current_level`.
    level = models.PositiveSmallIntegerField(choices=LEVEL_CHOICES)
    target_at_choice = models.PositiveSmallIntegerField(null=True, blank=True)
    topic = models.CharField(max_length=200, blank=True)
    # The activity's title, in case the chat outlives it.
    title = models.CharField(max_length=200, blank=True)
    # "Find my level" begins with fixed questions, and then goes on like any other chat.
    placement = models.CharField(max_length=6, choices=Placement.choices, blank=True)
    # Due words of the word book. They never change, so the bot's reading of the chat stays valid.
    review_words = models.JSONField(default=list, blank=True)
    # Turn 0 is the bot's opening; each later one is a learner's message and its reply.
    turn = models.PositiveIntegerField(default=0)
    queued_at = models.DateTimeField(null=True, blank=True, db_index=True)
    turn_failed = models.BooleanField(default=False)
    # The last worker to begin a reply here, and how often this turn's has been begun.
    worker = models.CharField(max_length=workers.MAX_NAME_CHARACTERS, blank=True)
    tries = models.PositiveSmallIntegerField(default=0)
    # Running totals, so that a class's page need not read its messages.
    learner_words = models.PositiveIntegerField(default=0)
    bot_words = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now)

    objects = ConversationQuerySet.as_manager()

    class Meta:
        ordering = ["-active_at"]
        indexes = [
            models.Index(
                fields=["active_at"], condition=models.Q(turn_failed=True), name="failed_turns"
            )
        ]

    def __str__(self) -> str:
        return str(self.pk)

    def get_absolute_url(self) -> str:
        return reverse("conversations:chat", args=[self.pk])

    @property
    def classroom(self) -> Classroom | None:
        source = self.membership or self.activity
        return source.classroom if source else None

    @property
    def target(self) -> Level | None:
        """The most specific level that a teacher has set."""
        for source in (self.activity, self.membership, self.classroom):
            if source and source.level is not None:
                return Level(source.level)
        return None

    @property
    def level_is_fixed(self) -> bool:
        return self.membership is not None and self.membership.level_is_fixed

    @property
    def current_level(self) -> Level:
        """Where learners may choose, their choice holds until the teacher's target changes."""
        target = self.target
        if target is None or (target == self.target_at_choice and not self.level_is_fixed):
            return Level(self.level)
        return target

    @property
    def level_code(self) -> str:
        return self.current_level.name

    @property
    def is_placing(self) -> bool:
        return self.placement == self.Placement.ASKING

    @property
    def topic_guide(self) -> Topic:
        if self.placement:
            return FIND_MY_LEVEL
        if self.activity:
            return Topic(self.activity.picture, self.activity.title)
        if self.title:
            return Topic(FREE_TALK.picture, self.title)
        return TOPICS.get(self.topic) or Topic(FREE_TALK.picture, self.topic)

    @property
    def share(self) -> int | None:
        return share_of_talk(self.learner_words, self.bot_words)


class MessageQuerySet(models.QuerySet["Message"]):
    def answered(self) -> "MessageQuerySet":
        """The learners' messages that have a reply, and so have had their safety check."""
        return self.filter(models.Exists(self._replies()), role=Message.Role.LEARNER)

    def unflagged(self) -> "MessageQuerySet":
        """Without the exchanges that ended in a safety reply."""
        return self.exclude(models.Exists(self._replies().exclude(safety="")))

    def _replies(self) -> "MessageQuerySet":
        same_turn = {name: models.OuterRef(name) for name in ("conversation", "turn")}
        return Message.objects.filter(role=Message.Role.BOT, **same_turn)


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
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    # On a learner's message: made by the page, so that a resend is recognised.
    client_id = models.CharField(max_length=MAX_CLIENT_ID_CHARACTERS, blank=True)

    # On a reply.
    target_level = models.PositiveSmallIntegerField(choices=LEVEL_CHOICES, null=True, blank=True)
    measured_level = models.FloatField(null=True, blank=True)
    seconds = models.FloatField(null=True, blank=True)
    # The seconds in the queue as well.
    waited = models.FloatField(null=True, blank=True)
    safety = models.CharField(max_length=32, blank=True)
    new_words = models.JSONField(default=list, blank=True)
    reported = models.BooleanField(default=False)
    report_seen = models.BooleanField(default=False)

    objects = MessageQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(
                fields=["conversation"], condition=models.Q(reported=True), name="reported_replies"
            )
        ]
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

    @property
    def for_the_bot(self) -> bot.Message:
        return bot.Message("user" if self.role == self.Role.LEARNER else "assistant", self.text)

    @property
    def measured_code(self) -> str:
        return nearest_code(self.measured_level)

    @property
    def safety_name(self) -> str:
        return str(SAFETY_CATEGORIES.get(self.safety, self.safety))


class Alert(models.Model):
    """A message that got a safety reply, kept for a teacher even if the chat is deleted.

    Only a class chat has a teacher, so nothing of any other is kept here.
    """

    classroom = models.ForeignKey(
        Classroom, null=True, on_delete=models.CASCADE, related_name="alerts"
    )
    # Null once the learner has left the class. The alert then lasts until it has been seen.
    learner = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="alerts"
    )
    learner_name = models.CharField(max_length=MAX_NAME_CHARACTERS, blank=True)
    conversation = models.ForeignKey(
        Conversation, null=True, on_delete=models.SET_NULL, related_name="alerts"
    )
    category = models.CharField(max_length=32)
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    seen = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.category} alert {self.pk}"

    @property
    def category_name(self) -> str:
        return str(SAFETY_CATEGORIES.get(self.category, self.category))

    @property
    def name(self) -> str:
        return self.learner.name if self.learner else self.learner_name
