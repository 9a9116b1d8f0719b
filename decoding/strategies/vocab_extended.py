"""The paper's method 2: as method 1, with the forest's levels for words off the list."""

from decoding.parts.word_mask import WordMasks
from decoding.strategies import none
from decoding.strategies.base import Kit, Strategy


def build(kit: Kit) -> Strategy:
    return none.build(kit).plus(processors=[WordMasks(kit.generator, kit.vocabulary)])
