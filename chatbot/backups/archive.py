"""A backup's file: a zip of a manifest, the database, the secret key and the user's own files."""

import errno
import json
import os
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from cefr_models.errors import LevelchatError
from cefr_models.files import replacing

# Raise it when an earlier Levelchat would misread a backup.
FORMAT = 1
MANIFEST, DATABASE, SECRET_KEY = "levelchat-backup.json", "database", "secret-key"
_OWN = ("word_list.csv", "models", "locale")


class Manifest(BaseModel):
    format: int = FORMAT
    made_at: datetime
    database: str
    migrations: list[tuple[str, str]]
    files: list[str]


class NewerBackup(LevelchatError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} was made by a newer Levelchat. Upgrade this one first.")


def own_files(folder: Path) -> dict[str, Path]:
    """The imported word list, retrained models and translations, by their names in a backup."""

    def under(top: Path) -> Iterator[Path]:
        return (path for path in [top, *sorted(top.rglob("*"))] if path.is_file())

    found = (path for name in _OWN for path in under(folder / name))
    return {path.relative_to(folder).as_posix(): path for path in found}


def pack(path: Path, manifest: Manifest, secret_key: str, files: dict[str, Path]) -> None:
    with replacing(path) as draft:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(
                file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
            ) as zipped:
                zipped.writestr(MANIFEST, manifest.model_dump_json(indent=2))
                zipped.writestr(SECRET_KEY, secret_key)
                for name, source in files.items():
                    zipped.write(source, name)
            file.flush()
            os.fsync(file.fileno())


def is_backup(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as zipped:
        return MANIFEST in zipped.namelist()


def unpack(path: Path, folder: Path) -> Manifest:
    """Reads every part to its end, which checks its checksum."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as zipped:
                described = json.loads(zipped.read(MANIFEST))
                if described["format"] > FORMAT:
                    raise NewerBackup(path)
                manifest = Manifest.model_validate(described)
                zipped.extractall(folder, [SECRET_KEY, DATABASE, *manifest.files])
        except NewerBackup:
            raise
        except Exception as error:
            # A damaged zip can raise nearly anything, but not for a full disk.
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise
            raise LevelchatError(f"{path} is damaged, or is not a Levelchat backup") from None
    return manifest
