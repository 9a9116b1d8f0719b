"""Plain top-k sampling, with no control of the level. The paper's methods build on it."""

from decoding.parts.processors import MinimumLength, NoRepeats
from decoding.parts.prompts import without_level
from decoding.parts.rankers import by_likelihood
from decoding.strategies.base import Kit, Strategy


def build(kit: Kit) -> Strategy:
    plain = Strategy(prompt=without_level, ranker=by_likelihood)
    if not kit.source.gives_logits:
        return plain
    shortest = MinimumLength(kit.generator)
    return plain.plus(processors=[lambda turn: NoRepeats(3), lambda turn: shortest])
