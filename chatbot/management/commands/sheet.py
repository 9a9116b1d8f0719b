from pathlib import Path
from random import SystemRandom
from typing import Any

from django.core.management import CommandParser

from cefr_models.errors import LevelchatError
from cefr_models.tables import file_content
from chatbot.classes.spreadsheets import FORMATS
from chatbot.management.base import JsonCommand
from chatbot.studies.workbook import sheet_file
from decoding.studies.dialogues import read_dialogues
from decoding.studies.ratings import Rating
from decoding.studies.sheets import code_of


class Command(JsonCommand):
    help = "Write a blind rating sheet of all the dialogues, in a random order. `report` reads it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("dialogues", type=Path, help="the file that `selfchat` wrote")
        parser.add_argument("--out", type=Path, required=True, help="a new .xlsx or .csv file")

    def handle(self, *args: str, dialogues: Path, out: Path, **options: Any) -> None:
        kind = out.suffix[1:].lower()
        if kind not in FORMATS:
            raise LevelchatError(f"{out} must end in .xlsx or .csv")
        found = read_dialogues(file_content(dialogues), dialogues.name)
        SystemRandom().shuffle(found)
        content = sheet_file(((code_of(one), one, Rating()) for one in found), kind)
        try:
            # Never over an old one, which may hold days of work.
            with out.open("xb") as file:
                file.write(content)
        except OSError as error:
            raise LevelchatError(f"{out} was not written: {error.strerror}") from None
        self.emit(out=str(out), dialogues=len(found))
