"""Where a timeline's marks go. x is in percent and y in pixels, so its text never shrinks."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from cefr_models.levels import Level, clamp
from chatbot.classes.timeline import Period, Timeline

LEFT, WIDTH = 11, 87
TOP, LEVEL_STEP = 14, 28
BARS_BASE, BARS_HEIGHT = 250, 64
FEWEST_SLOTS = 7
DATES_SHOWN = 4


@dataclass(frozen=True)
class Point:
    x: float
    y: float


def chart_of(timeline: Timeline) -> dict[str, Any] | None:
    periods = timeline.periods
    if not periods:
        return None

    def slot(period: Period) -> int:
        return (period.start - periods[0].start).days // timeline.days_each

    slots = max(slot(periods[-1]) + 1, FEWEST_SLOTS)
    step = WIDTH / slots
    middles = {period: round(LEFT + step * (slot(period) + 0.5), 2) for period in periods}
    most_words = max(period.words for period in periods)

    def bar(period: Period) -> dict[str, float]:
        height = round(BARS_HEIGHT * period.words / max(most_words, 1), 1)
        x, width = round(middles[period] - step * 0.35, 2), round(step * 0.7, 2)
        return {"x": x, "y": BARS_BASE - height, "width": width, "height": height}

    dates: list[tuple[float, Period]] = []
    for period, x in middles.items():
        if not dates or x - dates[-1][0] >= WIDTH / DATES_SHOWN:
            dates.append((x, period))
    return {
        "left": LEFT,
        "base": BARS_BASE,
        "bars_top": BARS_BASE - BARS_HEIGHT,
        "levels": [(level.name, _height_of(level)) for level in Level],
        "series": {
            "target": _series((x, period.target) for period, x in middles.items()),
            "measured": _series((x, period.measured) for period, x in middles.items()),
        },
        "bars": [bar(period) for period in periods],
        "most_words": most_words,
        "dates": dates,
    }


def _series(levels: Iterable[tuple[float, float | None]]) -> dict[str, Any]:
    points = [Point(x, _height_of(level)) for x, level in levels if level is not None]
    return {"points": points, "lines": list(pairwise(points))}


def _height_of(level: float) -> float:
    return round(TOP + LEVEL_STEP * (Level.C2 - clamp(level)), 1)
