"""BlenderBot: the history is encoded once, and all candidates attend to that one copy."""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from cefr_models.networks.hardware import Hardware
from cefr_models.networks.projections import Projection, accelerate, replace_linear_layers
from decoding.networks.attention import Attention, WholeTextAttention
from decoding.networks.base import Prefix
from decoding.networks.memory import SLOTS, Memory
from decoding.networks.rows import Rows
from decoding.networks.shared_prefix import Shape, SharedPrefixNetwork


class _Layer(nn.Module):
    def __init__(self, stock: Any) -> None:
        super().__init__()
        own, source = stock.self_attn, stock.encoder_attn
        self.own_norm = stock.self_attn_layer_norm
        self.own_in = Projection(own.q_proj, own.k_proj, own.v_proj)
        self.own_out = Projection(own.out_proj)
        self.source_norm = stock.encoder_attn_layer_norm
        self.source_queries = Projection(source.q_proj)
        self.source_in = Projection(source.k_proj, source.v_proj)
        self.source_out = Projection(source.out_proj)
        self.feed_norm = stock.final_layer_norm
        self.feed = nn.Sequential(Projection(stock.fc1), stock.activation_fn, Projection(stock.fc2))


class BlenderBotDecoder(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        decoder, heads = model.model.decoder, model.config.decoder_attention_heads
        self.shape = Shape(len(decoder.layers), heads, heads, model.config.d_model // heads)
        self.encoder = model.model.encoder
        replace_linear_layers(self.encoder)
        self.embeddings = decoder.embed_tokens
        self.positions = decoder.embed_positions.weight
        self.layers: Any = nn.ModuleList(_Layer(layer) for layer in decoder.layers)
        self.norm = decoder.layer_norm
        self.head = Projection(model.lm_head)
        self.logits_bias = nn.Parameter(model.final_logits_bias)

    def encode(self, tokens: list[int]) -> Tensor:
        """Every layer's cross-attention keys and values, laid out like a store."""
        hidden = self.encoder(torch.tensor([tokens], device=self.positions.device))[0][0]
        stacked = torch.stack([layer.source_in(hidden) for layer in self.layers])
        return stacked.unflatten(2, (2, self.shape.heads, -1)).permute(0, 2, 3, 1, 4)

    def forward(self, rows: Rows, attention: Attention) -> Tensor:
        split = (self.shape.heads, self.shape.head_width)
        hidden = self.embeddings(rows.tokens) + self.positions[rows.positions]
        for index, layer in enumerate(self.layers):
            heads = layer.own_in(layer.own_norm(hidden)).unflatten(1, (3, *split))
            hidden = hidden + layer.own_out(attention.own(index, *heads.unbind(1)))
            queries = layer.source_queries(layer.source_norm(hidden)).unflatten(1, split)
            hidden = hidden + layer.source_out(attention.source(index, queries))
            hidden = hidden + layer.feed(layer.feed_norm(hidden))
        return self.head(self.norm(rows.only_wanted(hidden))) + self.logits_bias


class BlenderBotNetwork(SharedPrefixNetwork):
    decoder: BlenderBotDecoder

    def __init__(
        self, model: Any, hardware: Hardware, sample: list[int], cache_name: str | None = None
    ) -> None:
        decoder = BlenderBotDecoder(model)
        self._start = model.config.decoder_start_token_id

        def calibrate() -> None:
            rows = Rows.of([self._start, *sample[:-1]], range(len(sample)))
            decoder(rows, WholeTextAttention(rows.positions, decoder.encode(sample).contiguous()))

        accelerate(decoder, hardware, calibrate, cache_name)
        super().__init__(decoder, decoder.shape, hardware)

    def open(self, prefix: Prefix, room: int) -> Memory:
        source = len(prefix.tokens)
        store = self.new_store(source + 1 + room)
        store.narrow(SLOTS, 0, source).copy_(self.decoder.encode(prefix.tokens))
        return Memory(store, replace(prefix, tokens=[self._start]), source=source)
