"""Which column of a class list holds what."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, zip_longest
from typing import Literal

from cefr_models.tables import Row
from chatbot.accounts.names import folded

Meaning = Literal["name", "first", "last", "email", "level"]
Columns = dict[Meaning, int]

_MOST_COLUMNS = 100
_LONGEST_HEADING = 80

# Headings as `_key` leaves them, the surest first.
_HEADINGS: dict[Meaning, str] = {
    "first": "firstname firstnames givenname givennames forename forenames first given fname "
    "christianname vorname prenom voornaam imie ad adi имя",
    "last": "lastname surname surnames familyname last family lname nachname familienname "
    "nomdefamille apellido apellidos cognome sobrenome apelido achternaam nazwisko soyad soyadi "
    "фамилия",
    "name": "fullname name names nom nombre nome naam nombrecompleto nombreyapellidos adsoyad фио "
    "displayname namesurname nameandsurname firstandlastname firstnamelastname lastnamefirstname "
    "surnamefirstname surnameandfirstname surnamename surnameforename lastfirst",
    "email": "email emailaddress emails mail mailaddress emailadresse schoolemail courriel correo "
    "correoelectronico eposta",
    "level": "cefr cefrlevel level englishlevel targetlevel currentlevel languagelevel levels "
    "niveau nivel livello poziom seviye уровень",
}
_LEARNER = re.compile(r"\b(?:student|learner|pupil|child|participant)(?:['’]?s)?\b|^student")
_SURNAME_FIRST = re.compile(r"(?:last|sur|family).*(?:first|given|fore|, *name)")
_LEVEL_LIKE = re.compile(r"[A-Da-d] ?\d(?:[+-]|\.\d)?")


def by_headings(row: Row) -> Columns:
    """Empty unless some heading stands for a name."""
    row = [cell if len(cell) <= _LONGEST_HEADING else "" for cell in row[:_MOST_COLUMNS]]
    keys = [_key(cell) for cell in row]
    columns: Columns = {}
    for meaning, headings in _HEADINGS.items():
        if found := next((key for key in headings.split() if key in keys), None):
            columns[meaning] = keys.index(found)
    if "first" in columns and "last" in columns:
        columns.pop("name", None)
    elif "name" in columns and ("first" in columns or "last" in columns):
        # As in "Name, Surname" and "Nom, Prénom".
        columns["last" if "first" in columns else "first"] = columns.pop("name")
    elif not _has_name(columns):
        learner = (i for i, cell in enumerate(row) if _LEARNER.fullmatch(folded(cell)))
        if (index := next(learner, None)) is not None:
            columns["name"] = index
    return columns if _has_name(columns) else {}


def by_contents(rows: Sequence[Row]) -> tuple[Columns, list[int]]:
    """For a list with no header: the columns that show what they are, and those of plain words."""
    columns: Columns = {}
    words = []
    for index, cells in enumerate(islice(zip_longest(*rows, fillvalue=""), _MOST_COLUMNS)):
        kinds = Counter(kind_of(cell) for cell in cells if cell)
        filled = kinds.total()
        if kinds["email"] and kinds["email"] * 2 >= filled:
            columns.setdefault("email", index)
        elif kinds["level"] and kinds["level"] * 2 >= filled:
            columns.setdefault("level", index)
        elif kinds["words"] * 2 > filled:
            words.append(index)
    return columns, words


def kind_of(cell: str) -> Literal["email", "level", "words", "other"]:
    if "@" in cell:
        return "email"
    if _LEVEL_LIKE.fullmatch(cell):
        return "level"
    # "Mia 2" is a name, and "7B" or "ID123" is not.
    return "words" if re.fullmatch(r"[^\W\d]\D*(?: \d+)?", unnumbered(cell)) else "other"


def unnumbered(cell: str) -> str:
    """As pasted from a list in a document: "1. Ann Lee" or "• Ann Lee"."""
    return re.sub(r"^(?:\d+[.)]|[•*-]) +", "", cell)


def puts_surname_first(heading: str) -> bool:
    return bool(_SURNAME_FIRST.search(folded(heading)))


def _key(heading: str) -> str:
    plain = re.sub(r"\(.*\)", "", folded(heading).replace("_", " ").replace("ı", "i"))
    return re.sub(r"\W", "", _LEARNER.sub("", plain))


def _has_name(columns: Columns) -> bool:
    return bool(columns.keys() & {"name", "first", "last"})
