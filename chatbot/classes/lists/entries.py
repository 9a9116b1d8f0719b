"""One row of a class list, as a learner."""

import re
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from cefr_models.tables import Row
from chatbot.accounts.names import MAX_NAME_CHARACTERS, tidy_name
from chatbot.classes.lists.columns import Columns, unnumbered

MAX_EMAIL_CHARACTERS = 254
_NOTHING = {"", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "none", "null"}
# As in "b1", "B1+", "B1.2" and "B1 (intermediate)".
_LEVEL = re.compile(r"([A-Ca-c]) ?([12])(?:[+-]|\.\d)?(?: \D+)?")
_NOT_IN_A_NAME = re.compile(r"[@;|:,=\ufffd]")


@dataclass(frozen=True)
class Entry:
    name: str
    email: str = ""
    level: Level | None = None

    @property
    def level_code(self) -> str | None:
        return None if self.level is None else self.level.name


def entry_of(row: Row, columns: Columns, surname_first: bool) -> Entry:
    cells = {meaning: row[index] for meaning, index in columns.items() if index < len(row)}
    if "name" in cells:
        name = _first_then_last(unnumbered(cells["name"]), surname_first)
    else:
        name = f"{cells.get('first', '')} {cells.get('last', '')}"
    return Entry(_name(name), _email(cells.get("email", "")), _level(cells.get("level", "")))


def _first_then_last(name: str, surname_first: bool) -> str:
    last, _mark, first = name.partition(" " if surname_first and "," not in name else ",")
    is_suffix = re.fullmatch(r"[JS]r\.?|I{2,3}", first.strip())
    return f"{last} {first}" if is_suffix else f"{first} {last}"


def _name(cell: str) -> str:
    name = tidy_name(cell)
    if not name:
        raise LevelchatError(_("the name is missing"))
    if len(name) > MAX_NAME_CHARACTERS:
        raise LevelchatError(
            _("the name has over %(most)d letters") % {"most": MAX_NAME_CHARACTERS}
        )
    if _NOT_IN_A_NAME.search(name) or not any(map(str.isalpha, name)):
        raise LevelchatError(_("“%(cell)s” is not one learner’s name") % {"cell": name})
    return name


def _email(cell: str) -> str:
    email = cell.lower().removeprefix("mailto:")
    if email in _NOTHING:
        return ""
    try:
        validate_email(email if len(email) <= MAX_EMAIL_CHARACTERS else "")
    except ValidationError:
        raise LevelchatError(
            _("“%(cell)s” is not an e-mail address") % {"cell": cell[:80]}
        ) from None
    return email


def _level(cell: str) -> Level | None:
    if cell.lower() in _NOTHING:
        return None
    written = _LEVEL.fullmatch(cell)
    return Level.parse(written[1] + written[2] if written else cell)
