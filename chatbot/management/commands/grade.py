import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

from django.core.management import CommandParser

from cefr_models.files import decoded
from cefr_models.vocabulary import Vocabulary
from chatbot.management.base import JsonCommand

LINES_AT_ONCE = 2000


class Command(JsonCommand):
    help = "Give each line of standard input a level from 0 (A1) to 5 (C2)."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--words", action="store_true", help="each line is a word")
        parser.add_argument("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")

    def handle(self, *args: str, words: bool, encoding: str | None, **options: Any) -> None:
        grade = self.word_grader() if words else self.text_grader()
        for lines in batches(encoding):
            texts = [line.strip() for line in lines if line.strip()]
            for text, level in zip(texts, grade(texts), strict=True):
                self.emit(text=text, level=round(level, 3))

    def word_grader(self) -> Callable[[list[str]], list[float]]:
        vocabulary = Vocabulary.load()
        if vocabulary.missing:
            self.stderr.write(f"Predicted levels serve: {vocabulary.missing}")
        return lambda texts: [vocabulary.level(text) for text in texts]

    def text_grader(self) -> Callable[[list[str]], list[float]]:
        from cefr_models.scorer import Scorer

        return Scorer.load().score


def batches(encoding: str | None) -> Iterator[list[str]]:
    if sys.stdin.isatty():
        yield from ([line] for line in sys.stdin)
        return
    lines = re.split(r"\r\n?|\n", decoded(sys.stdin.buffer.read(), "The input", encoding))
    for start in range(0, len(lines), LINES_AT_ONCE):
        yield lines[start : start + LINES_AT_ONCE]
