from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from chatbot.backups.operations import back_up
from chatbot.management.base import JsonCommand


class Command(JsonCommand):
    help = "Write the database, the secret key and your own files to one file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="an earlier backup of this name is replaced")

    def handle(self, *args: str, file: Path, **options: Any) -> None:
        manifest = back_up(file)
        self.emit(file=str(file), made_at=manifest.made_at.isoformat(), bytes=file.stat().st_size)
