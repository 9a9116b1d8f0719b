"""The one way to the model for all but replies: a job's name and JSON in, and JSON out."""

import json
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from cefr_models.errors import LevelchatError
from chatbot.jobs import Jobs

if TYPE_CHECKING:
    from decoding.bot import Bot

# A word card takes a moment, and must not stand in line behind jobs that write.
_QUICK_JOBS = {"card"}
_quick = ThreadPoolExecutor(4, "quick-job")
_slow = ThreadPoolExecutor(16, "slow-job")
_jobs: Jobs | None = None


def submit(job: str, **arguments: Any) -> Future[Any]:
    """`job` names a method of `Jobs`. Returns at once."""
    threads = _quick if job in _QUICK_JOBS else _slow
    return threads.submit(_run, job, _plain(arguments))


def work_with(bot: "Bot") -> None:
    global _jobs
    _jobs = Jobs(bot)


def _run(job: str, arguments: dict[str, Any]) -> Any:
    if _jobs is None:
        raise LevelchatError("The model is not loaded")
    return _plain(getattr(_jobs, job)(**arguments))


def _plain(value: Any) -> Any:
    return json.loads(json.dumps(value))
