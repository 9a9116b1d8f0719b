"""Where in a table the learners are: under a header, or under nothing but a title."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from django.utils.translation import gettext as _

from cefr_models.tables import Row
from chatbot.classes.lists.columns import (
    Columns,
    by_contents,
    by_headings,
    kind_of,
    puts_surname_first,
)

NumberedRows = list[tuple[int, Row]]

ROWS_ABOVE_A_HEADER = 20
_TITLE = re.compile(
    r":|\b(?:class|list|roster|register|group|year|grade|term|school|english|teacher|students"
    r"|learners|pupils|exported|report|\d{4}|\d+[a-z])\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    body: NumberedRows
    columns: Columns
    surname_first: bool
    notes: list[str] = field(default_factory=list)
    # How many of the header's cells were understood, and how many it has. 0 with no header.
    headings: int = 0
    width: int = 0


def layout_of(rows: NumberedRows, surname_first: bool) -> Layout | None:
    """None if the rows hold no list of names."""
    headers = [by_headings(row) for _number, row in rows[:ROWS_ABOVE_A_HEADER]]
    if any(headers):
        index = headers.index(max(headers, key=len))
        header, below = rows[index][1], rows[index + 1 :]
        # A lone "Students" over wider rows is a title.
        if sum(map(bool, header)) > 1 or not by_contents([row for _number, row in below])[0]:
            return _under_header(header, below, surname_first)
        rows = below
    return _without_header(rows, surname_first)


def _under_header(header: Row, below: NumberedRows, surname_first: bool) -> Layout:
    columns = by_headings(header)
    body = [(number, row) for number, row in below if by_headings(row) != columns]
    notes = []
    if unused := [
        cell for index, cell in enumerate(header) if cell and index not in columns.values()
    ]:
        notes.append(_("These columns are not used: %(columns)s.") % {"columns": ", ".join(unused)})
    surname_first |= "name" in columns and puts_surname_first(header[columns["name"]])
    return Layout(body, columns, surname_first, notes, len(columns), len(header))


def _without_header(rows: NumberedRows, surname_first: bool) -> Layout | None:
    titles = _count_titles(rows)
    notes = [_("Row %(row)d was taken for a title.") % {"row": row[0]} for row in rows[:titles]]
    body = rows[titles:]
    columns, words = by_contents([row for _number, row in body])
    if len(words) == 1:
        columns["name"] = words[0]
    elif len(words) == 2:
        columns["first"], columns["last"] = words[::-1] if surname_first else words
        if not surname_first:
            notes.append(_("With no header, the columns were read as first name, then surname."))
    else:
        return None
    details = [{"email", "level"} & set(map(kind_of, row)) for _number, row in body]
    if len(body) > 2 and not details[0] and all(details[1:]):
        doubt = _("Row %(row)d was taken for a learner. If it is a title, please delete it.")
        notes.append(doubt % {"row": body[0][0]})
    return Layout(body, columns, surname_first, notes)


def _count_titles(rows: NumberedRows) -> int:
    gaps = [after[0] - before[0] > 1 for before, after in pairwise(rows)]
    for index, (_number, row) in enumerate(rows[:-1]):
        cells = [cell for cell in row if cell]
        stands_apart = index == 0 and len(gaps) > 2 and gaps[0] and not any(gaps[1:])
        is_plain = len(cells) <= 2 and not {"email", "level"} & set(map(kind_of, cells))
        if not (is_plain and (_TITLE.search(cells[0]) or (stands_apart and len(cells) == 1))):
            return index
    return max(len(rows) - 1, 0)
