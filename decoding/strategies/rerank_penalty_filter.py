"""The paper's method 5: as method 4, dropping candidates with a word that does not exist."""

from decoding.parts.filters import real_words
from decoding.strategies import rerank_penalty
from decoding.strategies.base import Kit, Strategy


def build(kit: Kit) -> Strategy:
    return rerank_penalty.build(kit).plus(filters=[real_words(kit.vocabulary)])
