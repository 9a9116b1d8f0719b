"""Figures with 95% bootstrap intervals. A row is a dialogue, since its replies go together."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.stats import rankdata

_RESAMPLES = 2000

Statistic = Callable[[np.ndarray, np.ndarray], np.ndarray]


def estimate(rows: Sequence[tuple[float, float]], statistic: Statistic) -> list[float] | None:
    """The figure and its bounds. `statistic` works along the last axis of two columns."""
    if not rows:
        return None
    first, second = np.array(rows, dtype=float).T
    draws = np.random.default_rng(0).integers(len(rows), size=(_RESAMPLES, len(rows)))
    with np.errstate(invalid="ignore", divide="ignore"):
        figure, resampled = statistic(first, second), statistic(first[draws], second[draws])
    if np.isnan(figure):
        return None
    return [round(float(x), 3) for x in (figure, *np.nanpercentile(resampled, [2.5, 97.5]))]


def spearman(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """SciPy's own has no batched form."""
    a, b = (rankdata(x, axis=-1) - (x.shape[-1] + 1) / 2 for x in (first, second))
    return (a * b).sum(-1) / np.sqrt((a * a).sum(-1) * (b * b).sum(-1))


def mean_absolute_error(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.abs(first - second).mean(-1)


def ratio(parts: np.ndarray, wholes: np.ndarray) -> np.ndarray:
    return parts.sum(-1) / wholes.sum(-1)
