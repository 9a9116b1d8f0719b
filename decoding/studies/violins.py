"""Judged level by target: a panel for each strategy."""

import io
import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cefr_models.levels import Level
from decoding.studies.formats import SOURCES
from decoding.studies.judgements import Judgement
from decoding.studies.report import by_strategy

_COLOUR = "#08756a"
_PANELS_A_ROW = 3


def violins(source: str, judged: list[Judgement], kind: str = "png") -> bytes:
    groups = by_strategy(judged)
    columns = min(len(groups), _PANELS_A_ROW)
    rows = math.ceil(len(groups) / columns)
    figure = Figure(figsize=(0.6 + 3.4 * columns, 0.7 + 2.7 * rows), layout="constrained")
    for place, (strategy, group) in enumerate(groups.items(), 1):
        axes = figure.add_subplot(rows, columns, place)
        axes.set_title(strategy, parse_math=False)
        _draw(axes, group)
    figure.suptitle(SOURCES[source], fontweight="bold")
    figure.supxlabel("Target level")
    figure.supylabel("Judged level")
    content = io.BytesIO()
    figure.savefig(content, format=kind, dpi=130)
    return content.getvalue()


def _draw(axes: Axes, group: list[Judgement]) -> None:
    names = [level.name for level in Level]
    targets = [*names, None] if any(one.dialogue.level is None for one in group) else [*names]
    axes.plot([0, 5], [0, 5], ":", color="grey")
    for place, target in enumerate(targets):
        found = [one.levels for one in group if one.dialogue.level == target and one.levels]
        levels = [sum(given) / len(given) for given in found]
        if len(set(levels)) > 1:
            drawn: Any = axes.violinplot(levels, [place], widths=0.8, showextrema=False)
            drawn["bodies"][0].set(facecolor=_COLOUR, alpha=0.35)
        if levels:
            axes.plot(place, sum(levels) / len(levels), "o", color=_COLOUR)
    axes.set_xticks(range(len(targets)), [target or "none" for target in targets])
    axes.set_yticks(range(len(names)), names)
    axes.set(xlim=(-0.6, len(targets) - 0.4), ylim=(-0.3, 5.3))
