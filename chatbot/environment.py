"""Reading settings from the environment and from Levelchat's home folder."""

import os
import secrets
from pathlib import Path

from django.utils.translation import to_language
from filelock import FileLock

from cefr_models.errors import LevelchatError
from cefr_models.files import replacing


def flag(name: str) -> bool:
    return os.environ.get(name, "").lower() in {"1", "true", "yes", "on"}


def positive_number(name: str, default: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or int(text) == 0:
        raise LevelchatError(f"{name} must be a whole number above 0, not {text!r}")
    return int(text)


def optional_number(name: str) -> int | None:
    return positive_number(name, default=1) if os.environ.get(name) else None


def translated_languages(folder: Path) -> list[tuple[str, str]]:
    locales = sorted(path.parents[1].name for path in folder.glob("*/LC_MESSAGES/django.mo"))
    return [(to_language(locale), locale) for locale in locales]


def store_secret(path: Path, secret: str) -> None:
    with replacing(path) as draft:
        draft.touch(mode=0o600)
        draft.write_text(secret)


def stored_secret(path: Path) -> str:
    """The secret in `path`, made on first use. Processes that start together get the same one."""
    if not path.exists():
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                store_secret(path, secrets.token_urlsafe(50))
    if secret := path.read_text().strip():
        return secret
    raise LevelchatError(f"{path} is empty: delete it, and a new key will be made")
