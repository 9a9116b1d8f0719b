"""The activities that come with Levelchat."""

import tomllib
from pathlib import Path

from cefr_models.levels import Level
from chatbot.classes.models import Activity


def shipped_activities() -> dict[str, Activity]:
    """Unsaved, by key."""
    entries = tomllib.loads(Path(__file__).with_name("library.toml").read_text("utf-8"))
    return {
        key: Activity(**entry | {"level": Level[entry["level"]].value})
        for key, entry in entries.items()
    }
