"""The strategies by name. Built-in ones are entry points, just like another package's."""

import os
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from cefr_models.errors import LevelchatError

GROUP = "levelchat.strategies"
BUILT_IN = (
    "none",
    "prompt",
    "vocab",
    "vocab-extended",
    "rerank",
    "rerank-penalty",
    "rerank-penalty-filter",
    "adaptive",
)


@cache
def registry() -> dict[str, EntryPoint]:
    """Each entry point is a function from a Kit to a Strategy."""
    built_in = {
        name: EntryPoint(name, f"{__name__}.{name.replace('-', '_')}:build", GROUP)
        for name in BUILT_IN
    }
    added = {point.name: point for point in entry_points(group=GROUP)}
    return built_in | {name: point for name, point in added.items() if name not in built_in}


def chosen_strategy(name: str | None = None) -> str:
    name = name or os.environ.get("LEVELCHAT_STRATEGY") or "adaptive"
    if name not in registry():
        raise LevelchatError(f"{name!r} is not a strategy: use one of {', '.join(registry())}")
    return name
