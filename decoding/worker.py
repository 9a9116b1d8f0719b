"""The thread on which all networks run.

torch gives each calling thread a team of its own, and two teams on the same cores slow each
other far more than taking turns does.
"""

import atexit
import threading
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

import torch

from cefr_models.errors import LevelchatError

Result = TypeVar("Result")
_STOP_SECONDS = 5


class Worker:
    def __init__(self) -> None:
        self._tasks: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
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

    def submit(self, task: Callable[[], Result]) -> Future[Result]:
        future = self.promise()
        self._tasks.put((task, future))
        return future

    def call(self, task: Callable[[], Result]) -> Result:
        if threading.current_thread() is self._thread:
            return task()
        return self.submit(task).result()

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closed = True
        self._tasks.put(None)
        self._thread.join(_STOP_SECONDS)
        self._break_promises()

    def _break_promises(self) -> None:
        for future in list(self._promised):
            with suppress(InvalidStateError):
                future.set_exception(LevelchatError("The bot has been stopped"))

    def _work(self) -> None:
        while (item := self._tasks.get()) and not self._closed:
            task, future = item
            with suppress(InvalidStateError), torch.inference_mode():
                try:
                    future.set_result(task())
                except Exception as error:
                    future.set_exception(error)
