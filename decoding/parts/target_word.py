"""Draws a candidate towards the target word that is due."""

from collections.abc import Sequence

from torch import Tensor

from decoding.generators.base import Generator
from decoding.lesson import next_word, wordings
from decoding.parts.processors import pairs_index
from decoding.sampler import Draft, Processor
from decoding.turns import Turn

# In log-probability. The word is never forced, since that would break the sentence around it.
_BONUS = 2.5


class TargetWord(Processor):
    def __init__(self, generator: Generator, turn: Turn) -> None:
        forms = wordings(next_word(turn) or "")
        self._pieces = generator.pieces
        self._spelt = [generator.encode(f" {form}") for form in sorted(forms)]

    def restrict(self, logits: Tensor, drafts: Sequence[Draft]) -> None:
        pairs = [(row, t) for row, draft in enumerate(drafts) for t in self._next(draft.tokens)]
        if pairs:
            logits[pairs_index(pairs, logits.device)] += _BONUS

    def _next(self, tokens: list[int]) -> set[int]:
        """The tokens that begin the word or carry it on, until the draft has it."""
        # The first sentence is left to answer the learner.
        if not any(self._pieces[token].endswith((".", "!")) for token in tokens):
            return set()
        ends = range(1, len(tokens) + 1)
        if any(tokens[:end][-len(spelt) :] == spelt for spelt in self._spelt for end in ends):
            return set()
        return {
            spelt[begun]
            for spelt in self._spelt
            for begun in range(len(spelt))
            if not begun or tokens[-begun:] == spelt[:begun]
        }
