"""One of a learner's sentences, and how a fix is written into it."""

from dataclasses import dataclass
from functools import cached_property

from breame.spelling import get_american_spelling, get_british_spelling

from cefr_models.mistakes.change import Forms
from cefr_models.mistakes.edits import REASONS, Edit
from cefr_models.mistakes.habits import ALWAYS_CAPITALISED, Habits
from cefr_models.mistakes.slips import without_slips
from cefr_models.mistakes.spelling import is_misspelt, likeness, may_be_a_name, plain_fix
from cefr_models.mistakes.tokens import Token, tokenised
from cefr_models.mistakes.usage import ACCEPTED
from cefr_models.text import untokenised
from cefr_models.vocabulary import stem

_BEFORE_A_NAME = ("called", "named", "mr", "mrs", "ms", "miss")
_SHORTEST_RESPELT_OPENER = 6
_SHORTEST_JUDGED_WORDS = 3


@dataclass(frozen=True)
class Fix:
    # Which of the sentence's tokens go.
    place: range
    words: Forms
    kind: str


@dataclass(frozen=True)
class Sentence:
    message: str
    tokens: list[Token]
    habits: Habits

    @cached_property
    def text(self) -> str:
        return self.message[self.tokens[0].start : self.tokens[-1].end]

    @property
    def is_english(self) -> bool:
        forms = [token.form for token in self.tokens if token.text[0].isalpha()]
        strange = [f for f in forms if not f.isascii() or (is_misspelt(f) and not plain_fix(f))]
        return bool(forms) and len(strange) <= len(forms) / 2

    @property
    def is_short(self) -> bool:
        """A short answer has no grammar to correct."""
        return sum(token.is_word for token in self.tokens) < _SHORTEST_JUDGED_WORDS

    @property
    def is_worth_reading(self) -> bool:
        misspelt = any(is_misspelt(token.form) for token in self.tokens)
        return self.is_english and (misspelt or not self.is_short)

    def tidied(self) -> str:
        """As the model reads it: capitalised and closed, so that it need only copy."""
        text = untokenised(" ".join(self.text.replace("’", "'").split()))
        closed = text + "." * text[-1].isalnum()
        return without_slips(closed[0].upper() + closed[1:].replace(" i ", " I "))

    def accepts(self, place: range) -> bool:
        """Whether these tokens are in a phrase that is right in some kind of English."""
        start, end = (offset - self.tokens[0].start for offset in self._span(place))
        found = ACCEPTED.finditer(self.text.replace("’", "'"))
        return any(match.start() < end and start < match.end() + (start == end) for match in found)

    def has_name(self, place: range, meant: str, kind: str) -> bool:
        return any(self._is_name(index, meant, kind) for index in place)

    def _is_name(self, index: int, meant: str, kind: str) -> bool:
        token, before = self.tokens[index], [t.form for t in self.tokens[:index]]
        if meant in ALWAYS_CAPITALISED or stem(token.form) == "i":
            return False
        if index and token.text[0].isupper() and not self.text.isupper():
            return True
        if kind != "spelling":
            return False
        if before[-2:] == ["name", "is"] or (index and before[-1] in _BEFORE_A_NAME):
            return True
        is_short = len(token.text) < _SHORTEST_RESPELT_OPENER
        return token.text[0].isupper() and (is_short or may_be_a_name(token.form))

    def plain_fix(self, index: int) -> str | None:
        """The dictionary's fix for a lower-case word."""
        token = self.tokens[index]
        fixed = plain_fix(token.form) if token.text.islower() else None
        return None if not fixed or self._is_name(index, fixed, "spelling") else fixed

    def edit(self, fix: Fix) -> Edit:
        start, end = self._span(fix.place)
        written = self.message[start:end]
        text = " ".join(self._as_written(form, written) for form in fix.words)
        if "’" in self.message:
            text = text.replace("'", "’")
        if self.text.isupper():
            text = text.upper()
        elif fix.kind == "capital" or (fix.place.start == 0 and self._opens_with_capital):
            text = text[:1].upper() + text[1:]
        if self.habits.tokenised:
            text = tokenised(text)
        if not written:
            text = " " * (self.habits.tokenised or text[0].isalpha()) + text
        elif not text:
            start = self.tokens[fix.place.start - 1].end
        return Edit(start, end, text, fix.kind, REASONS[fix.kind])

    @property
    def _opens_with_capital(self) -> bool:
        first = self.tokens[0]
        return first.text[0].isupper() or self.habits.needs_capital(first)

    def _as_written(self, form: str, replaced: str) -> str:
        """With the learner's capital, if they gave it one, and their side of the Atlantic."""
        if self.habits.capitals and stem(form) in ALWAYS_CAPITALISED:
            return form.capitalize()
        same = (token.text for token in self.tokens[1:] if token.text.lower() == form)
        spellings = (form, get_british_spelling(form), get_american_spelling(form))
        return next(same, max(spellings, key=lambda found: likeness(found, replaced.lower())))

    def _span(self, place: range) -> tuple[int, int]:
        if place:
            return self.tokens[place.start].start, self.tokens[place[-1]].end
        at = self.tokens[place.start - 1].end if place.start else self.tokens[0].start
        return at, at
