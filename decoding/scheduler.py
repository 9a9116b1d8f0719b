"""The one scheduler: every turn that is running shares each step of the network."""

from collections import deque
from concurrent.futures import Future

from cefr_models.errors import LevelchatError
from decoding.networks.base import Network
from decoding.sampler import Draft, Request, Sampler
from decoding.worker import Worker

MAX_RUNNING = 8
MAX_WAITING = 256
_BUSY_FROM = 3
_PROMPT_TOKENS_ALONE = 256
# A long prompt is read in small runs while others are writing, so that they don't stall.
_PROMPT_TOKENS_BESIDE_OTHERS = 64
# A reply that arrives has to wait for the end of the step.
_PROMPT_TOKENS_IN_BACKGROUND = 16


class Overloaded(LevelchatError):
    pass


class Scheduler:
    """Thread-safe: all its state is touched on the worker's thread alone."""

    def __init__(self, network: Network, worker: Worker) -> None:
        self._network = network
        self._worker = worker
        self._lanes = {kind: _Lane(network, worker, background=kind) for kind in (False, True)}

    def sample(self, request: Request) -> list[Draft]:
        drafts: Future[list[Draft]] = self._worker.promise()
        lane = self._lanes[request.background]
        self._worker.submit(lambda: lane.enqueue(request, drafts), request.background)
        return drafts.result()

    def forget(self, conversation: str) -> None:
        self._worker.submit(lambda: self._network.forget(conversation))


class _Lane:
    """Requests of one priority. While it has any, its next step is in the worker's queue."""

    def __init__(self, network: Network, worker: Worker, background: bool) -> None:
        self._network = network
        self._worker = worker
        self._background = background
        self._waiting: deque[tuple[Request, Future[list[Draft]]]] = deque()
        self._running: dict[Sampler, Future[list[Draft]]] = {}

    def enqueue(self, request: Request, drafts: Future[list[Draft]]) -> None:
        if len(self._waiting) >= MAX_WAITING:
            drafts.set_exception(Overloaded(f"{MAX_WAITING} turns are already waiting"))
            return
        if not self._waiting and not self._running:
            self._worker.submit(self._run, self._background)
        self._waiting.append((request, drafts))

    def _run(self) -> None:
        """One step, after which other work on the thread, such as scoring, gets its turn."""
        self._admit()
        try:
            self._step()
        except Exception as error:
            for sampler in list(self._running):
                self._running.pop(sampler).set_exception(error)
        if self._waiting or self._running:
            self._worker.submit(self._run, self._background)

    def _admit(self) -> None:
        while self._waiting and len(self._running) < MAX_RUNNING:
            request, drafts = self._waiting.popleft()
            try:
                self._running[Sampler(request, self._network)] = drafts
            except Exception as error:
                drafts.set_exception(error)
        if len(self._running) >= _BUSY_FROM:
            for sampler in self._running:
                sampler.economise()

    def _step(self) -> None:
        samplers = list(self._running)
        if not samplers:
            return
        readers = sum(sampler.reading for sampler in samplers)
        budget = _PROMPT_TOKENS_ALONE if readers == len(samplers) else _PROMPT_TOKENS_BESIDE_OTHERS
        if self._background:
            budget = _PROMPT_TOKENS_IN_BACKGROUND
        feeds = [sampler.feed(budget // max(readers, 1)) for sampler in samplers]
        for sampler, logits in zip(samplers, self._network.step(feeds), strict=True):
            try:
                sampler.advance(logits)
            except Exception as error:
                # One strategy's fault is not the other turns'.
                self._running.pop(sampler).set_exception(error)
                continue
            if sampler.done:
                self._network.close(sampler.context)
                self._running.pop(sampler).set_result(sampler.drafts)
