"""Figures with 95% bootstrap intervals. A row is a dialogue, since its replies go together."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.stats import rankdata

_RESAMPLES = 2000
# Resamples are drawn in parts, so that a large study takes no more memory than a small one.
_VALUES_AT_ONCE = 1_000_000

Statistic = Callable[..., np.ndarray]


def estimate(rows: Sequence[Sequence[float]], statistic: Statistic) -> list[float] | None:
    """The figure and its bounds. `statistic` takes each column, and works along the last axis."""
    if not rows:
        return None
    columns, count = np.array(rows, dtype=float).T, len(rows)
    chance, at_once = np.random.default_rng(0), max(_VALUES_AT_ONCE // count, 1)
    draws = (
        chance.integers(count, size=(min(at_once, _RESAMPLES - done), count))
        for done in range(0, _RESAMPLES, at_once)
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        figure = statistic(*columns)
        if np.isnan(figure):
            return None
        resampled = np.concatenate([statistic(*columns[:, drawn]) for drawn in draws])
    return [round(float(x), 3) for x in (figure, *np.nanpercentile(resampled, [2.5, 97.5]))]


def difference(statistic: Statistic) -> Statistic:
    """For paired rows: the first two columns' figure minus that of the last two."""
    return lambda a, b, c, d: statistic(a, b) - statistic(c, d)


def pearson(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """NaN if either is constant. SciPy's would warn of each such resample."""
    # Less the first value, a constant column is exactly zero, whatever its mean rounds to.
    a, b = (x - x[..., :1] for x in (first, second))
    a, b = (x - x.mean(-1, keepdims=True) for x in (a, b))
    return (a * b).sum(-1) / np.sqrt((a * a).sum(-1) * (b * b).sum(-1))


def spearman(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """SciPy's own has no batched form."""
    return pearson(rankdata(first, axis=-1), rankdata(second, axis=-1))


def mean_absolute_error(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.abs(first - second).mean(-1)


def ratio(parts: np.ndarray, wholes: np.ndarray) -> np.ndarray:
    return parts.sum(-1) / wholes.sum(-1)


def percentage(parts: np.ndarray, wholes: np.ndarray) -> np.ndarray:
    return 100 * ratio(parts, wholes)
