from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from chatbot.backups.operations import restore
from chatbot.management.base import JsonCommand


class Command(JsonCommand):
    help = "Replace all data with a backup's. What it replaces is kept in LEVELCHAT_HOME/backups."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="as the backup command wrote it")

    def handle(self, *args: str, file: Path, **options: Any) -> None:
        manifest = restore(file, tell=partial(self.stderr.write, style_func=str))
        self.emit(file=str(file), made_at=manifest.made_at.isoformat())
