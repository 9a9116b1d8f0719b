"""Who rates which dialogues, and in what order."""

from collections.abc import Sequence
from random import Random

from decoding.studies.dialogues import Dialogue


def deal(dialogues: Sequence[Dialogue], raters: int, each: int, chance: Random) -> list[list[int]]:
    """For each rater, places in `dialogues`. Every dialogue goes to `each` of them.

    Loads differ by at most one. A strategy and level is dealt out before the next, so each
    rater has a fair share of it too.
    """
    places = chance.sample(range(len(dialogues)), len(dialogues))
    places.sort(key=lambda place: (dialogues[place].strategy, dialogues[place].level or ""))
    hands: list[list[int]] = [[] for _ in range(raters)]
    for place in places:
        for hand in sorted(hands, key=lambda hand: (len(hand), chance.random()))[:each]:
            hand.append(place)
    for hand in hands:
        chance.shuffle(hand)
    return hands
