from datetime import timedelta

from django.db import models
from django.db.models.functions import Now

MAX_NAME_CHARACTERS = 64
SECONDS_BETWEEN_HEARTBEATS = 1
LONGEST_SILENCE = timedelta(seconds=8)


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.exclude(silent_for(LONGEST_SILENCE))

    def names(self) -> list[str]:
        return list(self.values_list("name", flat=True))


class Worker(models.Model):
    """A `worker` process whose model is loaded. On one machine there are none."""

    # Also the name of its own queue.
    name = models.CharField(max_length=MAX_NAME_CHARACTERS, primary_key=True)
    seen_at = models.DateTimeField(db_default=Now())

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


def silent_for(time: timedelta) -> models.Q:
    """By the database's clock, since the machines' own may differ."""
    return models.Q(seen_at__lt=Now() - time)
