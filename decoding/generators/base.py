"""A local generator: a network, its tokenizer, and the way it wants a conversation written."""

from abc import abstractmethod
from functools import cached_property
from typing import Any

import torch

from decoding.generators.scheduled import ScheduledDrafter
from decoding.generators.source import Drafter, Source
from decoding.generators.tokens import Tokens
from decoding.networks.base import Network, Prefix
from decoding.prompts import Prompt
from decoding.worker import Worker


class Generator(Source, Tokens):
    network: Network
    positions: int
    gives_logits = True
    # The fewest tokens of a reply in the paper's methods.
    min_tokens = 0

    def __init__(self, name: str, tokenizer: Any, model: Any) -> None:
        # The tokenizer may know more tokens than the model, or fewer.
        Tokens.__init__(self, tokenizer, model.get_output_embeddings().weight.shape[0])
        Source.__init__(self, name, [r"</?s>|<\|", *self.marker_patterns])
        ends = model.generation_config.eos_token_id
        self._declared_ends = {
            tokenizer.eos_token_id,
            *(ends if isinstance(ends, list) else [ends]),
        }

    @abstractmethod
    def prefix(self, prompt: Prompt, conversation: str | None = None) -> Prefix:
        """The prompt as tokens. If it is too long, its oldest turns are dropped."""

    def drafter(self, worker: Worker) -> Drafter:
        return ScheduledDrafter(self, worker)

    def length(self, text: str) -> int:
        return len(self.encode(text))

    @property
    def tokens(self) -> Tokens:
        return self

    @property
    def device(self) -> torch.device:
        return self.network.device

    @cached_property
    def end_tokens(self) -> frozenset[int]:
        """A reply is one paragraph, so a new line ends it too."""
        new_lines = (t for t, text in enumerate(self.pieces) if "\n" in text and text.isspace())
        return frozenset([*(self._declared_ends - {None}), *new_lines])
