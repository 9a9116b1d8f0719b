"""Any other causal model, on its own `transformers` classes.

The prompt is still read once, and the linear layers are still ours. The model's own cache is
then repeated for each branch, which is right for every kind of attention.
"""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers import Cache

from cefr_models.networks.hardware import Hardware
from cefr_models.networks.projections import accelerate, replace_linear_layers
from decoding.networks.base import Feed, Network, Prefix


@dataclass
class StockContext:
    unread: list[int]
    cache: Any = None


class StockNetwork(Network[StockContext]):
    def __init__(
        self, model: Any, hardware: Hardware, sample: list[int], cache_name: str | None = None
    ) -> None:
        replace_linear_layers(model)
        accelerate(model, hardware, lambda: model(torch.tensor([sample])), cache_name)
        self.device = hardware.device
        self._model = model
        # transformers is renaming this argument.
        takes_cache = "cache" in inspect.signature(model.forward).parameters
        self._cache_argument = "cache" if takes_cache else "past_key_values"

    def open(self, prefix: Prefix, room: int) -> StockContext:
        return StockContext(prefix.tokens)

    def step(self, feeds: Sequence[Feed[StockContext]]) -> list[Tensor]:
        return [self._advance(feed) for feed in feeds]

    def _advance(self, feed: Feed[StockContext]) -> Tensor:
        context, tokens = feed.context, torch.tensor([feed.tokens], device=self.device)
        if feed.parents is not None:
            context.cache.reorder_cache(torch.tensor(feed.parents, device=self.device))
            tokens = tokens.T
        cache = {self._cache_argument: context.cache}
        output = self._model(tokens, use_cache=True, logits_to_keep=1, **cache)
        context.cache = next(value for value in output.values() if isinstance(value, Cache))
        return output.logits[:, -1].float()
