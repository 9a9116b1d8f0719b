"""BlenderBot, the paper's generator."""

from typing import Any

from decoding.generators.base import Generator
from decoding.networks.base import Prefix
from decoding.prompts import Prompt


class BlenderBotGenerator(Generator):
    follows_instructions = False
    min_tokens = 20

    def __init__(self, name: str, tokenizer: Any, model: Any) -> None:
        super().__init__(name, tokenizer, model)
        self.positions = model.config.max_position_embeddings

    def prefix(self, prompt: Prompt, conversation: str | None = None) -> Prefix:
        # No turn is shorter than a token, so older ones than these could not fit.
        turns = [
            (" " if message.role == "user" else "") + self.as_plain_text(message.content)
            for message in prompt.history[-self.positions :]
        ]
        tokens = [*self.encode("  ".join(turns)), self.tokenizer.eos_token_id]
        return Prefix(tokens[-self.positions :])
