"""The engine against `generate`, on random weights in the shapes of real models."""

import copy
from typing import Any

import torch
import transformers

from cefr_models.networks.hardware import PORTABLE, Hardware
from decoding.benchmark import peers
from decoding.benchmark.candidates import (
    CANDIDATES,
    PROMPT_TOKENS,
    REPLY_TOKENS,
    candidates_seconds,
    forced_logits,
)
from decoding.networks.base import Network
from decoding.networks.blenderbot import BlenderBotNetwork
from decoding.networks.llama import LlamaNetwork
from decoding.worker import Worker


def _smollm2(layers: int, width: int, inner: int, heads: int, key_heads: int) -> Any:
    return transformers.LlamaConfig(
        vocab_size=49152,
        num_hidden_layers=layers,
        hidden_size=width,
        intermediate_size=inner,
        num_attention_heads=heads,
        num_key_value_heads=key_heads,
        tie_word_embeddings=True,
    )


def _blenderbot(layers: int, width: int) -> Any:
    each = {"ffn_dim": 4 * width, "attention_heads": 32}
    sides = {f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in each.items()}
    return transformers.BlenderbotConfig(
        vocab_size=8008, d_model=width, encoder_layers=2, decoder_layers=layers, **sides
    )


SHAPES = {
    "smollm2-360m": _smollm2(32, 960, 2560, 15, 5),
    "smollm2-1.7b": _smollm2(24, 2048, 8192, 32, 32),
    "blenderbot-400m": _blenderbot(12, 1280),
    "blenderbot-3b": _blenderbot(24, 2560),
}


def measure_shape(name: str, runs: int) -> dict[str, object]:
    hardware, config, worker = Hardware.choose(), SHAPES[name], Worker()
    torch.manual_seed(0)
    blenderbot = config.is_encoder_decoder
    kind = transformers.AutoModelForSeq2SeqLM if blenderbot else transformers.AutoModelForCausalLM
    with hardware.device:
        model = kind.from_config(config, dtype=peers.peer_dtype(hardware)).eval()
    length = min(PROMPT_TOKENS, config.max_position_embeddings)
    prompt = torch.randint(4, config.vocab_size, (length,)).tolist()

    def build(on: Hardware) -> Network:
        return (BlenderBotNetwork if blenderbot else LlamaNetwork)(copy.deepcopy(model), on, prompt)

    network = worker.call(lambda: build(hardware))
    found = worker.call(lambda: forced_logits(network, prompt, prompt[:8]))
    expected = worker.call(lambda: forced_logits(build(PORTABLE), prompt, prompt[:8]))
    ours = candidates_seconds(network, worker, prompt, config.vocab_size, runs)
    theirs = worker.call(
        lambda: peers.seconds(lambda: peers.generate(model, prompt, CANDIDATES, REPLY_TOKENS), runs)
    )
    worker.close()
    return {
        "shape": name,
        "hardware": str(hardware),
        "logit_error_against_cpu_float32": round(
            float((found - expected).norm() / expected.norm()), 4
        ),
        "seconds": ours,
        "generate_seconds": theirs,
        "generate_dtype": str(model.dtype),
        "speed_up": round(theirs / ours, 1),
    }
