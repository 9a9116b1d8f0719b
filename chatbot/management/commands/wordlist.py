from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from cefr_models.word_lists import import_word_list, imported_list_path, read_word_list
from chatbot.management.base import JsonCommand


class Command(JsonCommand):
    help = "Use an English Vocabulary Profile export, or any table of words and levels."

    def add_arguments(self, parser: CommandParser) -> None:
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("file", nargs="?", type=Path, help="CSV, TSV or xlsx")
        source.add_argument("--reset", action="store_true", help="go back to the default list")
        parser.add_argument("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")
        parser.add_argument("--dry-run", action="store_true", help="only print the entries")

    def handle(self, *args: str, file: Path | None, dry_run: bool, **options: Any) -> None:
        if file is None:
            if not dry_run:
                imported_list_path().unlink(missing_ok=True)
                self.stderr.write("The default list serves from the next start.", style_func=str)
        elif dry_run:
            for entry in read_word_list(file, options["encoding"]):
                self.emit(word=entry.headword, level=entry.level.name, pos=entry.part_of_speech)
        else:
            headwords = {entry.headword for entry in import_word_list(file, options["encoding"])}
            phrases = sum(" " in headword for headword in headwords)
            self.emit(words=len(headwords) - phrases, phrases=phrases)
            self.stderr.write("This list serves from the next start.", style_func=str)
