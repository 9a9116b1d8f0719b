"""How far the fast path's predictions are from the published model's."""

from typing import Any

import torch
from torch import Tensor

from cefr_models.levels import Level
from decoding.dialogues import example_dialogues
from decoding.generators.base import Generator
from decoding.networks.base import Feed, Prefix
from decoding.parts.prompts import without_level

_TOKENS_A_DIALOGUE = 160


@torch.inference_mode()
def logits_on_conversations(generator: Generator, model: Any, count: int) -> tuple[Tensor, Tensor]:
    """The stock model's logits and ours, at every token of dialogues not used for calibration."""
    network, expected, found = generator.network, [], []
    for level in list(Level)[::-2][:count]:
        prompt = without_level(example_dialogues(level)[0])
        tokens = generator.prefix(prompt).tokens[:_TOKENS_A_DIALOGUE]
        expected.append(model(torch.tensor([tokens], device=model.device)).logits[0].cpu())
        context = network.open(Prefix(tokens), 0)
        found += [network.step([Feed(context, [token])])[0].cpu() for token in tokens]
    return torch.cat(expected), torch.cat(found)
