"""A rating sheet as a file."""

import io
from collections.abc import Iterable

from django.utils.translation import gettext as _

from chatbot.classes.spreadsheets import Table, as_csv, as_xlsx
from chatbot.studies import guide
from decoding.studies.dialogues import Dialogue
from decoding.studies.ratings import MARKS, Rating
from decoding.studies.sheets import COLUMNS, sheet_rows

_WIDTHS = {"dialogue": 15, "message": 9, "speaker": 8, "text": 80, "level": 8}
_OTHER_WIDTH = 13


def sheet_file(items: Iterable[tuple[str, Dialogue, Rating]], kind: str) -> bytes:
    rows = sheet_rows(items)
    return as_csv(rows) if kind == "csv" else _workbook(rows)


def _workbook(rows: Table) -> bytes:
    """The plain table, made fit to read long texts in, with the instructions beside it."""
    from openpyxl import load_workbook
    from openpyxl.styles import Alignment, Font, PatternFill

    workbook = load_workbook(io.BytesIO(as_xlsx(rows)))
    sheet, wrapped = workbook.active, Alignment(wrap_text=True, vertical="top")
    for heading, cell in zip(COLUMNS, sheet[1], strict=True):
        cell.font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = _WIDTHS.get(heading, _OTHER_WIDTH)
    for row in sheet.iter_rows(min_row=2):
        row[COLUMNS.index("text")].alignment = wrapped
        if row[COLUMNS.index("message")].value == 0:
            for cell in row:
                cell.fill = PatternFill("solid", fgColor="FFF1CC")
    notes = workbook.create_sheet(_("Instructions"))
    notes.column_dimensions["A"].width = 130
    for line in (
        *guide.SHEET_INSTRUCTIONS,
        guide.LEVEL_QUESTION,
        *(f"{level}: {text}" for level, text in guide.DESCRIPTORS.items()),
        *(f"{mark}: {guide.MARK_GUIDES[mark][1]}" for mark in MARKS),
    ):
        notes.append([str(line)])
        notes.cell(notes.max_row, 1).alignment = wrapped
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()
