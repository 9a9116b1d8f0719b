"""A study's tables: for each source, the strategies, their differences, and raters' agreement."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from operator import attrgetter

from decoding.evaluation import statistics
from decoding.studies import agreement
from decoding.studies.judgements import Judgement
from decoding.studies.ratings import AUTOMATIC, MARKS, SCALE

STRATEGIES, DIFFERENCES, AGREEMENT = "strategies", "differences", "agreement"

Observe = Callable[[Judgement], tuple[float, float] | None]
Measures = dict[str, tuple[Observe, statistics.Statistic]]

_against_target = attrgetter("against_target")
_OF_LEVELS: Measures = {
    "spearman": (_against_target, statistics.spearman),
    "pearson": (_against_target, statistics.pearson),
    "mae": (_against_target, statistics.mean_absolute_error),
}
_OF_MARKS: Measures = {
    mark: (partial(Judgement.share, mark=mark), statistics.percentage) for mark in MARKS
}


@dataclass(frozen=True)
class Figure:
    # The dialogues, pairs of dialogues or messages that it rests on.
    n: int
    value: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Table:
    source: str
    kind: str
    # By the row's name, then by measure.
    rows: dict[str, dict[str, Figure]]

    @property
    def measures(self) -> list[str]:
        return list(next(iter(self.rows.values())))


def tables(judged: dict[str, list[Judgement]]) -> list[Table]:
    return [table for found in judged.items() for table in _tables(*found) if table.rows]


def by_strategy(judged: list[Judgement]) -> dict[str, list[Judgement]]:
    groups: dict[str, list[Judgement]] = {}
    for one in judged:
        groups.setdefault(one.dialogue.strategy, []).append(one)
    return groups


def _tables(source: str, judged: list[Judgement]) -> Iterator[Table]:
    measures = _OF_LEVELS if source == AUTOMATIC else _OF_LEVELS | _OF_MARKS
    groups = by_strategy(judged)
    rows = {
        strategy: {
            name: _figure([row for one in group if (row := observe(one))], statistic)
            for name, (observe, statistic) in measures.items()
        }
        for strategy, group in groups.items()
    }
    yield Table(source, STRATEGIES, rows)
    differences = {
        f"{later} minus {earlier}": _differences(groups[later], groups[earlier], measures)
        for earlier, later in combinations(groups, 2)
    }
    yield Table(source, DIFFERENCES, {name: row for name, row in differences.items() if row})
    yield Table(source, AGREEMENT, _agreement(judged))


def _figure(rows: list[tuple[float, ...]], statistic: statistics.Statistic) -> Figure:
    found = statistics.estimate(rows, statistic) or []
    # Resampling one dialogue would give an interval of no width.
    return Figure(len(rows), *found[: 3 if len(rows) > 1 else 1])


def _differences(
    first: list[Judgement], second: list[Judgement], measures: Measures
) -> dict[str, Figure] | None:
    others = _by_place(second)
    pairs = [(one, others[place]) for place, one in _by_place(first).items() if place in others]
    row = {}
    for name, (observe, statistic) in measures.items():
        both = ((observe(one), observe(other)) for one, other in pairs)
        row[name] = _figure([a + b for a, b in both if a and b], statistics.difference(statistic))
    return row if any(figure.n for figure in row.values()) else None


def _by_place(group: list[Judgement]) -> dict[object, Judgement]:
    """A dialogue's partner has the same target and opener, and the same place among such."""
    seen: Counter[object] = Counter()
    placed: dict[object, Judgement] = {}
    for one in group:
        kind = one.dialogue.level, one.dialogue.messages[0]
        seen[kind] += 1
        placed[kind, seen[kind]] = one
    return placed


def _agreement(judged: list[Judgement]) -> dict[str, dict[str, Figure]]:
    subjects = {"level": [one.levels for one in judged if one.levels]} | {
        mark: [unit for one in judged for unit in one.votes.get(mark, [])] for mark in MARKS
    }
    rows = {}
    for subject, units in subjects.items():
        if compared := sum(len(unit) > 1 for unit in units):
            # With only yes and no, weights change nothing.
            scale = SCALE if subject == "level" else (0, 1)
            found = {
                "alpha": agreement.krippendorff_alpha(units, weighted=True),
                "kappa": agreement.fleiss_kappa(units, scale, weighted=True),
                "ac1": agreement.gwet_ac1(units, scale),
            }
            rows[subject] = {k: Figure(compared, x and round(x, 3)) for k, x in found.items()}
    return rows
