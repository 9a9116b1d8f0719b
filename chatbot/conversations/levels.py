"""The levels as a learner sees them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from cefr_models.levels import Level

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from cefr_models.placement import Estimate


@dataclass(frozen=True)
class LevelGuide:
    code: str
    name: "StrOrPromise"
    description: "StrOrPromise"
    # Never translated: it shows the English that the bot will speak.
    example: str


LEVEL_GUIDES = [
    LevelGuide("A1", _("Very easy"), _("I know some words."), "I like cats. Do you have a cat?"),
    LevelGuide(
        "A2",
        _("Easy"),
        _("I can talk about my day."),
        "What did you do last weekend?",
    ),
    LevelGuide(
        "B1",
        _("Medium"),
        _("I can tell a story."),
        "If you could live anywhere, where would you go?",
    ),
    LevelGuide(
        "B2",
        _("A little hard"),
        _("I can explain my ideas."),
        "Do the benefits of city life make up for the stress?",
    ),
    LevelGuide(
        "C1",
        _("Hard"),
        _("I can talk about hard things."),
        "To what extent does our upbringing shape our ambitions?",
    ),
    LevelGuide(
        "C2",
        _("Very hard"),
        _("I can talk about anything."),
        "Hindsight has a way of making sheer luck look like shrewd judgement.",
    ),
]

LEVEL_CHOICES = [(level.value, level.name) for level in Level]


def nearest_code(level: float | None) -> str:
    return "" if level is None else Level.nearest(level).name


def estimated_codes(estimate: "Estimate") -> list[str]:
    """One level, or until the estimate is settled the two ends of its range."""
    shown = [estimate.level] if estimate.settled else [estimate.low, estimate.high]
    return list(dict.fromkeys(map(nearest_code, shown)))
