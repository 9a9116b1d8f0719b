"""The Celery app, and the sending of its three tasks."""

import time
from contextlib import suppress
from typing import Any
from uuid import uuid4

from celery import Celery, exceptions
from django.conf import settings
from django.db import close_old_connections

from cefr_models.errors import LevelchatError
from chatbot.workers.models import Worker

ANY_WORKER = "levelchat"
JOB_SECONDS = 300
_POLL_SECONDS = 2

# Celery's fix-up for Django is for forked processes, and these are threads.
app = Celery("levelchat", broker=settings.REDIS_URL, backend=settings.REDIS_URL, fixups=[])
app.conf.update(
    task_default_queue=ANY_WORKER,
    task_acks_late=True,
    task_publish_retry=False,
    result_expires=60,
    broker_connection_max_retries=None,
    broker_transport_options={"visibility_timeout": 2 * JOB_SECONDS},
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
)


class Unanswered(LevelchatError):
    pass


def ring(queue: str) -> None:
    """Says only that a turn may be waiting: the database says which, and to whom it goes."""
    app.send_task("answer", queue=queue, ignore_result=True)


def forget(queue: str, conversations: list[str]) -> None:
    app.send_task("forget", [conversations], queue=queue, ignore_result=True, argsrepr="...")


def call(job: str, arguments: dict[str, Any], key: str | None = None) -> Any:
    """Blocks. Jobs with one `key` go to one worker, and a dead worker's job goes to another."""
    key, deadline = key or uuid4().hex, time.monotonic() + JOB_SECONDS
    worker = sent = None
    while time.monotonic() < deadline:
        if worker not in (alive := _alive()) or not sent:
            worker = max(alive, key=lambda name: hash(f"{name} {key}"))
            options = {"queue": worker, "expires": JOB_SECONDS, "argsrepr": "..."}
            sent = app.send_task("job", [job, arguments], **options)
        with suppress(exceptions.TimeoutError, exceptions.TaskRevokedError):
            answer = sent.get(timeout=_POLL_SECONDS)
            sent.forget()
            if "error" in answer:
                raise LevelchatError(answer["error"])
            return answer["result"]
    raise Unanswered(f"No worker answered in {JOB_SECONDS} s")


def _alive() -> list[str]:
    try:
        names = Worker.objects.alive().names()
    finally:
        close_old_connections()
    if not names:
        raise LevelchatError("No worker is running: start one with the worker command")
    return names
