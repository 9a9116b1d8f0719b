"""Logits processors that the paper's methods use."""

from collections.abc import Sequence

import torch
from torch import Tensor

from decoding.generators.base import Generator
from decoding.generators.tokens import Tokens
from decoding.sampler import Draft, Processor


def token_table(tokens: Tokens, values: Tensor) -> Tensor:
    """One value for each of the model's logits, on its device."""
    table = values.new_zeros(tokens.vocabulary_size)
    table[: len(values)] = values[: len(table)]
    return table.to(tokens.device)


def pairs_index(pairs: Sequence[tuple[int, int]], device: torch.device) -> tuple[Tensor, ...]:
    """Rows and tokens as an index into logits, sent to the device in one copy."""
    return torch.tensor(pairs, dtype=torch.long).view(-1, 2).to(device).unbind(1)


class Bias(Processor):
    def __init__(self, bias: Tensor) -> None:
        self._bias = bias

    def restrict(self, logits: Tensor, drafts: Sequence[Draft]) -> None:
        logits += self._bias


class MinimumLength(Processor):
    def __init__(self, generator: Generator) -> None:
        self._ends = torch.tensor(sorted(generator.end_tokens)).to(generator.network.device)
        self._shortest = generator.min_tokens

    def restrict(self, logits: Tensor, drafts: Sequence[Draft]) -> None:
        if len(drafts[0].tokens) < self._shortest:
            logits.index_fill_(1, self._ends, -torch.inf)


class NoRepeats(Processor):
    """No run of `size` tokens comes twice in a candidate."""

    def __init__(self, size: int) -> None:
        self._lead = size - 1

    def restrict(self, logits: Tensor, drafts: Sequence[Draft]) -> None:
        lead = self._lead
        banned = [
            (row, draft.tokens[end])
            for row, draft in enumerate(drafts)
            for end in range(lead, len(draft.tokens))
            if draft.tokens[end - 1] == draft.tokens[-1]
            and draft.tokens[end - lead : end] == draft.tokens[-lead:]
        ]
        if banned:
            logits[pairs_index(banned, logits.device)] = -torch.inf


class SubtokenPenalty(Processor):
    """Multiplies each top-k probability by a Gaussian of the token's distance above the level."""

    def __init__(self, levels: Tensor, target: float, sigma: float = 2.0) -> None:
        self._log_factors = -(levels - target).relu().square() / (2 * sigma**2)

    def reweigh(self, scores: Tensor, tokens: Tensor) -> Tensor:
        return scores + self._log_factors[tokens]
