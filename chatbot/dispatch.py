"""The one way to the model for all but replies: a job's name and JSON in, and JSON out."""

import json
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from django.conf import settings

from cefr_models.errors import LevelchatError
from chatbot.jobs import Jobs

if TYPE_CHECKING:
    from decoding.bot import Bot

# How many run at once. A word card takes a moment, and must not wait behind jobs that write.
LANES = {"card": 4, "self_chat": 4, "other": 16}
_threads = {lane: ThreadPoolExecutor(size, f"{lane}-job") for lane, size in LANES.items()}
_jobs: Jobs | None = None


def lane_of(job: str) -> str:
    return job if job in LANES else "other"


def submit(job: str, **arguments: Any) -> Future[Any]:
    """`job` names a method of `Jobs`. Returns at once."""
    return _threads[lane_of(job)].submit(run, job, _plain(arguments))


def work_with(bot: "Bot") -> None:
    global _jobs
    _jobs = Jobs(bot)


def run(job: str, arguments: dict[str, Any]) -> Any:
    """Here if this process has the model, and otherwise on a worker."""
    if _jobs is not None:
        return _plain(getattr(_jobs, job)(**arguments))
    if not settings.REDIS_URL:
        raise LevelchatError("The model is not loaded")
    from chatbot.workers import broker

    return broker.call(job, arguments)


def _plain(value: Any) -> Any:
    return json.loads(json.dumps(value))
