"""Word steering as a `logit_bias`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from wordfreq import get_frequency_dict

from decoding.generators.tokens import Tokens
from decoding.sampler import Draft, Processor

# Roughly how much rarer a word is with a capital, or with no space before it.
_OTHER_SPELLING = 0.05


@dataclass(frozen=True)
class BiasForm:
    most_entries: int | None
    as_pairs: bool = False

    def written(self, bias: dict[int, float]) -> Any:
        return list(bias.items()) if self.as_pairs else bias


# llama-server's own, which it reads in linear time, then vLLM's limit and OpenAI's.
FORMS = (BiasForm(None, as_pairs=True), BiasForm(1024), BiasForm(300))


class LogitBias:
    def __init__(self, tokens: Tokens, form: BiasForm) -> None:
        self._form = form
        shares = get_frequency_dict("en")
        self._frequencies = torch.tensor(
            [
                shares.get(piece.strip().lower(), 0.0)
                * (1 if piece.startswith(" ") and piece.islower() else _OTHER_SPELLING)
                for piece in tokens.pieces
            ]
        )

    def __call__(self, processors: Sequence[Processor]) -> Any:
        """Past the server's limit, it keeps the strongest entries on the commonest words."""
        logits = torch.zeros(1, len(self._frequencies))
        for processor in processors:
            processor.restrict(logits, [Draft()])
        bias = logits[0].clamp(-100, 100)
        tokens = bias.nonzero()[:, 0]
        effects = bias[tokens].abs() * self._frequencies[tokens]
        kept = tokens[effects.argsort(descending=True, stable=True)[: self._form.most_entries]]
        values = bias[kept].double().round(decimals=2)
        return self._form.written(dict(zip(kept.tolist(), values.tolist(), strict=True)))
