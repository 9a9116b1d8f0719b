"""The Llama architecture (SmolLM2, Llama 3), with fused projections and kept prompts."""

import hashlib
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import rms_norm, silu

from cefr_models.networks.hardware import Hardware
from cefr_models.networks.projections import Projection, accelerate
from decoding.networks.attention import Attention, WholeTextAttention
from decoding.networks.base import Prefix
from decoding.networks.kept import KeptPrompts
from decoding.networks.level_adapter import LevelAdapter
from decoding.networks.memory import Memory
from decoding.networks.rows import Rows
from decoding.networks.shared_prefix import Shape, SharedPrefixNetwork


class _Layer(nn.Module):
    def __init__(self, stock: Any) -> None:
        super().__init__()
        attention, feed = stock.self_attn, stock.mlp
        self.attention_norm = stock.input_layernorm.weight
        self.attention_in = Projection(attention.q_proj, attention.k_proj, attention.v_proj)
        self.attention_out = Projection(attention.o_proj)
        self.feed_norm = stock.post_attention_layernorm.weight
        self.feed_in = Projection(feed.gate_proj, feed.up_proj)
        self.feed_out = Projection(feed.down_proj)


class LlamaDecoder(nn.Module):
    frequencies: Tensor

    def __init__(self, model: Any) -> None:
        super().__init__()
        config, body = model.config, model.model
        self.shape = Shape(
            len(body.layers),
            config.num_attention_heads,
            config.num_key_value_heads,
            config.head_dim,
        )
        self.embeddings = body.embed_tokens
        self.embeddings.keeps_stored_type = True
        self.layers: Any = nn.ModuleList(_Layer(layer) for layer in body.layers)
        self.norm = body.norm.weight
        self.head = Projection(model.lm_head)
        self.adapter: LevelAdapter | None = None
        self.register_buffer("frequencies", body.rotary_emb.inv_freq.float())
        self._rotation_scale = body.rotary_emb.attention_scaling
        self._epsilon = config.rms_norm_eps

    def new_adapter(self) -> LevelAdapter:
        layer = self.layers[0]
        widths = (layer.attention_out.in_features, layer.feed_out.in_features, len(self.norm))
        return LevelAdapter(self.shape.layers, *widths).to(self.norm.device)

    def forward(self, rows: Rows, attention: Attention) -> Tensor:
        shape = self.shape
        hidden = self.embeddings(rows.tokens).to(self.norm.dtype)
        rotation = [part * self._rotation_scale for part in self.rotation(rows.positions[:, None])]
        gates = None
        if self.adapter is not None and rows.voices is not None:
            gates = self.adapter.gates(rows.voices).to(hidden.dtype)
        for index, layer in enumerate(self.layers):
            heads = layer.attention_in(self._normed(hidden, layer.attention_norm))
            heads = heads.view(len(hidden), -1, shape.head_width)
            rotated = rotate(heads[:, : -shape.key_heads], *rotation)
            queries, keys = rotated.split([shape.heads, shape.key_heads], 1)
            attended = attention.own(index, queries, keys, heads[:, -shape.key_heads :])
            if index == shape.layers - 1:
                # From here on, a row affects nothing but its own logits.
                hidden, attended = rows.only_wanted(hidden), rows.only_wanted(attended)
                gates = None if gates is None else rows.only_wanted(gates)
            hidden = hidden + self._out(f"attention_{index}", layer.attention_out, attended, gates)
            gate, up = layer.feed_in(self._normed(hidden, layer.feed_norm)).chunk(2, 1)
            hidden = hidden + self._out(f"feed_{index}", layer.feed_out, silu(gate) * up, gates)
        return self.head(self._normed(hidden, self.norm))

    def rotation(self, positions: Tensor) -> tuple[Tensor, Tensor]:
        angles = positions[..., None] * self.frequencies
        cos, sin = angles.cos().to(self.norm.dtype), angles.sin().to(self.norm.dtype)
        return torch.cat([cos, cos], -1), torch.cat([-sin, sin], -1)

    def _normed(self, hidden: Tensor, weight: Tensor) -> Tensor:
        return rms_norm(hidden, weight.shape, weight, self._epsilon)

    def _out(self, name: str, out: Projection, inputs: Tensor, gates: Tensor | None) -> Tensor:
        if self.adapter is None or gates is None:
            return out(inputs)
        return self.adapter(name, inputs, out(inputs), gates)


def rotate(heads: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    return torch.addcmul(heads * cos, heads.roll(heads.shape[-1] // 2, -1), sin)


class LlamaNetwork(SharedPrefixNetwork):
    decoder: LlamaDecoder

    def __init__(
        self,
        model: Any,
        hardware: Hardware,
        sample: list[int],
        cache_name: str | None = None,
        kept_bytes: int = 0,
        trainable: bool = False,
    ) -> None:
        self.adapter_file = _adapter_file(model)
        decoder = LlamaDecoder(model)
        rows = Rows.of(sample, range(len(sample)))
        attention = WholeTextAttention(rows.positions)
        accelerate(decoder, hardware, lambda: decoder(rows, attention), cache_name, trainable)
        super().__init__(decoder, decoder.shape, hardware)
        self.kept = KeptPrompts(kept_bytes, self.new_store, self._move_back)

    @staticmethod
    def supports(config: Any) -> bool:
        return config.model_type == "llama" and config.hidden_act == "silu"

    def use_adapter(self, weights: dict[str, Tensor]) -> None:
        adapter = self.decoder.new_adapter()
        adapter.unpack(weights)
        self.decoder.adapter = adapter.requires_grad_(False).to(self.decoder.norm.dtype)

    def open(self, prefix: Prefix, room: int) -> Memory:
        return self.kept.take(prefix, room)

    def close(self, context: Memory) -> None:
        self.kept.put(context)

    def forget(self, conversation: str) -> None:
        self.kept.forget(conversation)

    def forget_all(self) -> None:
        self.kept.forget_all()

    def _move_back(self, keys: Tensor, distance: int) -> Tensor:
        return rotate(keys, *self.decoder.rotation(torch.tensor(-distance, device=self.device)))


def _adapter_file(model: Any) -> str:
    """Named after the weights, so that it is found for a copy and never for another model."""
    rows = [layer.mlp.down_proj.weight[0].detach().bfloat16() for layer in model.model.layers]
    digest = hashlib.sha256(torch.cat(rows).float().cpu().numpy().tobytes())
    return f"level_adapter_{digest.hexdigest()[:12]}.safetensors"
