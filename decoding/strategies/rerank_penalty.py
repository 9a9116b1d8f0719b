"""The paper's method 4: as method 3, with a penalty on sub-tokens above the level."""

import torch

from cefr_models.subtokens import subtoken_levels
from decoding.parts.processors import SubtokenPenalty, token_table
from decoding.strategies import rerank
from decoding.strategies.base import Kit, Strategy


def build(kit: Kit) -> Strategy:
    generator = kit.generator
    levels = token_table(generator, torch.from_numpy(subtoken_levels(generator.tokenizer)))
    return rerank.build(kit).plus(processors=[lambda turn: SubtokenPenalty(levels, turn.level)])
