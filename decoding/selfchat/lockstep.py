"""Runs a batch of dialogues so that what shares a step never depends on timing.

The other turns and the cache decide where a prompt is cut into runs. That changes the last
digits of attention, int8 rounding magnifies them, and in the end another token is drawn.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any, TypeVar, cast

from cefr_models.scorer import Scorer
from decoding.bot import Bot
from decoding.safety.guard import Guard
from decoding.selfchat.ruts import RUTS
from decoding.strategies.base import Kit
from decoding.worker import Worker

Result = TypeVar("Result")


class Lockstep:
    """Stands in for a worker. A request for candidates waits until every job has made one."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._lock = threading.Lock()
        self._job = threading.local()
        self._running = 0
        self._held: dict[int, Callable[[], Any]] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._worker, name)

    def submit(self, task: Callable[[], Any], *priority: Any) -> None:
        """Only the scheduler submits. Scoring and checks are `call`s, and depend on no others."""
        if not hasattr(self._job, "place"):
            self._worker.submit(task, *priority)
            return
        with self._lock:
            self._held[self._job.place] = task
            self._release()

    def run(self, jobs: Sequence[Callable[[], Result]]) -> list[Result]:
        self._running = len(jobs)
        with ThreadPoolExecutor(len(jobs)) as pool:
            try:
                futures = [pool.submit(self._run_job, n, job) for n, job in enumerate(jobs)]
                for finished in wait(futures, return_when=FIRST_EXCEPTION).done:
                    finished.result()
            except BaseException:
                # Or the other jobs would talk on to their end, even after Ctrl-C.
                self._worker.close()
                raise
        return [future.result() for future in futures]

    def _run_job(self, place: int, job: Callable[[], Result]) -> Result:
        self._job.place = place
        try:
            return job()
        finally:
            with self._lock:
                self._running -= 1
                self._release()

    def _release(self) -> None:
        if self._held and len(self._held) == self._running:
            tasks = [self._held.pop(place) for place in sorted(self._held)]
            # As one task, so that no step runs before all are in line.
            self._worker.submit(lambda: [task() for task in tasks])


class SelfChatBot(Bot):
    """Replies as any bot does, with two more filters on every strategy."""

    def __init__(
        self, kit: Kit, scorer: Scorer, guard: Guard | None, worker: Worker, strategy: str
    ) -> None:
        self._lockstep = Lockstep(worker)
        super().__init__(kit, scorer, guard, cast(Worker, self._lockstep), strategy)
        self._more_filters = RUTS

    def together(self, jobs: Sequence[Callable[[], Result]]) -> list[Result]:
        """Starts from empty caches, so that the results depend on these jobs alone."""
        self.drafter.forget_all()
        return self._lockstep.run(jobs)
