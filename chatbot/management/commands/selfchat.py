from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from cefr_models.errors import LevelchatError
from cefr_models.files import decoded
from cefr_models.levels import Level
from cefr_models.tables import MAX_TABLE_BYTES, file_content
from chatbot.management.base import JsonCommand, comma_separated
from decoding.selfchat.design import PAPER_COUNT, PAPER_METHODS, PAPER_UNMODIFIED_A_COUNT, Design
from decoding.strategies import chosen_strategy


class Command(JsonCommand):
    help = "Let the bot talk to itself. The same command again resumes the run."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--out", type=Path, required=True, help="JSON Lines, a line a dialogue")
        add("--preset", choices=["paper"], help="five methods x 50 a level, and 100 unmodified")
        add("--levels", type=comma_separated, default=list(Level.__members__))
        add("--strategies", type=comma_separated)
        add("--count", type=int, help="dialogues for each level and strategy (default 1)")
        add("--unmodified", type=int, help="more dialogues, by `none` and with no target")
        add("--messages", type=int, default=Design.messages, help="the opener included")
        add("--seed", type=int, default=Design.seed)
        add("--openers", type=Path, help='a file with one on each line, in place of "Hello!"')
        add("--model", help="a hub name or a folder")
        add("--batch", type=int, default=Design.batch, help="the most dialogues at once")
        add("--unsafe", action="store_true", help="turn the safety checks off")
        add("--workers", action="store_true", help="use the web app's workers, behind its learners")

    def handle(self, *args: str, out: Path, **options: Any) -> None:
        design = design_from(options)
        if not options["workers"]:
            from decoding.selfchat.run import run

            result = run(design, out, options["model"], not options["unsafe"])
        elif options["model"] or options["unsafe"]:
            raise LevelchatError("Workers keep their own model and their safety checks")
        elif not settings.REDIS_URL:
            raise LevelchatError("--workers needs LEVELCHAT_REDIS_URL: see docs/operations.md")
        else:
            from chatbot.workers.self_chats import run_on_workers

            result = run_on_workers(design, out)
        self.emit(out=str(out), **result)


def design_from(options: dict[str, Any]) -> Design:
    def given(name: str, default: Any) -> Any:
        return default if options[name] is None else options[name]

    paper = options["preset"] == "paper"
    count = given("count", PAPER_COUNT if paper else Design.count)
    strategies = given("strategies", PAPER_METHODS if paper else [chosen_strategy()])
    return Design(
        levels=tuple(dict.fromkeys(map(Level.parse, options["levels"]))),
        strategies=tuple(dict.fromkeys(strategies)),
        count=count,
        unmodified=given("unmodified", PAPER_UNMODIFIED_A_COUNT * count if paper else 0),
        openers=read_openers(options["openers"]) if options["openers"] else Design.openers,
        **{name: options[name] for name in ("messages", "seed", "batch")},
    )


def read_openers(path: Path) -> tuple[str, ...]:
    content = file_content(path)
    if len(content) > MAX_TABLE_BYTES:
        raise LevelchatError(f"{path} holds over {MAX_TABLE_BYTES // 10**6} MB")
    lines = decoded(content, path.name).splitlines()
    return tuple(" ".join(line.split()) for line in lines if line.strip())
