"""Any `transformers` model with a chat template."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from jinja2 import TemplateError

from cefr_models.errors import LevelchatError
from decoding.generators.base import Generator
from decoding.networks.base import Prefix
from decoding.networks.kept import common_length
from decoding.prompts import Prompt
from decoding.turns import Message

HISTORY_TOKENS = 1024
_NEWEST_MESSAGE_TOKENS = 2048
_REPLY_TOKENS = 128
_TEMPLATE_TOKENS_A_MESSAGE = 6
# Dropping several at once means that the kept history is moved only now and then.
_MESSAGES_DROPPED_TOGETHER = 8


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
        messages = [
            asdict(replace(message, content=self.as_plain_text(message.content)))
            for message in (*prompt.examples, *prompt.history)
        ]
        if prompt.instructions and self._takes_system_message:
            messages.insert(0, {"role": "system", "content": prompt.instructions})
        elif prompt.instructions:
            messages[0]["content"] = f"{prompt.instructions}\n\n{messages[0]['content']}"
        return self.encode(
            self.tokenizer.apply_chat_template(
                messages, add_generation_prompt=True, tokenize=False, enable_thinking=False
            )
        )

    def _newest(self, history: Sequence[Message], room: int) -> Sequence[Message]:
        last = len(history) - 1
        first, total = last + 1, 0
        while first > 0:
            total += self._length(history[first - 1])
            if total > min(room, HISTORY_TOKENS):
                break
            first -= 1
        if first > last:
            tokens = self.encode(self.as_plain_text(history[last].content))
            kept = tokens[-max(min(room, _NEWEST_MESSAGE_TOKENS), 1) :]
            return [Message("user", self.decode(kept))]
        rounded = first + -first % _MESSAGES_DROPPED_TOGETHER
        if last - rounded < _MESSAGES_DROPPED_TOGETHER:
            rounded = first + first % 2
        return history[rounded:]

    def _length(self, message: Message) -> int:
        return len(self.encode(self.as_plain_text(message.content))) + _TEMPLATE_TOKENS_A_MESSAGE
