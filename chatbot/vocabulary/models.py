from django.conf import settings
from django.db import models
from django.utils import timezone

from chatbot.conversations.levels import LEVEL_CHOICES
from chatbot.conversations.models import Conversation

MAX_SAVED_WORDS = 5000


class SavedWordQuerySet(models.QuerySet["SavedWord"]):
    def due(self) -> "SavedWordQuerySet":
        return self.filter(due_at__lte=timezone.now()).order_by("due_at", "id")


class SavedWord(models.Model):
    """It has its own copy of the sentence, and so outlives its chat."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="saved_words")
    conversation = models.ForeignKey(
        Conversation, models.SET_NULL, null=True, related_name="saved_words"
    )
    # As the sentence has it, and as a dictionary would.
    word = models.TextField()
    headword = models.TextField()
    sentence = models.TextField()
    level = models.PositiveSmallIntegerField(choices=LEVEL_CHOICES)
    pronunciation = models.TextField(blank=True)
    definition = models.TextField(blank=True)
    explanation = models.TextField(blank=True)
    # Whether it has passed a safety check, as part of a reply or with its definition.
    bot_may_use = models.BooleanField(default=False)
    # An `fsrs.Card`, or nothing before the first review.
    memory = models.JSONField(default=dict, blank=True)
    due_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    objects = SavedWordQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "headword", "definition"], name="a_sense_is_saved_once"
            )
        ]

    def __str__(self) -> str:
        return f"saved word {self.pk}"

    @property
    def meaning(self) -> str:
        return self.explanation or self.definition
