"""A generator: a network, its tokenizer, and the way it wants a conversation written."""

import re
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

from decoding.networks.base import Network, Prefix
from decoding.prompts import Prompt


class Generator(ABC):
    network: Network
    positions: int
    # What a strategy can ask of it.
    follows_instructions = True
    has_level_adapter = False
    # The fewest tokens of a reply in the paper's methods.
    min_tokens = 0

    def __init__(self, name: str, tokenizer: Any, model: Any) -> None:
        self.name = name
        self.tokenizer = tokenizer
        # The tokenizer may know more tokens than the model, or fewer.
        self.vocabulary_size: int = model.get_output_embeddings().weight.shape[0]
        ends = model.generation_config.eos_token_id
        self._declared_ends = {
            tokenizer.eos_token_id,
            *(ends if isinstance(ends, list) else [ends]),
        }
        added = {token: found.content for token, found in tokenizer.added_tokens_decoder.items()}
        self._markers = {t: text for t, text in added.items() if len(text.strip()) > 1}
        self._marker = re.compile("|".join([r"</?s>|<\|", *map(re.escape, self._markers.values())]))

    @abstractmethod
    def prefix(self, prompt: Prompt, conversation: str | None = None) -> Prefix:
        """The prompt as tokens. If it is too long, its oldest turns are dropped."""

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.backend_tokenizer.encode(text, add_special_tokens=False).ids

    def decode(self, tokens: list[int]) -> str:
        return " ".join(self.tokenizer.backend_tokenizer.decode(tokens).split())

    def has_marker(self, text: str) -> bool:
        return bool(self._marker.search(text))

    def as_plain_text(self, text: str) -> str:
        """Breaks each typed marker with a space, so that it can't end or fake a turn."""
        return re.sub(f"(?={self._marker.pattern}).", r"\g<0> ", text)

    @cached_property
    def pieces(self) -> list[str]:
        """Each token's text as it reads after a word, and "" for one that is not text."""
        backend, anchor = self.tokenizer.backend_tokenizer, self.encode("a")
        skipped = len(backend.decode(anchor))
        texts = backend.decode_batch([[*anchor, token] for token in range(self.vocabulary_size)])
        return ["" if t in self._markers else text[skipped:] for t, text in enumerate(texts)]

    @cached_property
    def end_tokens(self) -> frozenset[int]:
        """A reply is one paragraph, so a new line ends it too."""
        new_lines = (t for t, text in enumerate(self.pieces) if "\n" in text and text.isspace())
        return frozenset([*(self._declared_ends - {None}), *new_lines])
