"""Writing tables in which no text can become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

Table = Iterable[Sequence[Any]]

# A spreadsheet that expects semicolons or tabs starts a new cell after one, and at a line break.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ "]*+[=+\-@＝＋－＠])|^(?=\s)""")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_csv(table: Table) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [_FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell for cell in row]
        for row in table
    )
    # Without the byte-order mark, Excel misreads every accent.
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(table: Table) -> bytes:
    # Here, because importing it would slow down every command's start.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Levelchat")
    sheet.freeze_panes = "A2"
    sheet.sheet_format.defaultColWidth = 20

    def text_cell(typed: str) -> Any:
        text = _NOT_IN_XML.sub("", typed)
        if not text.startswith(("=", "+", "-", "@", "#")):
            return text
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        # It stays text even after someone edits the cell.
        cell.quotePrefix = True
        return cell

    for row in table:
        sheet.append([text_cell(cell) if isinstance(cell, str) else cell for cell in row])
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


FORMATS = {
    "csv": (as_csv, "text/csv; charset=utf-8"),
    "xlsx": (as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
