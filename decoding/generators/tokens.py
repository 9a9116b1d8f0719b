"""A model's tokens, and the text of each."""

import re
from functools import cached_property
from typing import Any

import torch


class Tokens:
    def __init__(self, tokenizer: Any, vocabulary_size: int) -> None:
        tokenizer.backend_tokenizer.no_truncation()
        tokenizer.backend_tokenizer.no_padding()
        self.tokenizer = tokenizer
        self.vocabulary_size = vocabulary_size
        added = {token: found.content for token, found in tokenizer.added_tokens_decoder.items()}
        self._markers = {t: text for t, text in added.items() if len(text.strip()) > 1}
        self.marker_patterns = [re.escape(text) for text in self._markers.values()]

    @property
    def device(self) -> torch.device:
        """Where tables with a value for each token belong."""
        return torch.device("cpu")

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.backend_tokenizer.encode(text, add_special_tokens=False).ids

    def decode(self, tokens: list[int]) -> str:
        return " ".join(self.tokenizer.backend_tokenizer.decode(tokens).split())

    @cached_property
    def pieces(self) -> list[str]:
        """Each token's text as it reads after a word, and "" for one that is not text."""
        backend, anchor = self.tokenizer.backend_tokenizer, self.encode("a")
        skipped = len(backend.decode(anchor))
        texts = backend.decode_batch([[*anchor, token] for token in range(self.vocabulary_size)])
        return ["" if t in self._markers else text[skipped:] for t, text in enumerate(texts)]
