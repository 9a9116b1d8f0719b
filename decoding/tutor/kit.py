"""The models that help needs, each loaded on first use and run behind any reply."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import dropwhile
from typing import Any

from cefr_models.likeness import EMBEDDING_MODEL, Likeness
from cefr_models.networks.hardware import Hardware
from cefr_models.networks.hub import model_folder
from decoding.bot import Bot
from decoding.turns import Turn
from decoding.tutor.speech import Whisper
from decoding.tutor.writer import Writer
from decoding.worker import Result

DEFAULT_SPARE_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
_TEXTS_SCORED_AT_ONCE = 4


class HelpKit:
    def __init__(self, bot: Bot) -> None:
        self.vocabulary = bot.kit.vocabulary
        self._bot = bot
        self._loaded: dict[str, Any] = {}
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    @property
    def writer(self) -> Writer:
        spare = os.environ.get("LEVELCHAT_HELP_MODEL") or DEFAULT_SPARE_MODEL
        return self._once("writer", partial(Writer.beside, self._bot, spare))

    @property
    def whisper(self) -> Whisper:
        return self._once("whisper", partial(Whisper, self._bot.worker))

    def load_all(self) -> None:
        _ = self.writer, self.whisper
        model_folder(EMBEDDING_MODEL)

    def likeness(self, text: str, others: Sequence[str]) -> list[float]:
        def load() -> Likeness:
            model_folder(EMBEDDING_MODEL)
            return self._behind(lambda: Likeness(Hardware.choose()))

        return self._behind(partial(self._once("likeness", load), text, others))

    def score(self, texts: list[str]) -> list[float]:
        size = _TEXTS_SCORED_AT_ONCE
        batches = (texts[start : start + size] for start in range(0, len(texts), size))
        return [level for b in batches for level in self._bot.behind().score(b)]

    def is_risky(self, turn: Turn) -> bool:
        """Whether the learner's latest message is, even if the bot has answered it since."""
        said = list(dropwhile(lambda message: message.role != "user", reversed(turn.messages)))
        asked = replace(turn, messages=said[::-1])
        return self._bot.behind().verdict(asked).is_off_limits

    def is_fit(self, turn: Turn, text: str) -> bool:
        guard = self._bot.guard
        return guard is None or not self._behind(partial(guard.fault, turn, text))

    def is_decent(self, text: str) -> bool:
        guard = self._bot.guard
        return guard is None or self._behind(partial(guard.is_decent, text))

    def _behind(self, task: Callable[[], Result]) -> Result:
        return self._bot.worker.call(task, background=True)

    def _once(self, name: str, load: Callable[[], Result]) -> Result:
        with self._locks[name]:
            if name not in self._loaded:
                self._loaded[name] = load()
        return self._loaded[name]
