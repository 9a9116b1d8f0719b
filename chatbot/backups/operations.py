"""Making a backup and putting one back, both while the app runs."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from filecmp import cmp
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from cefr_models.errors import LevelchatError
from cefr_models.files import replacing
from cefr_models.paths import home
from chatbot.backups import archive, postgresql, sqlite
from chatbot.backups.archive import DATABASE, SECRET_KEY, Manifest
from chatbot.environment import store_secret

_ENGINES = {"sqlite": sqlite, "postgresql": postgresql}


def back_up(path: Path) -> Manifest:
    """Migrates nothing, so it also serves before an upgrade."""
    with _workplace("The backup failed") as folder:
        is_blank = path.is_file() and not path.stat().st_size
        if path.exists() and not is_blank and not archive.is_backup(path):
            raise LevelchatError(f"{path} exists and is not a backup. Name another file.")
        if not (migrations := _applied_migrations()):
            raise LevelchatError(f"There is no data to back up. Is {home()} the right home?")
        files = archive.own_files(home())
        manifest = Manifest(
            made_at=timezone.now(),
            database=connection.vendor,
            migrations=migrations,
            files=list(files),
        )
        _ENGINES[connection.vendor].dump(folder / DATABASE)
        archive.pack(path, manifest, settings.SECRET_KEY, {DATABASE: folder / DATABASE} | files)
    return manifest


def restore(path: Path, tell: Callable[[str], None]) -> Manifest:
    """Ids that were used since the backup are not used again: open pages still hold them."""
    engine = _ENGINES[connection.vendor]
    with _workplace("The restore failed") as folder:
        manifest = archive.unpack(path, folder)
        secret_key = (folder / SECRET_KEY).read_text(encoding="utf-8")
        _refuse_if_unfit(path, manifest, secret_key)
        engine.prepare(folder / DATABASE)
        _keep_what_is_here(tell)
        engine.load(folder / DATABASE)
        if key_changed := secret_key != settings.SECRET_KEY:
            store_secret(home() / SECRET_KEY, secret_key)
        if _put_files_back(folder) or key_changed:
            tell("The secret key or your own files changed. If Levelchat is running, restart it.")
    return manifest


def _refuse_if_unfit(path: Path, manifest: Manifest, secret_key: str) -> None:
    if not set(manifest.migrations) <= set(MigrationLoader(None).disk_migrations):
        raise archive.NewerBackup(path)
    if manifest.database != connection.vendor:
        raise LevelchatError(
            f"{path} is a backup of {manifest.database}, and this Levelchat uses "
            f"{connection.vendor}. To move between them, see docs/install.md."
        )
    if os.environ.get("LEVELCHAT_SECRET_KEY") and secret_key != settings.SECRET_KEY:
        raise LevelchatError(
            "LEVELCHAT_SECRET_KEY is not the backup's key, so no sign-in code would work. "
            f"Unset it, or set it to what `unzip -p {path} {SECRET_KEY}` prints."
        )


def _keep_what_is_here(tell: Callable[[str], None]) -> None:
    kept = home() / "backups" / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
    kept.parent.mkdir(mode=0o700, exist_ok=True)
    if _ENGINES[connection.vendor].set_aside_if_damaged(damaged := kept.with_suffix(".damaged")):
        tell(f"The database was damaged, and is now {damaged}")
    if not _applied_migrations():
        call_command("migrate", interactive=False, verbosity=0)
    back_up(kept)
    tell(f"What was here before is in {kept}")


def _put_files_back(folder: Path) -> bool:
    """Whether any changed."""
    present, wanted = archive.own_files(home()), archive.own_files(folder)
    extra = present.keys() - wanted.keys()
    changed = [
        n for n in wanted if n not in present or not cmp(present[n], wanted[n], shallow=False)
    ]
    for name in extra:
        present[name].unlink()
    for name in changed:
        with replacing(home() / name) as draft:
            shutil.move(wanted[name], draft)
    return bool(extra or changed)


def _applied_migrations() -> list[tuple[str, str]]:
    return sorted(MigrationRecorder(connection).applied_migrations())


@contextmanager
def _workplace(failure: str) -> Iterator[Path]:
    try:
        with TemporaryDirectory(dir=home(), prefix=".partial-") as folder:
            yield Path(folder)
    except (OSError, DatabaseError, sqlite3.Error) as error:
        raise LevelchatError(f"{failure}: {' '.join(str(error).split())}") from None
