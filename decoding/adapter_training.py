"""Trains the level adapter of a Llama-type chat model on the example dialogues."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import cross_entropy

from cefr_models.errors import LevelchatError
from cefr_models.files import replacing
from cefr_models.levels import Level
from cefr_models.networks.hardware import Hardware
from cefr_models.training.descent import descend
from decoding.dialogues import example_dialogues
from decoding.generators.chat import ChatGenerator
from decoding.generators.loading import load_generator
from decoding.lesson import with_cues
from decoding.networks.attention import WholeTextAttention
from decoding.networks.level_adapter import STYLES
from decoding.networks.llama import LlamaNetwork
from decoding.networks.rows import Rows
from decoding.parts.prompts import for_level_adapter
from decoding.turns import Turn

_LEARNING_RATES = {"plain": 1.8e-3, "bookish": 1.5e-3}


@dataclass(frozen=True)
class _Example:
    tokens: list[int]
    # The positions that are followed by a token of the bot's.
    taught: list[int]
    level: Level


def all_dialogues() -> dict[str, list[Turn]]:
    return {s: [found for level in Level for found in example_dialogues(level, s)] for s in STYLES}


def train_adapter(model: str, dialogues: dict[str, list[Turn]], folder: Path, seed: int) -> Path:
    """One pass over each style's dialogues."""
    chosen = Hardware.choose()
    hardware = Hardware(chosen.device, int8=chosen.int8)
    generator = load_generator(model, hardware, trainable=True)
    network = generator.network
    if not isinstance(generator, ChatGenerator) or not isinstance(network, LlamaNetwork):
        raise LevelchatError(f"A level adapter needs a Llama-type chat model, and {model} is not")
    torch.manual_seed(seed)
    network.decoder.adapter = adapter = network.decoder.new_adapter()

    def loss_of(batch: tuple[_Example, ...]) -> Tensor:
        tokens: list[int] = []
        wanted, weights = [], []
        for example in batch:
            wanted += [len(tokens) + position for position in example.taught]
            weights += [1 / len(example.taught) / len(batch)] * len(example.taught)
            tokens += example.tokens
        positions = [position for example in batch for position in range(len(example.tokens))]
        voices = [example.level for example in batch for _ in example.tokens]
        rows = Rows.of(tokens, positions, voices, wanted).to(hardware.device)
        logits = network.decoder(rows, WholeTextAttention(rows.positions))
        following = rows.only_wanted(rows.tokens.roll(-1))
        return cross_entropy(logits, following, reduction="none") @ logits.new_tensor(weights)

    for style, found in dialogues.items():
        adapter.style_in_training = style
        batches = _easy_and_hard([_example(generator, d) for d in found], random.Random(seed))
        descend(adapter.parameters(), batches, loss_of, _LEARNING_RATES[style], f"Adapter, {style}")
    with replacing(folder / network.adapter_file) as partial:
        save_file(adapter.packed(), partial)
    return folder / network.adapter_file


def _easy_and_hard(examples: list[_Example], chance: random.Random) -> list[tuple[_Example, ...]]:
    ordered, half = sorted(examples, key=lambda example: example.level), len(examples) // 2
    easy, hard = (chance.sample(part, half) for part in (ordered[:half], ordered[half:]))
    return list(zip(easy, hard, strict=True))


def _example(generator: ChatGenerator, dialogue: Turn) -> _Example:
    tokens: list[int] = []
    taught: list[int] = []
    for index, message in enumerate(dialogue.messages):
        if message.role == "assistant":
            asked = replace(dialogue, messages=dialogue.messages[:index])
            before = generator.render(with_cues(for_level_adapter(asked), asked))
            tokens = [*before, *generator.encode(message.content), generator.tokenizer.eos_token_id]
            taught += range(len(before) - 1, len(tokens) - 1)
    return _Example(tokens, taught, dialogue.level)
