"""The one reply function, behind the browser, the command line and the library."""

import os
import time
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import TypeVar

from cefr_models.errors import LevelchatError
from cefr_models.networks.hardware import Hardware
from cefr_models.networks.room import total_memory
from cefr_models.scorer import Scorer
from cefr_models.text import finished_sentences
from cefr_models.vocabulary import Vocabulary
from decoding.candidates import Candidate
from decoding.fallback import fallback_reply
from decoding.generators.loading import chosen_model, load_source
from decoding.generators.source import Drawn, Order
from decoding.lesson import with_cues
from decoding.parts.word_steering import own_words
from decoding.safety import fixed_replies
from decoding.safety.guard import Guard, unanswered, without_contact_details, without_incidents
from decoding.safety.verdict import Verdict
from decoding.stopping import stopping_rule
from decoding.strategies import chosen_strategy, registry
from decoding.strategies.base import Filter, Kit, NeedsLogits, Strategy
from decoding.turns import Reply, Turn
from decoding.worker import Worker

Result = TypeVar("Result")
_ATTEMPTS = 3


class Bot:
    """`reply` may be called from many threads at once, and their turns are batched."""

    def __init__(
        self, kit: Kit, scorer: Scorer, guard: Guard | None, worker: Worker, strategy: str
    ) -> None:
        self.kit = kit
        self.guard = guard
        self.worker = worker
        self.drafter = kit.source.drafter(worker)
        self._scorer = scorer
        self._default_strategy = strategy
        self._strategies: dict[str, Strategy] = {}
        self._in_background = False
        self._more_filters: Sequence[Filter] = ()
        self.strategy(strategy)

    @classmethod
    def load(
        cls,
        model: str | None = None,
        strategy: str | None = None,
        cache_mb: int | None = None,
        unsafe_for_research: bool = False,
    ) -> "Bot":
        """The model and the strategy default to the environment's, and then to Levelchat's."""
        strategy = chosen_strategy(strategy)
        worker = Worker()

        def assemble() -> "Bot":
            guard = None if unsafe_for_research else Guard(hardware)
            kit = Kit(source, Vocabulary.load())
            return cls(kit, Scorer.load(hardware), guard, worker, strategy)

        try:
            hardware = worker.call(Hardware.choose)
            source = load_source(chosen_model(model), hardware, worker, _kept_bytes(cache_mb))
            return worker.call(assemble)
        except Exception:
            worker.close()
            raise

    def strategy(self, name: str | None = None) -> Strategy:
        """Raises if the generator can't do what the strategy needs."""
        name = chosen_strategy(name or self._default_strategy)
        if name not in self._strategies:
            self._strategies[name] = self._built(name)
        return self._strategies[name].plus(filters=self._more_filters)

    def behind(self, filters: Sequence[Filter] = ()) -> "Bot":
        """The same model, caches and scheduler, for replies that wait while any others run."""
        twin = copy(self)
        twin._in_background, twin._more_filters = True, filters
        return twin

    def reply(self, turn: Turn) -> Reply:
        """If a safety check can't run, this raises: no unchecked text is ever returned."""
        started = time.perf_counter()
        if self.guard:
            reply = self._guarded(without_incidents(turn), self.guard)
        else:
            reply = self._drawn(turn, lambda text: None) or self._fixed(fallback_reply(turn))
        return replace(reply, seconds=time.perf_counter() - started)

    def verdict(self, turn: Turn) -> Verdict:
        """The safety check of the learner's message."""
        return self._call(partial(self.guard.risk, turn)) if self.guard else Verdict()

    def candidates(self, turn: Turn, attempt: int = 0) -> list[Candidate]:
        """One draw, the best first and the dropped ones last. None has had its safety check."""
        strategy = self.strategy(turn.strategy)
        prompt = strategy.prompt(turn)
        if self.kit.source.follows_instructions:
            prompt = with_cues(prompt, turn)
        order = Order(
            prompt,
            strategy.sampling,
            self._call(lambda: [p(turn) for p in (*strategy.biases, *strategy.processors)]),
            stopping_rule(strategy, turn),
            None if turn.seed is None else turn.seed * _ATTEMPTS + attempt,
            turn.conversation,
            self._in_background,
        )
        drawn = [self._checked(turn, strategy, draft) for draft in self.drafter.draw(order)]
        kept = [candidate for candidate in drawn if not candidate.fault]
        for candidate, level in zip(kept, self.score([c.text for c in kept]), strict=True):
            candidate.level = level
        return [*strategy.ranker(turn, kept), *(c for c in drawn if c.fault)]

    def score(self, texts: list[str]) -> list[float]:
        return self._call(lambda: self._scorer.score(texts))

    def forget(self, conversation: str) -> None:
        self.drafter.forget(conversation)

    def close(self) -> None:
        self.worker.close()

    def _call(self, task: Callable[[], Result]) -> Result:
        return self.worker.call(task, self._in_background)

    def _guarded(self, turn: Turn, guard: Guard) -> Reply:
        verdict = self.verdict(turn)
        masked = replace(turn, messages=without_contact_details(turn.messages))

        def fault(text: str) -> str | None:
            return self._call(partial(guard.fault, masked, text, verdict.doubtful))

        if verdict.reason:
            text = fixed_replies.for_reason(verdict.reason, turn)
            reply = replace(self._fixed(text), safety=verdict.category)
        elif verdict.doubtful:
            way_out = fixed_replies.new_subject(turn.level)
            reply = self._drawn(masked, fault, 1) or self._fixed(way_out)
        else:
            reply = self._drawn(masked, fault) or self._fixed(fallback_reply(turn))
        if unanswered(masked) != unanswered(turn) and not verdict.is_off_limits:
            return replace(reply, text=f"{fixed_replies.contact_hint(turn.level)} {reply.text}")
        return reply

    def _drawn(
        self, turn: Turn, fault: Callable[[str], str | None], attempts: int = _ATTEMPTS
    ) -> Reply | None:
        for attempt in range(attempts):
            for found in self.candidates(turn, attempt):
                if not found.fault and not fault(found.text):
                    new_words = self.kit.vocabulary.above(found.text, turn.level, own_words(turn))
                    return Reply(found.text, found.level, 0, new_words=new_words)
        return None

    def _fixed(self, text: str) -> Reply:
        return Reply(text, self.score([text])[0], 0, fixed=True)

    def _checked(self, turn: Turn, strategy: Strategy, draft: Drawn) -> Candidate:
        text = draft.text
        text = finished_sentences(strategy.cut_short(text) if strategy.cut_short else text)
        candidate = Candidate(text, draft.log_likelihood, draft.token_count)
        if not any(map(str.isalpha, text)):
            candidate.fault = "it has no whole sentence"
        elif self.kit.source.has_marker(text):
            candidate.fault = "it has a marker"
        else:
            candidate.fault = next(filter(None, (f(turn, text) for f in strategy.filters)), None)
        return candidate

    def _built(self, name: str) -> Strategy:
        source, subject = self.kit.source, f"The {name} strategy"
        try:
            built = self._call(partial(registry()[name].load(), self.kit))
        except NeedsLogits:
            raise NeedsLogits(subject, source) from None
        if built.processors and not source.gives_logits:
            raise NeedsLogits(subject, source)
        if built.needs_instructions and not source.follows_instructions:
            raise LevelchatError(
                f"{subject} needs a model that follows instructions, and {source.name} does not"
            )
        return built


def _kept_bytes(default_mb: int | None) -> int:
    named = os.environ.get("LEVELCHAT_CACHE_MB")
    if not named and default_mb is not None:
        return default_mb * 10**6
    if not named:
        return min(total_memory() // 6, 4 * 10**9)
    if not named.isdecimal():
        raise LevelchatError(f"LEVELCHAT_CACHE_MB is {named!r}, which is not a whole number")
    return int(named) * 10**6
