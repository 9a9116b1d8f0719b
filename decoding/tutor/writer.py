"""The chat model that writes help, at low priority."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from cefr_models.networks.hardware import Hardware
from cefr_models.networks.hub import model_folder
from decoding.bot import Bot
from decoding.generators.base import Generator
from decoding.generators.loading import load_generator
from decoding.networks.base import Prefix
from decoding.parts.processors import TextOnly
from decoding.parts.word_steering import WordSteering
from decoding.prompts import Prompt
from decoding.sampler import Processor, Request, Sampling
from decoding.scheduler import Scheduler
from decoding.turns import Message, Turn

# Enough for the fixed prompts, which are all that help keeps.
_KEPT_BYTES = 200 * 10**6


class Writer:
    def __init__(self, bot: Bot, generator: Generator, scheduler: Scheduler) -> None:
        self.generator = generator
        self._bot = bot
        self._scheduler = scheduler
        self._text_only = TextOnly(generator)
        self._prompts_read: set[tuple[int, ...]] = set()
        self._first_reading = threading.Lock()

    @classmethod
    def beside(cls, bot: Bot, spare_model: str) -> "Writer":
        """The bot's own model if it follows instructions, and otherwise the spare one."""
        if bot.kit.generator.follows_instructions:
            return cls(bot, bot.kit.generator, bot.scheduler)
        # Downloaded here, so that the worker does not wait for the network.
        model_folder(spare_model)
        generator = bot.worker.call(
            lambda: load_generator(spare_model, Hardware.choose(), _KEPT_BYTES), background=True
        )
        return cls(bot, generator, Scheduler(generator.network, bot.worker))

    def write(
        self, prompt: Prompt, sampling: Sampling, processors: Sequence[Processor] = ()
    ) -> list[str]:
        """The different texts drawn, the likeliest first, without any that was cut short."""
        generator = self.generator
        request = Request(
            generator.prefix(prompt),
            sampling,
            [self._text_only, *processors],
            generator.end_tokens,
            background=True,
        )
        self._read_once(request.prefix)
        drafts = [d for d in self._scheduler.sample(request) if len(d.tokens) < sampling.max_tokens]
        drafts.sort(key=lambda draft: -draft.log_likelihood / (len(draft.tokens) + 1))
        texts = dict.fromkeys(generator.decode(draft.tokens) for draft in drafts)
        return [text for text in texts if text and not generator.has_marker(text)]

    def at_level(self, turn: Turn) -> Processor:
        """Steers away from words above the turn's level, apart from its target words."""
        steering = self._steering
        return self._bot.worker.call(lambda: steering(turn), background=True)

    def _read_once(self, prefix: Prefix) -> None:
        """A fixed prompt is kept only when a request ends, so a first batch would each read it."""
        fixed = tuple(prefix.tokens[: prefix.fixed])
        with self._first_reading:
            if fixed not in self._prompts_read:
                start = Prefix(prefix.tokens[: prefix.fixed + 1], prefix.fixed)
                self._scheduler.sample(Request(start, Sampling(max_tokens=1), background=True))
                self._prompts_read.add(fixed)

    @cached_property
    def _steering(self) -> Callable[[Turn], Processor]:
        return WordSteering(self.generator, self._bot.kit.vocabulary)


def few_shot(instructions: str, examples: Iterable[tuple[str, str]], text: str) -> Prompt:
    shown = [
        message
        for given, wanted in examples
        for message in (Message("user", given), Message("assistant", wanted))
    ]
    return Prompt([Message("user", text)], instructions, shown)
