"""Any `transformers` model with a chat template."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from jinja2 import TemplateError

from cefr_models.errors import LevelchatError
from decoding.generators.base import Generator
from decoding.generators.messages import chat_messages, newest
from decoding.networks.base import Prefix
from decoding.networks.kept import common_length
from decoding.prompts import Prompt
from decoding.turns import Message

_NEWEST_MESSAGE_TOKENS = 2048
_REPLY_TOKENS = 128


class ChatGenerator(Generator):
    def __init__(self, name: str, tokenizer: Any, model: Any) -> None:
        if not tokenizer.chat_template:
            raise LevelchatError(f"{name} is not a chat model: it has no chat template")
        super().__init__(name, tokenizer, model)
        self.positions = getattr(model.config.get_text_config(), "max_position_embeddings", 4096)
        self._takes_system_message = True
        try:
            self.render(Prompt([Message("user", "Hello!")], "Be kind."))
        except TemplateError:
            self._takes_system_message = False

    def prefix(self, prompt: Prompt, conversation: str | None = None) -> Prefix:
        # What two different first messages have in common holds nothing of either.
        probes = [self.render(replace(prompt, history=[Message("user", text)])) for text in "a?"]
        room = self.positions - len(probes[0]) - _REPLY_TOKENS
        tokens = self.render(replace(prompt, history=self._newest(prompt.history, room)))
        fixed = min(common_length(probe, tokens) for probe in probes)
        return Prefix(tokens, fixed, conversation, prompt.voice)

    def render(self, prompt: Prompt) -> list[int]:
        messages = chat_messages(self, prompt, self._takes_system_message)
        return self.encode(
            self.tokenizer.apply_chat_template(
                messages, add_generation_prompt=True, tokenize=False, enable_thinking=False
            )
        )

    def _newest(self, history: Sequence[Message], room: int) -> Sequence[Message]:
        if fitting := newest(self, history, room):
            return fitting
        tokens = self.encode(self.as_plain_text(history[-1].content))
        kept = tokens[-max(min(room, _NEWEST_MESSAGE_TOKENS), 1) :]
        return [Message("user", self.decode(kept))]
