"""Draws drafts over HTTP, on the caller's thread and never the worker's."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Any

from decoding.generators.messages import chat_messages, newest
from decoding.generators.remote.answers import Choice
from decoding.generators.remote.bias import LogitBias
from decoding.generators.remote.dialect import Dialect
from decoding.generators.remote.server import Refused, Server, TooLong
from decoding.generators.source import Drafter, Drawn, Order, Source
from decoding.turns import Message
from decoding.worker import Worker

_REQUESTS_AT_ONCE = 8
_NEWEST_MESSAGE_CHARACTERS = 6000


class RemoteDrafter(Drafter):
    def __init__(self, source: Source, server: Server, dialect: Dialect, worker: Worker) -> None:
        self._source = source
        self._server = server
        self._dialect = dialect
        self._worker = worker
        tokens, form = source.tokens, dialect.bias
        self._bias = LogitBias(tokens, form) if tokens and form else None

    def draw(self, order: Order) -> list[Drawn]:
        body, history = self._settings(order), self._newest(order.prompt.history)
        while True:
            prompt = replace(order.prompt, history=history)
            messages = chat_messages(self._source, prompt, self._dialect.system_role)
            try:
                choices = self._choices(body | {"messages": messages}, order)
            except TooLong:
                if len(history) <= 1:
                    raise
                # About half, in whole exchanges.
                history = history[max(len(history) // 4 * 2, 2) :]
            else:
                return [choice.drawn(order.is_finished) for choice in choices]

    def _newest(self, history: Sequence[Message]) -> Sequence[Message]:
        last = Message("user", history[-1].content[-_NEWEST_MESSAGE_CHARACTERS:])
        return newest(self._source, history) or [last]

    def _settings(self, order: Order) -> dict[str, Any]:
        sampling = order.sampling
        body = self._dialect.options | {
            "max_tokens": sampling.max_tokens,
            "temperature": 0 if sampling.top_k == 1 else sampling.temperature,
            "top_p": 1,
        }
        if self._dialect.takes_top_k_and_min_p:
            body |= {"top_k": sampling.top_k, "min_p": sampling.min_p}
        if self._bias and order.processors:
            bias = self._worker.call(partial(self._bias, order.processors), order.background)
            body |= {"logit_bias": bias} if bias else {}
        return body

    def _choices(self, body: dict[str, Any], order: Order) -> list[Choice]:
        """Counts what comes back, and asks again for the rest."""
        seeds, size = random.Random(order.seed), self._dialect.most_choices
        found: list[Choice] = []
        while (missing := order.sampling.candidates - len(found)) > 0:
            bodies = [
                body | {"n": min(size, left), "seed": seeds.getrandbits(30)}
                for left in range(missing, 0, -size)
            ]
            # Not an executor, whose threads would hold up Ctrl-C until the server answers.
            with ThreadPool(min(len(bodies), _REQUESTS_AT_ONCE)) as pool:
                answers = list(pool.imap(self._complete, bodies))
            size = max(map(len, answers))
            found += [choice for answer in answers for choice in answer]
        return found[: order.sampling.candidates]

    def _complete(self, body: dict[str, Any]) -> list[Choice]:
        try:
            return self._server.complete(body)
        except Refused as refusal:
            if body["n"] == 1 or isinstance(refusal, TooLong):
                raise
        # It may have been started again with fewer slots.
        return self._server.complete(body | {"n": 1})
