"""The word list in use: the one a user imported, or else CEFR-J plus Octanove."""

import csv
import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path

from cefr_models import corpora, paths
from cefr_models.errors import LevelchatError
from cefr_models.files import replacing
from cefr_models.levels import Level
from cefr_models.tables import read_levelled_table
from cefr_models.text import spelling

_WORD_HEADINGS = ("base word", "headword", "word", "words", "lemma", "term", "vocabulary", "phrase")
_ABBREVIATIONS = {"n": "noun", "v": "verb", "adj": "adjective", "adv": "adverb"}
WORD_LIST_HINT = (
    "Connect to the internet and start again, set LEVELCHAT_DATA, "
    "or import a list with the wordlist command."
)


@dataclass(frozen=True, order=True)
class Entry:
    """One sense of a word or phrase."""

    headword: str
    level: Level
    part_of_speech: str = ""


def read_word_list(path: Path, encoding: str | None = None) -> list[Entry]:
    entries = set()
    for row in read_levelled_table(path, _WORD_HEADINGS, encoding):
        named = row.cells.get("part of speech") or row.cells.get("pos") or ""
        named = named.lower().rstrip(".")
        part_of_speech = _ABBREVIATIONS.get(named, named)
        entries |= {Entry(word, row.level, part_of_speech) for word in _variants(row.text)}
    return sorted(entries)


def _variants(cell: str) -> list[str]:
    """Splits "color/colour", but not "be/get used to", whose "be" is no entry of its own."""
    text = " ".join(re.sub(r"\([^()]*\)", " ", spelling(cell)).split()).strip("!?")
    variants = [variant.strip() for variant in text.split("/") if variant.strip()]
    if len({" " in variant for variant in variants}) > 1:
        letters = [re.sub(r"\W", "", variant) for variant in variants]
        if not all(other.startswith(min(letters, key=len)) for other in letters):
            return [text]
    return variants


def default_list_files() -> list[Path]:
    return [corpora.CEFRJ_WORDS.path(), corpora.OCTANOVE_WORDS.path()]


def word_list_files() -> list[Path]:
    """Raises MissingCorpus if no list was imported and the default one can't be had."""
    return [imported_list_path()] if imported_list_path().exists() else default_list_files()


def missing_word_list() -> str | None:
    """Why there is no word list, if there is none."""
    try:
        word_list_files()
    except corpora.MissingCorpus as error:
        return f"There is no word list, so predicted word levels serve: {error}."
    return None


def imported_list_path() -> Path:
    return paths.home() / "word_list.csv"


def import_word_list(path: Path, encoding: str | None = None) -> list[Entry]:
    """Makes the table the word list in use. A table with a bad row changes nothing."""
    entries = read_word_list(path, encoding)
    if not entries:
        raise LevelchatError(f"{path.name} has no words")
    with (
        replacing(imported_list_path()) as partial,
        partial.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(["word", "level", "pos"])
        writer.writerows((word, level.name, pos) for word, level, pos in map(astuple, entries))
    return entries


def lowest_levels(levels: Iterable[tuple[str, Level]]) -> dict[str, Level]:
    """A word with several senses takes its lowest level."""
    lowest: dict[str, Level] = {}
    for word, level in levels:
        lowest[word] = min(level, lowest.get(word, level))
    return lowest
