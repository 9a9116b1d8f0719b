"""Attention for the rows of one step, which may belong to several turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from decoding.networks.memory import SLOTS, Placement


class Attention(Protocol):
    """Queries, keys and values have the shape (rows, heads, head width)."""

    def own(self, layer: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor: ...

    def source(self, layer: int, queries: Tensor) -> Tensor: ...


@dataclass(frozen=True)
class View:
    """Some slots of a store, and which of them each row may look at."""

    store: Tensor
    bias: Tensor | None = None

    def attend(self, layer: int, queries: Tensor) -> Tensor:
        keys, values = self.store[layer, :, None]
        return attend(queries, keys, values, self.bias)


@dataclass(frozen=True)
class Span:
    """Rows that share a store."""

    rows: slice
    store: Tensor
    slots: Tensor
    own: View
    source: View

    @classmethod
    def of(cls, placement: Placement, first_row: int, heads: int) -> "Span":
        memory, count = placement.memory, len(placement.positions)
        store, source = memory.store, memory.source
        visible = torch.from_numpy(placement.visible[:, source:]).to(store.device)
        return cls(
            slice(first_row, first_row + count),
            store,
            torch.arange(placement.first_slot, memory.used, device=store.device),
            View(store.narrow(SLOTS, source, memory.used - source), bias(visible, store, heads)),
            View(store.narrow(SLOTS, 0, source)),
        )


class StoredAttention:
    def __init__(self, spans: Sequence[Span]) -> None:
        self._spans = spans

    def own(self, layer: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        for span in self._spans:
            for stored, new in zip(span.store[layer], (keys, values), strict=True):
                stored.index_copy_(1, span.slots, new[span.rows].transpose(0, 1))
        return _joined([span.own.attend(layer, queries[span.rows]) for span in self._spans])

    def source(self, layer: int, queries: Tensor) -> Tensor:
        return _joined([span.source.attend(layer, queries[span.rows]) for span in self._spans])


class WholeTextAttention:
    """For calibration and training: texts laid end to end, with nothing kept."""

    def __init__(self, positions: Tensor, source: Tensor | None = None) -> None:
        text = (positions == 0).cumsum(0)
        self._visible = (text[:, None] == text).tril()
        self._source = source

    def own(self, layer: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        visible = self._visible.repeat(queries.shape[1] // keys.shape[1], 1)
        return attend(queries, keys.transpose(0, 1)[None], values.transpose(0, 1)[None], visible)

    def source(self, layer: int, queries: Tensor) -> Tensor:
        if self._source is None:
            raise ValueError("These texts have no encoder's output to attend to")
        return View(self._source).attend(layer, queries)


def bias(visible: Tensor, store: Tensor, heads: int) -> Tensor:
    hidden = torch.zeros_like(visible, dtype=store.dtype).masked_fill_(~visible, -torch.inf)
    return hidden.repeat(heads // store.shape[2], 1)


def attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None) -> Tensor:
    """Query heads that share a key head are run as more rows, so that keys are read once."""
    rows, heads, width = queries.shape
    grouped = queries.transpose(0, 1).reshape(1, keys.shape[1], -1, width)
    mixed = scaled_dot_product_attention(grouped, keys, values, mask)
    return mixed.reshape(heads, rows, width).transpose(0, 1).reshape(rows, -1)


def _joined(parts: list[Tensor]) -> Tensor:
    return parts[0] if len(parts) == 1 else torch.cat(parts)
