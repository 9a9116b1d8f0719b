"""The level of any word: the word list's, else the forest's."""

import gzip
import hashlib
import json
import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from cefr_models import paths
from cefr_models.corpora import MissingCorpus
from cefr_models.files import replacing
from cefr_models.levels import Level
from cefr_models.text import Word, spelling, words
from cefr_models.word_lists import read_word_list, word_list_files

PREDICTIONS_FILE = "word_levels.json.gz"
# Raise it when the same list would give other forms.
_FORMS_VERSION = b"2"
# Model-labelled phrasal verbs and idioms, which the default list lacks.
_PHRASES_FILE = paths.SHIPPED / "phrases.csv"
_LONGEST_PHRASE_WORDS = 6

_NUMBER = re.compile(r"\d+(?:st|nd|rd|th|s|am|pm)?")
NUMBER_WORDS = frozenset(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
    ninety hundred thousand million billion""".split()  # noqa: SIM905
)
_CLITIC = re.compile(r"(?:n't|'(?:s|m|re|ve|ll|d))$")
_IRREGULAR_CONTRACTIONS = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall"}
CONTRACTIONS = frozenset(
    [
        *_IRREGULAR_CONTRACTIONS,
        *(f"{verb}n't" for verb in ("is", "are", "was", "were", "do", "does", "did", "have")),
        *(f"{verb}n't" for verb in ("has", "had", "could", "would", "should", "must")),
        *(f"{who}'{end}" for who in ("you", "we", "they") for end in ("re", "ve", "ll", "d")),
        *(f"{who}'{end}" for who in ("he", "she", "it", "that") for end in ("s", "ll", "d")),
        *(f"{word}'s" for word in ("there", "here", "what", "who", "where", "how", "let")),
        *(f"i'{end}" for end in ("m", "ve", "ll", "d")),
    ]
)


@dataclass(frozen=True)
class Predictions:
    levels: Mapping[str, float]
    # Words that are names when they have a capital, even at the start of a sentence.
    names: frozenset[str]

    @classmethod
    def read(cls, path: Path) -> "Predictions":
        stored = json.loads(gzip.decompress(path.read_bytes()))
        return cls(stored["levels"], frozenset(stored["names"]))

    def write(self, path: Path) -> None:
        stored = json.dumps({"levels": self.levels, "names": sorted(self.names)}, sort_keys=True)
        with replacing(path) as partial:
            partial.write_bytes(gzip.compress(stored.encode(), mtime=0))


@cache
def predictions() -> Predictions:
    return Predictions.read(paths.trained(PREDICTIONS_FILE))


class Vocabulary:
    def __init__(
        self, listed: Mapping[str, int], predicted: Predictions, missing: str | None = None
    ) -> None:
        self.listed = listed
        self.predicted = predicted
        # Why there is no word list, if there is none.
        self.missing = missing

    @classmethod
    def load(cls) -> "Vocabulary":
        try:
            return cls(_listed_forms([*word_list_files(), _PHRASES_FILE]), predictions())
        except MissingCorpus as error:
            return cls({}, predictions(), missing=str(error))

    @cached_property
    def list_only(self) -> "Vocabulary":
        """The paper's first method knows no word off the list."""
        return Vocabulary(self.listed, Predictions({}, self.predicted.names), self.missing)

    @cached_property
    def levels(self) -> dict[str, float]:
        return {**self.predicted.levels, **self.listed}

    def level(self, text: str) -> float:
        """The level of a word, a listed phrase, or else the hardest word of the text."""
        listed = self.listed.get(" ".join(spelling(text).split()))
        if listed is not None:
            return float(listed)
        return max((level for _, level in self.graded(text)), default=0.0)

    def graded(self, text: str) -> Iterator[tuple[Word, float]]:
        """Each word with its level. Names and numbers are free."""
        for word in words(text):
            yield word, 0.0 if self.is_name(word) else self.form_level(spelling(word.text))

    def above(self, text: str, level: Level, known: Container[str] = ()) -> list[str]:
        """The words and listed phrases above the level, as written, apart from `known` words."""
        graded = list(self.graded(text))
        forms = [spelling(word.text) for word, _ in graded]
        found, index = [], 0
        while index < len(graded):
            count, difficulty = self._phrase(forms[index : index + _LONGEST_PHRASE_WORDS])
            first, last = graded[index][0], graded[index + count - 1][0]
            written = text[first.start : last.start + len(last.text)]
            if count == 1 or len(written) != len(" ".join(forms[index : index + count])):
                count, difficulty, written = 1, graded[index][1], first.text
            unknown = any(form not in known for form in forms[index : index + count])
            if unknown and Level.nearest(difficulty) > level:
                found.append(written)
            index += count
        return found

    def _phrase(self, forms: list[str]) -> tuple[int, float]:
        """The length and level of the longest listed phrase that these words begin with."""
        for count in range(len(forms), 1, -1):
            if (level := self.listed.get(" ".join(forms[:count]))) is not None:
                return count, level
        return 1, 0

    def is_name(self, word: Word) -> bool:
        if not word.text[0].isupper():
            return False
        if not word.opens_sentence and not word.text.isupper():
            return True
        parts = [stem(part) for part in spelling(word.text).split("-")]
        return all(
            part not in self.listed and (part in self.predicted.names or part not in self._known)
            for part in parts
        )

    def form_level(self, form: str) -> float:
        """The level of a lower-case spelling. A word that nothing knows is C2."""
        if form in NUMBER_WORDS or _NUMBER.fullmatch(form):
            return 0.0
        if form not in self.listed:
            if "-" in form:
                return max(self.form_level(part) for part in form.split("-"))
            form = stem(form)
        return float(self.levels.get(form, Level.C2))

    @cached_property
    def _known(self) -> Mapping[str, float]:
        return self.predicted.levels or predictions().levels


def stem(form: str) -> str:
    """The word that a contraction or a possessive is built on."""
    return _IRREGULAR_CONTRACTIONS.get(form) or _CLITIC.sub("", form) or form


def _listed_forms(files: list[Path]) -> dict[str, int]:
    """Cached, because inflecting a list takes seconds."""
    digest = hashlib.sha256(_FORMS_VERSION + b"".join(file.read_bytes() for file in files))
    cached = paths.cache("word_forms") / f"{digest.hexdigest()[:16]}.json"
    if not cached.exists():
        from cefr_models.forms import form_levels

        levels = form_levels(entry for file in files for entry in read_word_list(file))
        with replacing(cached) as partial:
            partial.write_text(json.dumps(levels))
    return json.loads(cached.read_text())
