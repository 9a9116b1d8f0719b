"""Reads a CSV, TSV or xlsx table as people really save one."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cefr_models.errors import LevelchatError
from cefr_models.files import decoded
from cefr_models.levels import Level

MAX_TABLE_BYTES = 50_000_000
_LEVEL_HEADINGS = ("level", "cefr", "cefr level", "cefr-j level")
_SEPARATORS = "\t;,|"
_SEPARATOR_LINE = re.compile(r'"?sep=([^\w"\r\n])"?[^\r\n]*', re.IGNORECASE)
_BYTES_A_CELL = 10
_MOST_PARTS = 5000

Row = list[str]


@dataclass(frozen=True)
class Reading:
    # Those that are not empty, each with its number.
    rows: list[tuple[int, Row]]
    sheet: str | None = None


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
    for reading in readings(file_content(path), path.name, encoding):
        numbered = reading.rows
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


def file_content(path: Path, most_bytes: int = MAX_TABLE_BYTES) -> bytes:
    """At most one byte more than `readings` will take."""
    try:
        with path.open("rb") as file:
            return file.read(most_bytes + 1)
    except OSError as error:
        raise LevelchatError(f"{path} could not be read: {error.strerror or error}") from None


def readings(
    content: bytes, name: str, encoding: str | None = None, most_bytes: int = MAX_TABLE_BYTES
) -> Iterator[Reading]:
    """Each sheet, or the text under each separator in turn: the right one makes sense."""
    _refuse_if_large(name, len(content), most_bytes)
    if content.startswith(b"PK\x03\x04"):
        yield from _sheets(content, name, most_bytes)
        return
    text = decoded(content, name, encoding)
    if "\0" in text:
        raise LevelchatError(f"{name} is not a table of text: save it as xlsx or CSV")
    separators = _SEPARATORS
    if declared := _SEPARATOR_LINE.match(text):
        # The line stays, empty, so that rows keep their numbers.
        separators, text = declared[1], text[declared.end() :]
    for separator in separators:
        lines = io.StringIO(text, newline="")
        try:
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            yield Reading(_cells(rows, name, most_bytes))
        except csv.Error:
            continue


def _sheets(content: bytes, name: str, most_bytes: int) -> list[Reading]:
    import openpyxl

    try:
        unpacked = _unpacked(content, name, most_bytes)
        # Read-only, or one merged range could become billions of cells.
        workbook = openpyxl.load_workbook(unpacked, read_only=True, data_only=True)
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()
        each = most_bytes // max(len(sheets), 1)
        return [Reading(_cells(sheet.values, name, each), sheet.title) for sheet in sheets]
    except LevelchatError:
        raise
    except Exception:
        # A damaged workbook can raise nearly anything, from zipfile, zlib, XML or openpyxl.
        raise LevelchatError(f"{name} is not an xlsx workbook") from None


def _unpacked(content: bytes, name: str, most_bytes: int) -> io.BytesIO:
    """A part may lie about its size, and zipfile holds it to that only if read with a bound."""
    plain = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(plain, "w") as copy:
        parts = {part.filename: part for part in archive.infolist()}
        _refuse_if_large(name, sum(part.file_size for part in parts.values()), most_bytes)
        if len(parts) > _MOST_PARTS:
            raise LevelchatError(f"{name} has too many sheets or pictures")
        for part in parts.values():
            if part.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise zipfile.BadZipFile
            with archive.open(part) as packed:
                copy.writestr(part.filename, packed.read(part.file_size))
    return plain


def _cells(rows: Iterable[Sequence[object]], name: str, most_bytes: int) -> list[tuple[int, Row]]:
    """A few bytes can name a far-off cell, and so stand for any number of empty ones."""
    found, room = [], most_bytes // _BYTES_A_CELL
    for number, row in enumerate(rows, 1):
        room -= len(row) + 1
        if room < 0:
            raise LevelchatError(f"{name} has too many rows or columns")
        if any(row) and any(cells := [_cell(cell) for cell in row]):
            found.append((number, cells))
    return found


def _cell(value: object) -> str:
    text = unicodedata.normalize("NFKC", "" if value is None else str(value))
    return re.sub(r"[^\S\n]+", " ", text).strip()


def _refuse_if_large(name: str, size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise LevelchatError(f"{name} holds over {most_bytes // 10**6} MB")
