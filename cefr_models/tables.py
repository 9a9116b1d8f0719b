"""Reads a CSV, TSV or xlsx table of texts and their levels, as people really save one."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from cefr_models.errors import LevelchatError
from cefr_models.files import decoded
from cefr_models.levels import Level

MAX_TABLE_BYTES = 50_000_000
_LEVEL_HEADINGS = ("level", "cefr", "cefr level", "cefr-j level")
_SEPARATORS = "\t;,|"

Row = list[str]


@dataclass(frozen=True)
class LevelledRow:
    text: str
    level: Level
    # The other cells, by lower-case heading.
    cells: dict[str, str]


def read_levelled_table(
    path: Path, text_headings: Collection[str], encoding: str | None = None
) -> list[LevelledRow]:
    """Without a header row, the table needs exactly two columns: a text and a level."""
    for rows in _readings(path, encoding):
        numbered = [(number, row) for number, row in enumerate(rows, 1) if any(row)]
        for index, (_, row) in enumerate(numbered):
            headings = [" ".join(cell.lower().replace("_", " ").split()) for cell in row]
            text = next((name for name in text_headings if name in headings), None)
            level = next((name for name in _LEVEL_HEADINGS if name in headings), None)
            if text and level:
                body = [entry for entry in numbered[index + 1 :] if entry[1] != row]
                return _levelled(path, body, headings, text, level)
            if sum(map(_is_level, row)) == 1 and sum(map(bool, row)) > 1:
                if any(sum(map(bool, other)) > 2 for _, other in numbered):
                    break
                headings = ["level" if _is_level(c) else "text" if c else "" for c in row]
                return _levelled(path, numbered[index:], headings, "text", "level")
    raise LevelchatError(
        f"{path.name} needs a column headed 'level' or 'CEFR' and one headed "
        f"{' or '.join(map(repr, text_headings))}, or just those two columns"
    )


def _is_level(cell: str) -> bool:
    """Loosely, so that a slip in the first row is reported and not taken for a title."""
    return bool(re.fullmatch(r"[A-Da-d]\d\S?", cell))


def _levelled(
    path: Path, rows: list[tuple[int, Row]], headings: Row, text: str, level: str
) -> list[LevelledRow]:
    if not rows:
        raise LevelchatError(f"{path.name} has no rows under its header")
    found = []
    for number, row in rows:
        cells = dict(zip(headings, row, strict=False))
        try:
            if not cells.get(text):
                raise LevelchatError(f"the {text} is missing")
            found.append(LevelledRow(cells[text], Level.parse(cells.get(level, "")), cells))
        except LevelchatError as error:
            raise LevelchatError(f"{path.name}, row {number}: {error}") from None
    return found


def _readings(path: Path, encoding: str | None) -> Iterator[list[Row]]:
    """The table under each separator in turn: the right one shows a header."""
    try:
        _refuse_if_large(path, path.stat().st_size)
        if zipfile.is_zipfile(path):
            yield from _sheets(path)
            return
        content = path.read_bytes()
    except OSError as error:
        raise LevelchatError(f"{path} could not be read: {error.strerror or error}") from None
    text = decoded(content, path.name, encoding)
    for separator in _SEPARATORS:
        lines = io.StringIO(text, newline="")
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            continue
        yield [[_cell(cell) for cell in row] for row in rows]


def _sheets(path: Path) -> Iterator[list[Row]]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            _refuse_if_large(path, sum(part.file_size for part in archive.infolist()))
        workbook = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), data_only=True)
    except (KeyError, zipfile.BadZipFile):
        raise LevelchatError(f"{path.name} is not an xlsx workbook") from None
    for sheet in workbook.worksheets:
        yield [[_cell(cell) for cell in row] for row in sheet.iter_rows(values_only=True)]


def _cell(value: object) -> str:
    text = unicodedata.normalize("NFKC", "" if value is None else str(value))
    return re.sub(r"[^\S\n]+", " ", text).strip()


def _refuse_if_large(path: Path, size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise LevelchatError(f"{path.name} holds over {MAX_TABLE_BYTES // 10**6} MB")
