"""When a candidate has said enough."""

from collections.abc import Callable

from cefr_models.text import finished_sentences
from decoding.generators.source import StoppingRule
from decoding.strategies.base import Strategy
from decoding.turns import Turn

_SHORTEST_QUESTION_TOKENS = 6


def stopping_rule(strategy: Strategy, turn: Turn) -> StoppingRule:
    cut_short = strategy.cut_short
    stops_at_question = strategy.stops_at_question and strategy.stops_at_question(turn)

    def is_finished(last: str, length: int, so_far: Callable[[], str]) -> bool:
        if "\n" in last:
            return True
        if cut_short and cut_short(text := so_far()) != text:
            return True
        if stops_at_question and last.endswith("?"):
            return length >= _SHORTEST_QUESTION_TOKENS
        if length < strategy.enough_tokens or not last.endswith((".", "!", "?")):
            return False
        text = so_far()
        return finished_sentences(text) == text and not text[-2:-1].isdigit()

    return is_finished
