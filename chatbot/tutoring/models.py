from dataclasses import fields
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cefr_models.mistakes.edits import Correction, Edit
from chatbot.classes.models import Membership
from chatbot.conversations.levels import estimated_codes
from chatbot.conversations.models import Message

if TYPE_CHECKING:
    from cefr_models.placement import Estimate

# The keys are those of `cefr_models.mistakes.edits.REASONS`.
MISTAKE_NAMES = {
    "spelling": _("Spelling"),
    "irregular": _("Irregular forms"),
    "agreement": _("Agreement"),
    "tense": _("Tense"),
    "verb-form": _("Verb forms"),
    "plural": _("Plurals"),
    "article": _("Articles"),
    "preposition": _("Prepositions"),
    "pronoun": _("Pronouns"),
    "word-form": _("Word forms"),
    "word-order": _("Word order"),
    "missing-word": _("Missing words"),
    "extra-word": _("Extra words"),
    "confusable": _("Words that are easy to mix up"),
    "capital": _("Capital letters"),
    "punctuation": _("Punctuation"),
}
_CONTEXT_WORDS = 4


class OwedCorrection(models.Model):
    """The queue of messages to check. It outlives the process, as the replies' does."""

    message = models.OneToOneField(Message, models.CASCADE, primary_key=True)

    def __str__(self) -> str:
        return f"correction owed to message {self.pk}"


class Mistake(models.Model):
    """An `Edit` of a learner's message. `start` and `end` count code points."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="mistakes")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    replacement = models.TextField(blank=True)
    kind = models.CharField(max_length=32, choices=MISTAKE_NAMES)
    reason = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.kind} in message {self.message_id}"

    @property
    def edit(self) -> Edit:
        return Edit(self.start, self.end, self.replacement, self.kind, self.reason)

    @property
    def wrong(self) -> str:
        return self.message.text[self.start : self.end]

    @property
    def before(self) -> str:
        """Like `after`, with the other mistakes put right, so that none passes for correct."""
        earlier = [other.edit for other in self.message.mistakes.all() if other.pk < self.pk]
        kept = Correction.of(self.message.text[: self.start], earlier).corrected.split(" ")
        return "… " * (len(kept) > _CONTEXT_WORDS + 1) + " ".join(kept[-_CONTEXT_WORDS - 1 :])

    @property
    def after(self) -> str:
        later = [other.edit for other in self.message.mistakes.all() if other.pk > self.pk]
        kept = Correction.of(self.message.text, later).corrected[self.end :].split(" ")
        return " ".join(kept[: _CONTEXT_WORDS + 1]) + " …" * (len(kept) > _CONTEXT_WORDS + 1)


class HelpUse(models.Model):
    """A reply that the learner needed help with. Each kind counts once, however often they tap."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="help_uses")
    kind = models.CharField(max_length=16)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["message", "kind"], name="help_counts_once_a_reply")
        ]

    def __str__(self) -> str:
        return f"{self.kind} for message {self.message_id}"


class PendingHelp(models.Model):
    """A request that has no answer yet, on whichever socket of whichever process."""

    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    since = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"help pending since {self.since}"


class StoredEstimate(models.Model):
    level = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()
    words = models.PositiveIntegerField()
    struggle = models.FloatField()
    # The id of the last message that it has read.
    read_up_to = models.BigIntegerField()

    class Meta:
        abstract = True

    @property
    def estimate(self) -> "Estimate":
        # Here, because its dictionaries would slow down every command's start.
        from cefr_models.placement import Estimate

        return Estimate(**{field.name: getattr(self, field.name) for field in fields(Estimate)})

    @property
    def codes(self) -> list[str]:
        return estimated_codes(self.estimate)


class OwnEstimate(StoredEstimate):
    """From all of a learner's chats, as it stood at the end of a day. Only they see it."""

    learner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="estimates")
    day = models.DateField()

    class Meta:
        ordering = ["day"]
        constraints = [
            models.UniqueConstraint(fields=["learner", "day"], name="one_estimate_a_day")
        ]

    def __str__(self) -> str:
        return f"estimate of {self.learner_id} on {self.day}"


class ClassEstimate(StoredEstimate):
    """From class chats alone, for the teacher."""

    member = models.OneToOneField(
        Membership, models.CASCADE, primary_key=True, related_name="estimate"
    )

    def __str__(self) -> str:
        return f"class estimate of {self.pk}"
