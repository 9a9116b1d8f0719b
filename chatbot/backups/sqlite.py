"""Copies go through SQLite's own backup, which is one transaction beside the app's."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.core.management import call_command
from django.db import connection

from cefr_models.errors import LevelchatError

_SECONDS_TO_WAIT_FOR_A_WRITER = 60


def dump(copy: Path) -> None:
    _copy(_live(), copy)
    if not _is_sound(copy):
        raise LevelchatError(f"{_live()} is damaged, so no backup was made")


def prepare(copy: Path) -> None:
    """Checks and migrates the copy, so that the app never meets it in an older shape."""
    if not _is_sound(copy):
        raise LevelchatError("The backup's database is damaged")
    live = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = copy
    try:
        call_command("migrate", interactive=False, verbosity=0)
    finally:
        connection.close()
        connection.settings_dict["NAME"] = live


def set_aside_if_damaged(place: Path) -> bool:
    """SQLite can neither copy such a file nor write over it."""
    if _is_sound(_live()):
        return False
    for ending in ("", "-wal", "-shm"):
        if (part := Path(f"{_live()}{ending}")).exists():
            part.replace(f"{place}{ending}")
    return True


def load(copy: Path) -> None:
    with _opened(_live()) as live, _opened(copy) as restored, restored:
        for table, last_id in live.execute("SELECT name, seq FROM sqlite_sequence"):
            raised = "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?"
            if not restored.execute(raised, [last_id, table]).rowcount:
                restored.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, last_id])
    _copy(copy, _live())


def _live() -> Path:
    return Path(connection.settings_dict["NAME"])


def _opened(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(path, timeout=_SECONDS_TO_WAIT_FOR_A_WRITER))


def _copy(source: Path, target: Path) -> None:
    with _opened(source) as reading, _opened(target) as writing:
        reading.backup(writing)


def _is_sound(path: Path) -> bool:
    try:
        with _opened(path) as database:
            return database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return False
        raise
