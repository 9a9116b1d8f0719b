"""The chat model that writes help, at low priority."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from cefr_models.networks.hardware import Hardware
from cefr_models.networks.hub import model_folder
from decoding.bot import Bot
from decoding.generators.loading import load_generator
from decoding.generators.source import Drafter, Order, Source
from decoding.parts.word_steering import WordSteering
from decoding.prompts import Prompt
from decoding.sampler import Processor, Sampling
from decoding.turns import Message, Turn

# Enough for the fixed prompts, which are all that help keeps.
_KEPT_BYTES = 200 * 10**6


class Writer:
    def __init__(self, bot: Bot, source: Source, drafter: Drafter) -> None:
        self.source = source
        self._bot = bot
        self._drafter = drafter

    @classmethod
    def beside(cls, bot: Bot, spare_model: str) -> "Writer":
        """The bot's own model if it follows instructions, and otherwise the spare one."""
        if bot.kit.source.follows_instructions:
            return cls(bot, bot.kit.source, bot.drafter)
        # Downloaded here, so that the worker does not wait for the network.
        model_folder(spare_model)
        generator = bot.worker.call(
            lambda: load_generator(spare_model, Hardware.choose(), _KEPT_BYTES), background=True
        )
        return cls(bot, generator, generator.drafter(bot.worker))

    def write(
        self, prompt: Prompt, sampling: Sampling, processors: Sequence[Processor] = ()
    ) -> list[str]:
        """The different texts drawn, the likeliest first, without any that was cut short."""
        drawn = self._drafter.draw(Order(prompt, sampling, processors, background=True))
        drafts = [draft for draft in drawn if not draft.ran_out]
        drafts.sort(key=lambda draft: -draft.log_likelihood / (draft.token_count + 1))
        texts = dict.fromkeys(draft.text for draft in drafts)
        return [text for text in texts if text and not self.source.has_marker(text)]

    def at_level(self, turn: Turn) -> Processor:
        """Steers away from words above the turn's level, apart from its target words."""
        steering = self._steering
        return self._bot.worker.call(lambda: steering(turn), background=True)

    @cached_property
    def _steering(self) -> Callable[[Turn], Processor]:
        if tokens := self.source.tokens:
            return WordSteering(tokens, self._bot.kit.vocabulary)
        return lambda turn: Processor()


def few_shot(instructions: str, examples: Iterable[tuple[str, str]], text: str) -> Prompt:
    shown = [
        message
        for given, wanted in examples
        for message in (Message("user", given), Message("assistant", wanted))
    ]
    return Prompt([Message("user", text)], instructions, shown)
