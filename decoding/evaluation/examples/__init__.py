"""Model-written learners' English. Nothing is tuned on a test file."""

import re
from dataclasses import dataclass
from pathlib import Path

from cefr_models.levels import Level
from cefr_models.training.texts import Labelled

_FOLDER = Path(__file__).parent
# As in "He [go>goes] home.", with a bar between fixes that are equally good.
_MARKED = re.compile(r"(.*)\[(.*)>(.*)\](.*)")


@dataclass(frozen=True)
class Mistake:
    text: str
    fixes: list[str]


def mistakes(tuning: bool) -> list[Mistake]:
    lines = _lines("errors_tuning.txt" if tuning else "errors_test.txt")
    return [
        Mistake(before + wrong + after, [before + fix + after for fix in right.split("|")])
        for line in lines
        for before, wrong, right, after in _MARKED.findall(line)
    ]


def tempting_sentences() -> list[str]:
    """Correct or informal English that a corrector is tempted to change, for tuning."""
    return _lines("correct_tuning.txt")


def answers() -> list[Labelled]:
    """Learners' answers at each level, for tuning."""
    rows = (line.split("\t") for line in _lines("answers_tuning.tsv"))
    return [Labelled(text, Level.parse(level)) for level, text in rows]


def _lines(name: str) -> list[str]:
    return (_FOLDER / name).read_text("utf-8").splitlines()
