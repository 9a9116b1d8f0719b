"""A worker process: one model, and Celery's thread pool feeding its one scheduler."""

import logging
import threading
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import uuid4

from celery import Task, signals
from django.conf import settings
from django.db.models.functions import Now

from cefr_models.errors import LevelchatError
from chatbot import dispatch
from chatbot.conversations.replier import Replier
from chatbot.logs import without_text
from chatbot.notifications import EVERYONE, notify
from chatbot.workers.broker import ANY_WORKER, JOB_SECONDS, app, ring
from chatbot.workers.chores import guarded, repeat
from chatbot.workers.models import SECONDS_BETWEEN_HEARTBEATS, Worker, silent_for

logger = logging.getLogger(__name__)

_SPARE_THREADS = 4
_SECONDS_BEFORE_RETRY = 0.5
# By then Celery has put its unfinished tasks back in its queue.
_GONE_FOR_GOOD = timedelta(seconds=3 * JOB_SECONDS)


def work() -> None:
    """Until the process is told to stop. It finishes the replies that it has begun."""
    name = f"worker-{uuid4().hex[:12]}"
    logger.info("This is %s.", name)
    replier = Replier.load(name, partial(ring, name))
    places = {lane: threading.Semaphore(size) for lane, size in dispatch.LANES.items()}

    @app.task(name="answer", ignore_result=True)
    def answer() -> None:
        replier.answer_next()

    @app.task(name="forget", ignore_result=True)
    def forget(conversations: list[str]) -> None:
        replier.forget(conversations)

    @app.task(name="job", bind=True, max_retries=None)
    def job(task: Task, kind: str, arguments: dict[str, Any]) -> dict[str, Any]:
        # Jobs wait while there are replies to give, so they must not take the replies' threads.
        lane = places[dispatch.lane_of(kind)]
        if not lane.acquire(blocking=False):
            raise task.retry(countdown=_SECONDS_BEFORE_RETRY, argsrepr="...")
        try:
            return _outcome(kind, arguments)
        finally:
            lane.release()

    def heartbeat() -> None:
        if not Worker.objects.filter(name=name).update(seen_at=Now()):
            Worker.objects.create(name=name)
            notify(EVERYONE)

    @signals.worker_ready.connect
    def begin(**event: Any) -> None:
        guarded(heartbeat)
        repeat(heartbeat, SECONDS_BETWEEN_HEARTBEATS)
        repeat(_clear_up_after_the_dead, _GONE_FOR_GOOD.total_seconds())
        replier.start()

    # With any receiver, Celery leaves the logging as Django set it.
    signals.setup_logging.connect(lambda **event: None, weak=False)
    app.Worker(
        pool_cls="threads",
        concurrency=settings.REPLY_THREADS + sum(dispatch.LANES.values()) + _SPARE_THREADS,
        queues=[name, ANY_WORKER],
        quiet=True,
        redirect_stdouts=False,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    ).start()


def _outcome(kind: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """Celery would log an exception's message, which may quote the learner."""
    try:
        return {"result": dispatch.run(kind, arguments)}
    except LevelchatError as error:
        return {"error": str(error)}
    except Exception as error:
        logger.error("The job %s failed: %s", kind, without_text(error))
        return {"error": "A worker failed, and its log says where"}


def _clear_up_after_the_dead() -> None:
    """Their queues may still hold learners' text."""
    for worker in Worker.objects.filter(silent_for(_GONE_FOR_GOOD)):
        with app.connection_for_write() as connection:
            connection.default_channel.queue_purge(worker.name)
        worker.delete()
