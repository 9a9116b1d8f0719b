"""The thread on which all networks run.

torch gives each calling thread a team of its own, and two teams on the same cores slow each
other far more than taking turns does.
"""

import atexit
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from itertools import count
from queue import PriorityQueue
from typing import Any, TypeVar

import torch

from cefr_models.errors import LevelchatError

Result = TypeVar("Result")
# Whether it is background work, and its place in line, come first and set the order.
_Task = tuple[bool, int, Callable[[], Any], Future[Any]]
_STOP_SECONDS = 5
# A reply is several tasks with short gaps between them, which background work must not fill.
_QUIET_SECONDS = 0.1
_POLL_SECONDS = 0.002


class Worker:
    """Background tasks run only when no others do. None is interrupted, so keep them short."""

    def __init__(self) -> None:
        self._tasks: PriorityQueue[_Task] = PriorityQueue()
        self._places = count()
        self._promised: set[Future[Any]] = set()
        self._closed = False
        # Not an executor's thread, which would hold up Ctrl-C until a download ends.
        self._thread = threading.Thread(target=self._work, name="levelchat-models", daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def promise(self) -> Future[Any]:
        """A future that fails if the worker is closed first, so that nobody waits for ever."""
        future: Future[Any] = Future()
        self._promised.add(future)
        future.add_done_callback(self._promised.discard)
        if self._closed:
            self._break_promises()
        return future

    def submit(self, task: Callable[[], Result], background: bool = False) -> Future[Result]:
        future = self.promise()
        self._tasks.put((background, next(self._places), task, future))
        return future

    def call(self, task: Callable[[], Result], background: bool = False) -> Result:
        if threading.current_thread() is self._thread:
            return task()
        return self.submit(task, background).result()

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closed = True
        self.submit(lambda: None)
        self._thread.join(_STOP_SECONDS)
        self._break_promises()

    def _break_promises(self) -> None:
        for future in list(self._promised):
            with suppress(InvalidStateError):
                future.set_exception(LevelchatError("The bot has been stopped"))

    def _work(self) -> None:
        quiet_from = 0.0
        while (item := self._tasks.get()) and not self._closed:
            background, _, task, future = item
            if background and time.monotonic() < quiet_from:
                self._tasks.put(item)
                time.sleep(_POLL_SECONDS)
                continue
            with suppress(InvalidStateError), torch.inference_mode():
                try:
                    future.set_result(task())
                except Exception as error:
                    future.set_exception(error)
            if not background:
                quiet_from = time.monotonic() + _QUIET_SECONDS
