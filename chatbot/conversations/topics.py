"""What a learner can choose to talk about."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Topic:
    picture: str
    name: "StrOrPromise"


FREE_TALK = Topic("💬", _("Anything"))
FIND_MY_LEVEL = Topic("🧭", _("Find my level"))

# Each key is the noun phrase that the bot is given.
TOPICS = {
    "": FREE_TALK,
    "food": Topic("🍕", _("Food")),
    "animals": Topic("🐶", _("Animals")),
    "family and friends": Topic("🏡", _("Family and friends")),
    "school": Topic("🎒", _("School")),
    "sport": Topic("⚽", _("Sport")),
    "music": Topic("🎵", _("Music")),
    "games": Topic("🎮", _("Games")),
    "films and books": Topic("🎬", _("Films and books")),
    "travel": Topic("🚂", _("Travel")),
    "work": Topic("💼", _("Work")),
}
