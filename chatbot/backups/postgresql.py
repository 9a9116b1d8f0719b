"""Copies go through PostgreSQL's own programs, and touch only Levelchat's tables."""

import os
import subprocess
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import connection

from cefr_models.errors import LevelchatError

# A request that holds one table and wants another can deadlock with the restore.
_ATTEMPTS, _DEADLOCK = 5, "40P01"
_LAST_IDS = "SELECT format('%I.%I', schemaname, sequencename) AS name, last_value FROM pg_sequences"
_NOTE_IDS = f"CREATE TEMPORARY TABLE used AS {_LAST_IDS}"
_SKIP_USED_IDS = (
    f"SELECT setval(name::regclass, used.last_value) FROM used JOIN ({_LAST_IDS}) AS restored "
    "USING (name) WHERE used.last_value > coalesce(restored.last_value, 0)"
)


def dump(copy: Path) -> None:
    _run("pg_dump", "--format=custom", f"--file={copy}", *(f"--table={t}" for t in _tables()))


def prepare(copy: Path) -> None:
    """Reads the whole dump. `pg_restore --clean` would leave a newer version's tables behind."""
    _run("pg_restore", "--no-owner", "--no-privileges", f"--file={copy}.sql", str(copy))


def set_aside_if_damaged(place: Path) -> bool:
    """Its files are the server's business."""
    return False


def load(copy: Path) -> None:
    options = ["--no-psqlrc", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1"]
    before = f"SET client_min_messages = error; {_NOTE_IDS}; DROP TABLE {', '.join(_tables())}"
    steps = [f"--command={before}", f"--file={copy}.sql", f"--command={_SKIP_USED_IDS}"]
    for attempts_left in reversed(range(_ATTEMPTS)):
        try:
            _run("psql", *options, "--set=VERBOSITY=verbose", *steps)
            break
        except LevelchatError as error:
            if not attempts_left or _DEADLOCK not in str(error):
                raise
    call_command("migrate", interactive=False, verbosity=0)


def _tables() -> list[str]:
    """By their names and not by today's models, which an older database does not match."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    names = connection.introspection.table_names()
    return [connection.ops.quote_name(name) for name in names if name.startswith(prefixes)]


def _run(program: str, *arguments: str) -> None:
    """The connection goes by the environment: any user of a machine can read a command line."""
    given = connection.settings_dict
    named = {name: given[name] for name in ("USER", "PASSWORD", "HOST", "PORT")}
    named |= {"DATABASE": given["NAME"], **given["OPTIONS"]}
    variables = {f"PG{name.upper()}": str(value) for name, value in named.items() if value}
    try:
        done = subprocess.run(
            [program, "--no-password", *arguments],
            env=os.environ | variables,
            capture_output=True,
            text=True,
            errors="replace",
        )
    except FileNotFoundError:
        raise LevelchatError(f"{program} is not on PATH: install PostgreSQL's client") from None
    if done.returncode:
        raise LevelchatError(f"{program} failed: {' '.join(done.stderr.splitlines()[:2])}")
