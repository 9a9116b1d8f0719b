from datetime import timedelta
from functools import cached_property
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from chatbot.accounts.codes import random_letters
from chatbot.accounts.names import MAX_NAME_CHARACTERS
from decoding.studies.dialogues import Dialogue
from decoding.studies.ratings import HUMAN, MODEL, Rating
from decoding.studies.sheets import CODE_LENGTH

SOURCES = {HUMAN: _("Human ratings"), MODEL: _("Model-labelled ratings")}
# A trial that has not moved for this long was lost in a restart.
TRIAL_PATIENCE = timedelta(minutes=5)


def new_code() -> str:
    return random_letters(CODE_LENGTH)


class Study(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="studies")
    name = models.CharField(max_length=MAX_NAME_CHARACTERS)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("studies:study", args=[self.pk])


class Item(models.Model):
    """A dialogue of a study. Items' ids keep the order of the file."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="items")
    line = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"item {self.pk}"

    @cached_property
    def dialogue(self) -> Dialogue:
        return Dialogue.model_validate_json(self.line)


class Rater(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    study = models.ForeignKey(Study, models.CASCADE, related_name="raters")
    name = models.CharField(max_length=MAX_NAME_CHARACTERS)
    source = models.CharField(max_length=20, choices=list(SOURCES.items()), default=HUMAN)
    link_salt = models.CharField(max_length=CODE_LENGTH, default=new_code)

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        """It needs the secret key, so the database alone holds no link."""
        return salted_hmac("rater", f"{self.pk} {self.link_salt}", algorithm="sha256").hexdigest()[
            :32
        ]


class Assignment(models.Model):
    """A rater knows it by its place and its code, and neither says anything of the item."""

    rater = models.ForeignKey(Rater, models.CASCADE, related_name="assignments")
    item = models.ForeignKey(Item, models.CASCADE, related_name="assignments")
    place = models.PositiveIntegerField()
    code = models.CharField(max_length=CODE_LENGTH, default=new_code)
    level = models.FloatField(null=True, blank=True)
    marks = models.JSONField(default=dict, blank=True)
    finished = models.BooleanField(default=False)

    class Meta:
        ordering = ["place"]
        constraints = [
            models.UniqueConstraint(fields=["rater", "item"], name="one_rating_an_item"),
            models.UniqueConstraint(fields=["rater", "place"], name="one_item_a_place"),
        ]

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("studies:rate", args=[self.rater_id, self.place])

    @property
    def rating(self) -> Rating:
        return Rating(self.level, {int(number): said for number, said in self.marks.items()})

    def keep(self, rating: Rating) -> None:
        self.level = rating.level
        self.marks = {str(number): said for number, said in rating.marks.items()}
        marked = all(number in rating.marks for number in self.item.dialogue.numbers)
        self.finished = marked and rating.level is not None
        self.save(update_fields=["level", "marks", "finished"])


class Trial(models.Model):
    """A teacher's latest question to the lab. With no strategies, it asks for the text's level."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    owner = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="trial")
    text = models.TextField()
    level = models.CharField(max_length=2, blank=True)
    strategies = models.JSONField(default=list)
    results = models.JSONField(default=list)
    moved_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"trial {self.pk}"

    @property
    def is_done(self) -> bool:
        return len(self.results) >= max(len(self.strategies), 1)

    @property
    def is_running(self) -> bool:
        return not self.is_done and timezone.now() - self.moved_at < TRIAL_PATIENCE
