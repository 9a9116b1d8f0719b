from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandParser, call_command

from cefr_models.errors import LevelchatError
from cefr_models.files import replacing
from cefr_models.tables import file_content
from chatbot.classes.spreadsheets import as_csv
from chatbot.management.base import JsonCommand
from chatbot.studies import results
from chatbot.studies.models import Study
from decoding.studies.dialogues import read_dialogues
from decoding.studies.judgements import Judgement, judgements
from decoding.studies.ratings import HUMAN, MODEL, Work
from decoding.studies.sheets import code_of, read_sheet


class Command(JsonCommand):
    help = "Give a study's figures, from a file of dialogues and its sheets or from the database."

    def add_arguments(self, parser: CommandParser) -> None:
        origin = parser.add_mutually_exclusive_group(required=True)
        origin.add_argument("dialogues", nargs="?", type=Path, help="what `selfchat` wrote")
        origin.add_argument("--study", help="the id in a study's address")
        sheets: dict[str, Any] = {"nargs": "+", "action": "extend", "type": Path, "default": []}
        parser.add_argument("--human", **sheets, help="sheets rated by people, one for each")
        parser.add_argument("--model-labelled", **sheets, help="sheets rated by models")
        parser.add_argument("--format", choices=["json", "csv", "latex"], default="json")
        parser.add_argument("--plots", type=Path, help="a folder for the violin plots")

    def handle(self, *args: str, format: str, plots: Path | None, **options: Any) -> None:
        from decoding.studies import formats, report

        sheets = {HUMAN: options["human"], MODEL: options["model_labelled"]}
        if options["study"] and any(sheets.values()):
            raise LevelchatError("A study's sheets are imported on its page")
        judged = (
            from_study(options["study"])
            if options["study"]
            else from_files(options["dialogues"], sheets)
        )
        if not judged:
            raise LevelchatError("There are neither ratings nor automatic scores to report on")
        tables = report.tables(judged)
        if format == "json":
            for record in formats.records(tables):
                self.emit(**record)
        elif format == "csv":
            rows = as_csv(formats.spreadsheet_rows(tables)).decode("utf-8-sig")
            self.stdout.write(rows.replace("\r\n", "\n"))
        else:
            self.stdout.write(formats.latex(tables))
        if plots:
            draw(judged, plots)


def from_study(name: str) -> dict[str, list[Judgement]]:
    call_command("migrate", interactive=False, verbosity=0)
    try:
        return results.judged(Study.objects.get(pk=name))
    except (Study.DoesNotExist, ValidationError):
        raise LevelchatError(f"No study has the id {name!r}") from None


def from_files(path: Path, sheets: dict[str, list[Path]]) -> dict[str, list[Judgement]]:
    dialogues = read_dialogues(file_content(path), path.name)
    by_code = {code_of(dialogue): dialogue for dialogue in dialogues}
    raters: dict[str, list[Work]] = {source: [] for source in sheets}
    sources: dict[Path, str] = {}
    for source, files in sheets.items():
        for file in dict.fromkeys(file.resolve() for file in files):
            if sources.setdefault(file, source) != source:
                raise LevelchatError(f"{file.name} is given as both human and model-labelled")
            ratings = read_sheet(file_content(file), file.name, by_code)
            if not ratings:
                raise LevelchatError(f"{file.name} has no ratings in it")
            raters[source].append({by_code[code].id: found for code, found in ratings.items()})
    return judgements(dialogues, raters)


def draw(judged: dict[str, list[Judgement]], folder: Path) -> None:
    from decoding.studies.violins import violins

    try:
        for source, found in judged.items():
            for kind in ("png", "pdf"):
                with replacing(folder / f"{source}.{kind}") as partial:
                    partial.write_bytes(violins(source, found, kind))
    except OSError as error:
        raise LevelchatError(f"{folder} could not be written: {error.strerror}") from None
