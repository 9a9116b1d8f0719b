"""The word book as files."""

from collections.abc import Iterable
from typing import Any

from chatbot.classes.spreadsheets import as_csv
from chatbot.vocabulary.models import SavedWord

COLUMNS = ("word", "sentence", "level", "pronunciation", "definition", "explanation", "due")
_ANKI_HEADERS = ("#separator:Comma", "#html:false", "#deck:Levelchat")
# Even without HTML, Anki obeys [sound:…], [latex], {{c1::…}} and \(…\).
_WITHOUT_ANKI_MARKUP = str.maketrans("[]{}\\", "()()/")


def exported(word: SavedWord) -> dict[str, Any]:
    written = {"level": word.get_level_display(), "due": word.due_at.date().isoformat()}
    return {name: written.get(name) or getattr(word, name) for name in COLUMNS}


def for_spreadsheets(words: Iterable[SavedWord]) -> bytes:
    return as_csv([COLUMNS, *(list(exported(word).values()) for word in words)])


def for_anki(words: Iterable[SavedWord]) -> bytes:
    """A note's front has the word in its sentence, and its back the meaning and the sounds."""
    notes = (
        (
            f"{word.word} — {word.sentence}".removesuffix(" — "),
            f"{word.meaning} {word.pronunciation}",
        )
        for word in words
    )
    rows = [[" ".join(side.translate(_WITHOUT_ANKI_MARKUP).split()) for side in n] for n in notes]
    return as_csv([*([header] for header in _ANKI_HEADERS), *rows])


FORMATS = {
    "csv": (for_spreadsheets, "levelchat-words.csv", "text/csv; charset=utf-8"),
    "anki": (for_anki, "levelchat-anki.txt", "text/plain; charset=utf-8"),
}
