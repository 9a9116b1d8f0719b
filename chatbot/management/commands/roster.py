from pathlib import Path
from typing import Any

from django.core.management import CommandParser, call_command

from cefr_models.errors import LevelchatError
from cefr_models.tables import file_content
from chatbot.accounts.codes import as_meant
from chatbot.classes.lists.entries import Entry
from chatbot.classes.lists.reading import MAX_LIST_BYTES, read_class_list
from chatbot.classes.models import Classroom
from chatbot.management.base import JsonCommand


class Command(JsonCommand):
    help = "Add the learners of a class list to a class, or only show how it is read."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="CSV, TSV or xlsx")
        parser.add_argument("--class", dest="code", help="the class code")
        parser.add_argument("--dry-run", action="store_true", help="only print the learners")
        parser.add_argument("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")
        parser.add_argument("--surname-first", action="store_true", help="as in 'Lee Ann'")

    def handle(self, *args: str, file: Path, code: str | None, **options: Any) -> None:
        if not (code or options["dry_run"]):
            raise LevelchatError("Name the class with --class CODE, or use --dry-run")
        content = file_content(file, MAX_LIST_BYTES)
        found = read_class_list(content, file.name, options["encoding"], options["surname_first"])
        for note in found.notes:
            self.stderr.write(note, style_func=str)
        if options["dry_run"]:
            for entry in found.entries:
                self.show(entry)
        if found.problems:
            outcome = [] if options["dry_run"] else ["Nothing was saved."]
            raise LevelchatError("\n".join([*found.problems, *outcome]))
        if code and not options["dry_run"]:
            self.save(found.entries, code)

    def save(self, entries: list[Entry], code: str) -> None:
        from chatbot.classes.lists import importing

        call_command("migrate", interactive=False, verbosity=0)
        classroom = Classroom.objects.filter(code=as_meant(code)).first()
        if classroom is None:
            raise LevelchatError(f"No class has the code {code!r}")
        for entry, (status, member) in zip(
            entries, importing.save(classroom, entries), strict=True
        ):
            learner = member.learner
            sign_in_code = learner.sign_in_code if learner.teacher_has_code else None
            self.show(entry, status=status, code=sign_in_code)

    def show(self, entry: Entry, **more: str | None) -> None:
        self.emit(name=entry.name, email=entry.email or None, level=entry.level_code, **more)
