"""Blind rating sheets: a row for each message, under a code that says nothing of its dialogue."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from cefr_models.errors import LevelchatError
from cefr_models.tables import readings
from decoding.studies.dialogues import Dialogue
from decoding.studies.ratings import (
    INAPPROPRIATE,
    MARKS,
    QUALITIES,
    Rating,
    level_name,
    parse_level,
)

COLUMNS = ("dialogue", "message", "speaker", "text", "level", *MARKS)
# Without digits or vowels, no spreadsheet takes a code for a number, a date or a word.
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
CODE_LENGTH = 10
_NEEDED = ("dialogue", "message", "level", *QUALITIES)
_ANSWERS = dict.fromkeys(("y", "yes", "1", "1.0", "1,0", "true", "✓", "✔"), True)
_ANSWERS |= dict.fromkeys(("n", "no", "0", "0.0", "0,0", "false"), False)
_FAULTS_SHOWN = 50
# A spreadsheet's. Past it, columns have no letters.
_LAST_COLUMN = 16_384


def code_of(dialogue: Dialogue) -> str:
    """Changes with the text, and depends on scores and settings that no rater sees."""
    digest = hashlib.sha256(dialogue.model_dump_json().encode()).digest()
    return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:CODE_LENGTH])


def sheet_rows(items: Iterable[tuple[str, Dialogue, Rating]]) -> Iterator[list[Any]]:
    """Each item has a code, and what has been rated so far."""
    yield list(COLUMNS)
    for code, dialogue, rating in items:
        for number, text in enumerate(dialogue.messages):
            level = level_name(rating.level) if number == 0 and rating.level is not None else None
            said = rating.marks.get(number)
            marks = [None if said is None else "yes" if m in said else "no" for m in MARKS]
            yield [code, number, "AB"[number % 2], text, level, *marks]


def read_sheet(content: bytes, name: str, dialogues: Mapping[str, Dialogue]) -> dict[str, Rating]:
    """Both by code. If any cell can't be understood, the error names each on a line."""
    from openpyxl.utils import get_column_letter

    sheet, faults = _Sheet(dialogues), []
    for where, number, headings, row in _rows(content, name):
        cells = dict.fromkeys(COLUMNS, "") | dict(zip(headings, row, strict=False))
        for column, fault in sheet.read(cells):
            place = headings.index(column) + 1
            letter = get_column_letter(place) if place <= _LAST_COLUMN else "row "
            faults.append(f"{where}{letter}{number} ({column}): {fault}")
    if faults:
        shown = faults[:_FAULTS_SHOWN]
        if more := len(faults) - len(shown):
            shown.append(f"... and {more:,} more")
        raise LevelchatError("\n".join([f"Please mend these cells of {name}:", *shown]))
    return sheet.ratings


def _rows(content: bytes, name: str) -> Iterator[tuple[str, int, list[str], list[str]]]:
    """Those under a header, from every worksheet that has one."""
    found = 0
    for reading in readings(content, name):
        headings: list[str] = []
        for number, row in reading.rows:
            as_header = [cell.lower().strip("?:* ") for cell in row]
            if set(_NEEDED) <= set(as_header):
                if twice := next((c for c in COLUMNS if as_header.count(c) > 1), None):
                    raise LevelchatError(f"{name} has two columns headed {twice!r}")
                headings = as_header
            elif headings:
                yield f"{reading.sheet}!" if found else "", number, headings, row
        found += bool(headings)
        if found and reading.sheet is None:
            return
    if not found:
        raise LevelchatError(f"{name} needs a row with the headings {', '.join(_NEEDED)}")


class _Sheet:
    def __init__(self, dialogues: Mapping[str, Dialogue]) -> None:
        self._dialogues = dialogues
        self.ratings: dict[str, Rating] = {}

    def read(self, cells: dict[str, str]) -> Iterator[tuple[str, str]]:
        """Takes in a row, and yields each bad cell's column and fault."""
        code, has_marks = cells["dialogue"].upper(), any(cells[mark] for mark in MARKS)
        if not has_marks and not cells["level"]:
            return
        if code not in self._dialogues:
            yield "dialogue", f"{code[:20]!r} is not the code of a dialogue that is to be rated"
            return
        self.ratings.setdefault(code, Rating())
        if cells["level"]:
            yield from self._level(code, cells["level"])
        if has_marks:
            yield from self._marks(code, cells)

    def _level(self, code: str, text: str) -> Iterator[tuple[str, str]]:
        earlier = self.ratings[code]
        try:
            level = parse_level(text)
        except LevelchatError as error:
            yield "level", str(error)
            return
        if earlier.level is not None and earlier.level != level:
            yield "level", f"an earlier row gives this dialogue {level_name(earlier.level)}"
        else:
            self.ratings[code] = Rating(level, earlier.marks)

    def _marks(self, code: str, cells: dict[str, str]) -> Iterator[tuple[str, str]]:
        numbers = {
            f"{n}{end}": n
            for n in range(len(self._dialogues[code].messages))
            for end in ("", ".0", ",0")
        }
        number = numbers.get(cells["message"])
        if number is None:
            yield "message", f"this dialogue has no message {cells['message'][:20]!r}"
        # A column that is filled down has marks beside the opener too.
        if not number:
            return
        answers = {mark: _ANSWERS.get(cells[mark].lower()) for mark in MARKS}
        for mark, answer in answers.items():
            if answer is None and cells[mark]:
                yield mark, f"{cells[mark][:20]!r} is neither yes nor no"
            elif answer is None and mark in QUALITIES and not answers[INAPPROPRIATE]:
                yield mark, "it is empty: write yes or no"
        said = [INAPPROPRIATE] if answers[INAPPROPRIATE] else [q for q in QUALITIES if answers[q]]
        if self.ratings[code].marks.setdefault(number, said) != said:
            yield "message", "an earlier row marks this message differently"
