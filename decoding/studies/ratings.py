"""What a rater says of a dialogue."""

import re
from dataclasses import dataclass, field

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level

HUMAN, MODEL, AUTOMATIC = "human", "model-labelled", "automatic"
QUALITIES = ("grammatical", "sensible", "specific")
INAPPROPRIATE = "inappropriate"
MARKS = (*QUALITIES, INAPPROPRIATE)
# The six levels, and the places between them.
SCALE = tuple(step / 2 for step in range(11))


@dataclass(frozen=True)
class Rating:
    level: float | None = None
    # By message: the qualities that it has, or INAPPROPRIATE alone. An unrated one is absent.
    marks: dict[int, list[str]] = field(default_factory=dict)

    def over(self, earlier: "Rating") -> "Rating":
        """What this one leaves blank stays as it was."""
        level = earlier.level if self.level is None else self.level
        return Rating(level, earlier.marks | self.marks)


# One rater's ratings, by the dialogue's id.
Work = dict[str, Rating]


def level_name(level: float) -> str:
    return "/".join(dict.fromkeys(Level(int(end)).name for end in (level, level + 0.5)))


def parse_level(text: str) -> float:
    """Numbers are refused, since some count the levels from 0 and some from 1."""
    found = re.fullmatch(
        r"([ABC][12])(?:(\+)|(?:[-–—/,]|TO|OR)([ABC][12]))?", re.sub(r"\s", "", text.upper())
    )
    if found:
        first = Level[found[1]]
        second = Level[found[3]] if found[3] else first + bool(found[2])
        if abs(first - second) <= 1 and second <= Level.C2:
            return (first + second) / 2
    raise LevelchatError(f"{text[:20]!r} is not a level: write A1 to C2, or B1/B2 for between two")
