"""Prometheus metrics. They are read from the database, so any web process gives those of all."""

from collections.abc import Iterator
from datetime import timedelta

import numpy as np
from django.db.models import Avg, Count, F, Min, Q
from django.db.models.functions import Abs
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from cefr_models.levels import Level
from chatbot.conversations.models import Conversation, Message
from chatbot.workers.models import Worker

WINDOW = timedelta(minutes=5)
_QUANTILES = (0.5, 0.95, 0.99)


class Figures(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield from _queue()
        yield from _replies()


def _queue() -> Iterator[GaugeMetricFamily]:
    now = timezone.now()
    queue = Conversation.objects.queued().aggregate(
        all=Count("pk"), begun=Count("pk", filter=Q(tries__gt=0)), oldest=Min("queued_at")
    )
    states = {"waiting": queue["all"] - queue["begun"], "running": queue["begun"]}
    yield _by("state", "queued_turns", "Turns that are owed a reply", states)
    longest = (now - (queue["oldest"] or now)).total_seconds()
    yield _gauge("queue_oldest_seconds", "The longest wait so far of those", longest)
    failed = Conversation.objects.filter(turn_failed=True, active_at__gt=now - WINDOW)
    yield _gauge("failed_turns", "Turns of the last 5 minutes that show an error", failed.count())
    yield _gauge("workers", "Live worker processes", Worker.objects.alive().count())


def _replies() -> Iterator[GaugeMetricFamily]:
    since = timezone.now() - WINDOW
    recent = Message.objects.filter(role=Message.Role.BOT, created_at__gt=since)
    yield _gauge("replies", "Replies in the last 5 minutes", recent.count())
    for name, field, meaning in (
        ("reply_seconds", "waited", "From a message to its reply, for those"),
        ("generation_seconds", "seconds", "The model's share of that"),
    ):
        times = list(recent.exclude(**{field: None}).values_list(field, flat=True))
        quantiles = {str(q): float(np.quantile(times, q)) for q in _QUANTILES if times}
        yield _by("quantile", name, meaning, quantiles)
    errors = recent.filter(safety="").order_by().values_list("target_level")
    means = errors.annotate(mean=Avg(Abs(F("measured_level") - F("target_level"))))
    by_level = {Level(level).name: mean for level, mean in means}
    yield _by("level", "level_error", "Mean distance from the target, by the scorer", by_level)


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"levelchat_{name}", meaning, value)


def _by(label: str, name: str, meaning: str, values: dict[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"levelchat_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
