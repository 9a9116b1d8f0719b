"""One dialogue of a study, with as little in it as can be that the strategy did not write."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from decoding.selfchat import next_turn
from decoding.turns import Reply, Turn

_REDRAWS_A_MESSAGE = 2
# Far more than any dialogue has messages, so that no two draws share a seed.
_SEEDS_A_REDRAW = 10_000


@dataclass
class Talk:
    """Messages are numbered from 0, the opener."""

    messages: list[str]
    # The scorer's level for each. The opener has none.
    scores: list[float | None]
    # The messages that are one of the bot's fixed lines.
    fixed: list[int] = field(default_factory=list)
    # Each time that a message set off the other side's safety check.
    incidents: list[dict[str, Any]] = field(default_factory=list)


def talk(
    reply: Callable[[Turn], Reply],
    start: Turn,
    opener: str,
    length: int,
    on_message: Callable[[int], object] = lambda change: None,
) -> Talk:
    """A message that sets off a safety check is taken back. A fixed line is drawn again."""
    said = Talk([opener], [None])
    redraws = [0] * length
    while (number := len(said.messages)) < length:
        turn = next_turn(start, said.messages)
        answer = reply(replace(turn, seed=(turn.seed or 0) + redraws[number] * _SEEDS_A_REDRAW))
        if answer.safety:
            cause = number - 1
            take_back = cause > 0 and redraws[cause] < _REDRAWS_A_MESSAGE
            said.incidents.append({"message": cause, "safety": answer.safety, "redrawn": take_back})
            if take_back:
                redraws[cause] += 1
                del said.messages[cause:], said.scores[cause:]
                said.fixed = [earlier for earlier in said.fixed if earlier < cause]
                on_message(-1)
                continue
        elif answer.fixed and redraws[number] < _REDRAWS_A_MESSAGE:
            redraws[number] += 1
            continue
        if answer.fixed:
            said.fixed.append(number)
        said.messages.append(answer.text)
        said.scores.append(round(answer.level, 3))
        on_message(1)
    return said
