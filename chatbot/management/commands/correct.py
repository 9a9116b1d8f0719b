import sys
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict
from typing import Any

from django.core.management import CommandParser

from cefr_models.errors import LevelchatError
from cefr_models.files import streamed_lines
from cefr_models.mistakes.edits import Correction
from chatbot.management.base import JsonCommand

LINES_AHEAD = 64


class Command(JsonCommand):
    help = "Correct each line of standard input, which is a learner's message."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--model", help="a hub name or a folder")
        parser.add_argument("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")

    def handle(self, *args: str, model: str | None, encoding: str | None, **options: Any) -> None:
        from decoding.bot import Bot
        from decoding.scheduler import MAX_RUNNING
        from decoding.tutor.tutor import Tutor

        self.failed = False
        lines = enumerate(streamed_lines(sys.stdin.buffer, "The input", encoding), 1)
        # The bot is closed first, so that Ctrl-C does not wait for the lines in hand.
        with (
            ThreadPoolExecutor(MAX_RUNNING) as correctors,
            ThreadPoolExecutor(1) as printer,
            closing(Bot.load(model)) as bot,
        ):
            tutor = Tutor(bot)
            printed: deque[Future[None]] = deque()
            for number, line in lines:
                if text := line.strip():
                    correction = correctors.submit(tutor.correct, text)
                    printed.append(printer.submit(self.show, number, text, correction))
                if len(printed) > LINES_AHEAD:
                    printed.popleft().result()
            for pending in printed:
                pending.result()
        if self.failed:
            sys.exit(1)

    def show(self, number: int, text: str, correction: Future[Correction]) -> None:
        try:
            self.emit(**asdict(correction.result()))
        except LevelchatError as error:
            self.emit(**asdict(Correction.of(text)), error=f"Line {number}: {error}")
            self.stderr.write(f"Line {number}: {error}")
            self.failed = True
