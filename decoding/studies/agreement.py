"""Agreement between raters. A unit is the ratings that one dialogue or message got.

Alpha is NLTK's. The packages that have the other two for any number of raters are under the
GPL or pin an old SciPy, so these follow Gwet's formulas (Handbook of Inter-Rater Reliability).
"""

from collections.abc import Sequence

import numpy as np

Units = Sequence[Sequence[float]]


def krippendorff_alpha(units: Units, weighted: bool) -> float | None:
    """Weighted, it is the interval alpha. None if all ratings that can be compared are alike."""
    from nltk.metrics import AnnotationTask, binary_distance, interval_distance

    rows = [
        (rater, item, value)
        for item, unit in enumerate(units)
        for rater, value in enumerate(unit)
        if len(unit) > 1
    ]
    if len({value for *_, value in rows}) < 2:
        return None
    return AnnotationTask(rows, interval_distance if weighted else binary_distance).alpha()


def fleiss_kappa(units: Units, scale: Sequence[float], weighted: bool) -> float | None:
    """The weights are quadratic."""
    gaps = np.subtract.outer(scale, scale) / np.ptp(scale)
    weights = 1 - gaps**2 if weighted else np.eye(len(scale))
    counts = _counts(units, scale)
    shares = _shares(counts)
    return _beyond_chance(counts, weights, shares @ weights @ shares)


def gwet_ac1(units: Units, scale: Sequence[float]) -> float | None:
    counts = _counts(units, scale)
    shares = _shares(counts)
    return _beyond_chance(counts, np.eye(len(scale)), shares @ (1 - shares) / (len(scale) - 1))


def _counts(units: Units, scale: Sequence[float]) -> np.ndarray:
    return np.array([[unit.count(value) for value in scale] for unit in units])


def _shares(counts: np.ndarray) -> np.ndarray:
    return (counts / counts.sum(1, keepdims=True)).mean(0)


def _beyond_chance(counts: np.ndarray, weights: np.ndarray, chance: float) -> float | None:
    counts = counts[counts.sum(1) > 1]
    if not len(counts) or np.isclose(chance, 1):
        return None
    raters = counts.sum(1)
    observed = ((counts * (counts @ weights - 1)).sum(1) / (raters * (raters - 1))).mean()
    return float((observed - chance) / (1 - chance))
