"""The teacher's pages for a small class and for a huge one, in a database of their own."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from django.db import connection, reset_queries
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from cefr_models.errors import LevelchatError
from chatbot.benchmark.made_up_class import make_class
from chatbot.classes.board import Board
from chatbot.classes.models import Classroom
from chatbot.conversations.models import Conversation, Message

SIZES = (40, 400)
CHATS_EACH = 25
RUNS = 5


def time_class_pages() -> Iterator[dict[str, Any]]:
    with _scratch_database():
        for size in SIZES:
            yield from time_pages(make_class(size, CHATS_EACH))


def time_pages(classroom: Classroom) -> Iterator[dict[str, Any]]:
    chats = Conversation.objects.read_in(classroom)
    # As in a lesson, however long the class took to make.
    chats.filter(activity=classroom.activities.first()).update(active_at=timezone.now())
    member, activity = classroom.memberships.all()[0], classroom.activities.all()[0]
    size = {
        "learners": classroom.memberships.count(),
        "messages": Message.objects.filter(conversation__in=chats).count(),
    }
    client, board = Client(headers={"host": "localhost"}), Board()
    client.force_login(classroom.teacher)
    board.changes(classroom)

    def fetch(path: str) -> None:
        if (status := client.get(path).status_code) != 200:
            raise LevelchatError(f"{path} answered with status {status}")

    def live_update() -> None:
        member.conversations.update(learner_words=F("learner_words") + 1)
        board.changes(classroom, {member.pk})

    works: dict[str, Callable[[], None]] = {
        "class page": partial(fetch, classroom.get_absolute_url()),
        "live update": live_update,
        "learner page": partial(fetch, member.get_absolute_url()),
        "activity page": partial(fetch, activity.get_absolute_url()),
    }
    for name, work in works.items():
        yield {"work": name, **size, **_cost(work, RUNS)}
    for kind in ("csv", "xlsx"):
        path = reverse("classes:export", args=[classroom.pk, "messages", kind])
        yield {"work": f"transcripts as {kind}", **size, **_cost(partial(fetch, path), runs=1)}


def _cost(work: Callable[[], None], runs: int) -> dict[str, float]:
    times = []
    for _ in range(runs):
        reset_queries()
        with CaptureQueriesContext(connection) as queries:
            started = time.perf_counter()
            work()
            times.append(time.perf_counter() - started)
    return {"queries": len(queries), "seconds": round(median(times), 3)}


@contextmanager
def _scratch_database() -> Iterator[None]:
    with TemporaryDirectory() as folder:
        if connection.vendor == "sqlite":
            # On disk like the real one, where Django would put it in memory.
            connection.settings_dict["TEST"]["NAME"] = str(Path(folder) / "bench.sqlite3")
        real_name = connection.settings_dict["NAME"]
        connection.creation.create_test_db(verbosity=0, autoclobber=True)
        try:
            yield
        finally:
            connection.creation.destroy_test_db(real_name, verbosity=0)
