"""How well predicted levels agree with true ones."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import spearmanr


def agreement(predicted: Sequence[float], true: Sequence[float]) -> dict[str, float]:
    return {
        "count": len(true),
        "spearman": round(float(spearmanr(predicted, true).statistic), 3),
        "mae": round(float(np.abs(np.subtract(predicted, true)).mean()), 3),
    }
