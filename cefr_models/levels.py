"""The CEFR scale: A1 = 0 to C2 = 5, continuous in the code and shown as letters."""

from enum import IntEnum

from cefr_models.errors import LevelchatError


class Level(IntEnum):
    A1 = 0
    A2 = 1
    B1 = 2
    B2 = 3
    C1 = 4
    C2 = 5

    @classmethod
    def parse(cls, name: str) -> "Level":
        try:
            return cls[name.strip().upper()]
        except KeyError:
            raise LevelchatError(
                f"{name[:20]!r} is not a level: use A1, A2, B1, B2, C1 or C2"
            ) from None

    @classmethod
    def nearest(cls, number: float) -> "Level":
        return cls(int(clamp(number) + 0.5))


def clamp(number: float) -> float:
    return float(min(max(number, Level.A1), Level.C2))
