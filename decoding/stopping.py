"""When a candidate has said enough."""

from collections.abc import Callable

from cefr_models.text import finished_sentences
from decoding.generators.base import Generator
from decoding.sampler import Draft
from decoding.strategies.base import Strategy
from decoding.turns import Turn

_SHORTEST_QUESTION_TOKENS = 6


def stopping_rule(generator: Generator, strategy: Strategy, turn: Turn) -> Callable[[Draft], bool]:
    pieces, cut_short = generator.pieces, strategy.cut_short
    stops_at_question = strategy.stops_at_question and strategy.stops_at_question(turn)

    def is_finished(draft: Draft) -> bool:
        last, length = pieces[draft.tokens[-1]], len(draft.tokens)
        if "\n" in last:
            return True
        if cut_short and cut_short(text := generator.decode(draft.tokens)) != text:
            return True
        if stops_at_question and last.endswith("?"):
            return length >= _SHORTEST_QUESTION_TOKENS
        if length < strategy.enough_tokens or not last.endswith((".", "!", "?")):
            return False
        text = generator.decode(draft.tokens)
        return finished_sentences(text) == text and not text[-2:-1].isdigit()

    return is_finished
