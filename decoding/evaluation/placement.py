"""The estimate of a learner's level, against examiners' ratings."""

import csv
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from cefr_models import corpora
from cefr_models.levels import Level
from cefr_models.placement import estimate_level
from cefr_models.scorer import Scorer
from cefr_models.training.agreement import agreement
from cefr_models.training.texts import Labelled


def examined_answers() -> list[Labelled]:
    """Each answer with the level that most of its three examiners gave."""
    path = corpora.local_file("evaluation_only/cefr_asag/labelled.csv")
    with path.open(encoding="utf-8", newline="") as file:
        return [Labelled(r["answer"], Level.parse(r["majority"])) for r in csv.DictReader(file)]


def measure_estimates(scorer: Scorer, answers: Sequence[Labelled]) -> dict[str, Any]:
    estimates = [estimate_level([answer.text], scorer.score) for answer in answers]
    true = [answer.level for answer in answers]
    shown = [(Level.nearest(found.low), Level.nearest(found.high)) for found in estimates]
    inside = [low <= level <= high for (low, high), level in zip(shown, true, strict=True)]
    return {
        **agreement([found.level for found in estimates], true),
        "bias": round(fmean(found.level for found in estimates) - fmean(true), 2),
        "in_range": round(fmean(inside), 3),
        "levels_in_range": round(fmean(high - low + 1 for low, high in shown), 2),
    }
