"""How `serve` and `worker` begin and end."""

import os
import sys
from typing import NoReturn

from django.core.management import BaseCommand, call_command
from django.db import connection

from chatbot.checks import register_slow_checks

_MIGRATION_LOCK = int.from_bytes(b"levelcha")


def prepare(command: BaseCommand, loads_model: bool = True) -> None:
    if connection.vendor == "postgresql":
        # Processes that start together take turns.
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    call_command("migrate", interactive=False, verbosity=0)
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
    if loads_model:
        register_slow_checks()
    command.check()
    connection.close()


def stop_now() -> NoReturn:
    """A download or a forward pass cannot be interrupted, and Python would wait for it.

    Nothing is lost: unanswered turns are in the database for the next start.
    """
    sys.stderr.flush()
    os._exit(0)
