"""A class list, from the bytes of a CSV, TSV or xlsx file."""

import re
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from cefr_models.errors import LevelchatError
from cefr_models.tables import readings
from chatbot.classes.lists.entries import Entry, entry_of
from chatbot.classes.lists.layout import Layout, layout_of
from chatbot.classes.models import MAX_LEARNERS

MAX_LIST_BYTES = 5_000_000


@dataclass
class ClassList:
    entries: list[Entry] = field(default_factory=list)
    # The rows that were left out, each with its cause.
    problems: list[str] = field(default_factory=list)
    # What had to be assumed.
    notes: list[str] = field(default_factory=list)


def read_class_list(
    content: bytes, name: str, encoding: str | None = None, surname_first: bool = False
) -> ClassList:
    """Takes the separator, or the sheet, under which the list makes most sense."""
    candidates = []
    for reading in readings(content, name, encoding, MAX_LIST_BYTES):
        # With room for titles and repeated headers.
        if len(reading.rows) > MAX_LEARNERS + 100:
            raise LevelchatError(
                _("%(file)s has over %(most)d rows") % {"file": name, "most": MAX_LEARNERS}
            )
        layout = layout_of(reading.rows, surname_first)
        if layout and (layout.body or not reading.sheet):
            candidates.append((layout, _read(layout), reading.sheet))
    best = max(candidates, key=lambda candidate: _sense(*candidate[:2]), default=None)
    if best is None or not best[0].body:
        raise LevelchatError(
            _("%(file)s has no learners, or no clear column of names. Head that column Name.")
            % {"file": name}
        )
    _layout, found, sheet = best
    if sheet and len(candidates) > 1:
        found.notes.append(_("Only the sheet “%(sheet)s” was read.") % {"sheet": sheet})
    return found


def _sense(layout: Layout, found: ClassList) -> tuple[int, ...]:
    # "Lee, Ann" is one cell, as a person writes it, and "Ann,Lee" is two.
    glued = any(re.search(r",\S", cell) for _number, row in layout.body for cell in row)
    details = len(layout.columns.keys() & {"email", "level"})
    entries = len(found.entries)
    return layout.headings > 1, entries > 0, details, layout.headings, entries, not glued


def _read(layout: Layout) -> ClassList:
    found = ClassList(notes=layout.notes)
    row_of: dict[tuple[str, str], int] = {}
    for number, row in layout.body:
        try:
            if layout.width and any(row[layout.width :]):
                raise LevelchatError(_("it has more cells than the header"))
            entry = entry_of(row, layout.columns, layout.surname_first)
        except LevelchatError as error:
            found.problems.append(_("Row %(row)d: %(cause)s") % {"row": number, "cause": error})
            continue
        earlier = row_of.setdefault((entry.name.casefold(), entry.email), number)
        rows = {"row": number, "earlier": earlier}
        if earlier != number and entry.email:
            found.notes.append(_("Row %(row)d repeats row %(earlier)d, and was left out.") % rows)
            continue
        if earlier != number:
            found.notes.append(
                _("Rows %(earlier)d and %(row)d are two learners of one name.") % rows
            )
        found.entries.append(entry)
    return found
