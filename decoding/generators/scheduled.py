"""Draws a local generator's drafts, through the scheduler."""

import threading
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from decoding.generators.source import Drafter, Drawn, Order
from decoding.networks.base import Prefix
from decoding.sampler import Draft, Processor, Request, Sampling
from decoding.scheduler import Scheduler
from decoding.worker import Worker

if TYPE_CHECKING:
    from decoding.generators.base import Generator


class ScheduledDrafter(Drafter):
    def __init__(self, generator: "Generator", worker: Worker) -> None:
        self._generator = generator
        self._worker = worker
        self._scheduler = Scheduler(generator.network, worker)
        self._text_only = _TextOnly(generator)
        self._prompts_read: set[tuple[int, ...]] = set()
        self._first_reading = threading.Lock()

    def draw(self, order: Order) -> list[Drawn]:
        generator, limit = self._generator, order.sampling.max_tokens
        pieces, decode = generator.pieces, generator.decode
        request = Request(
            generator.prefix(order.prompt, order.conversation),
            order.sampling,
            [self._text_only, *order.processors],
            generator.end_tokens,
            lambda draft: order.is_finished(
                pieces[draft.tokens[-1]], len(draft.tokens), partial(decode, draft.tokens)
            ),
            order.seed,
            order.background,
        )
        if order.background:
            self._read_once(request.prefix)
        return [
            Drawn(decode(d.tokens), d.log_likelihood, len(d.tokens), len(d.tokens) >= limit)
            for d in self._scheduler.sample(request)
        ]

    def forget(self, conversation: str) -> None:
        self._scheduler.forget(conversation)

    def forget_all(self) -> None:
        self._worker.call(self._generator.network.forget_all)

    def _read_once(self, prefix: Prefix) -> None:
        """A fixed prompt is kept only when a request ends, so a first batch would each read it."""
        fixed = tuple(prefix.tokens[: prefix.fixed])
        with self._first_reading:
            if fixed not in self._prompts_read:
                start = Prefix(prefix.tokens[: prefix.fixed + 1], prefix.fixed)
                self._scheduler.sample(Request(start, Sampling(max_tokens=1), background=True))
                self._prompts_read.add(fixed)


class _TextOnly(Processor):
    """Rules out a model's markers, except those that end a reply."""

    def __init__(self, generator: "Generator") -> None:
        banned = {t for t, text in enumerate(generator.pieces) if not text} - generator.end_tokens
        self._banned = torch.tensor(sorted(banned), dtype=torch.long).to(generator.device)

    def restrict(self, logits: Tensor, drafts: Sequence[Draft]) -> None:
        logits.index_fill_(1, self._banned, -torch.inf)
