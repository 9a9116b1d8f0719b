"""What the word forest knows about a word."""

import csv
import json
import math
from collections import Counter
from collections.abc import Iterable

import pronouncing
from wordfreq import word_frequency, zipf_frequency

from cefr_models import corpora
from cefr_models.forms import forms
from cefr_models.text import spellings
from cefr_models.training import texts
from cefr_models.wordnet import wordnet

_ABSENT = -1.0
_NORMS = ("Familiarity", "Concreteness", "Imageability", "AOA", "Valence", "Arousal")
_SUFFIXES = ("ly", "ness", "ion", "ity", "ment", "er", "ing", "ed", "al", "ous", "ive", "ful")
_PREFIXES = ("un", "re", "in", "im", "dis", "over", "under", "mis")
_SHORTEST_ROOT = 4
# A word that other languages have borrowed is one that learners meet early.
_OTHER_LANGUAGES = ("de", "fr", "es", "id")


class WordFeatures:
    def __init__(self) -> None:
        self._norms = _glasgow_norms()
        bands = json.loads(corpora.NGSL.path().read_text("utf-8"))
        self._ngsl = {word: int(band) for band, found in bands.items() for word in found}
        advanced, elementary = zip(*texts.simplified_pairs(), strict=True)
        written = texts.model_written(held_out=False)
        self._counts = [
            _count(line for dialogue in texts.small_talk() for line in dialogue),
            _count(advanced),
            _count(elementary),
            _count(sentence.text for sentence in texts.cefr_sp(corpora.WIKI_AUTO_TRAIN)),
            _count(sentence.text for sentence in written if sentence.level < 2),
            _count(sentence.text for sentence in written if sentence.level >= 4),
        ]
        self._sense_counts = _sense_counts()

    def __call__(self, word: str) -> list[float]:
        family = sorted(forms(word))
        roots = _roots(word)
        root = max(roots, key=_zipf, default="")
        return [
            *_shape(word),
            *_meaning(word),
            _zipf(word),
            math.log10(sum(word_frequency(form, "en") for form in family) + 1e-9),
            min(map(_zipf, family)),
            *(zipf_frequency(word, language, "small") for language in _OTHER_LANGUAGES),
            *(sum(counts[form] for form in family) for counts in self._counts),
            self._sense_counts[word],
            self._ngsl.get(word, 5000),
            *self._norms.get(word, [_ABSENT] * len(_NORMS)),
            _zipf(root),
            self._ngsl.get(root, 5000),
            *self._norms.get(root, [_ABSENT] * len(_NORMS))[:4],
        ]


def _zipf(word: str) -> float:
    return zipf_frequency(word, "en")


def _shape(word: str) -> list[float]:
    phones = pronouncing.phones_for_word(word)
    return [
        len(word),
        pronouncing.syllable_count(phones[0]) if phones else _ABSENT,
        len(phones[0].split()) if phones else _ABSENT,
        *(word.endswith(suffix) for suffix in _SUFFIXES),
        word.startswith(_PREFIXES),
        "-" in word,
    ]


def _meaning(word: str) -> list[float]:
    senses = wordnet().synsets(word)
    synonyms = {name.lower() for sense in senses for name in sense.lemma_names()} - {word}
    rivals = [name.lower() for sense in senses[:1] for name in sense.lemma_names()]
    field = senses[0].lexname() if senses else ""
    return [
        len(senses),
        len(synonyms),
        sum(len(sense.hypernyms()) for sense in senses),
        sum(len(sense.hyponyms()) for sense in senses),
        *(sum(sense.pos() in tags for sense in senses) for tags in ("n", "v", "as", "r")),
        # A word with a commoner synonym is learnt later.
        max((_zipf(name) for name in rivals if "_" not in name), default=0) - _zipf(word),
        field in ("noun.food", "noun.animal", "noun.body", "noun.time"),
        field == "noun.artifact",
        field == "noun.person",
    ]


def _roots(word: str) -> list[str]:
    """Shorter words that this one may be built on, as "happily" is on "happy"."""
    heads = [word[:end] for end in range(_SHORTEST_ROOT, len(word) - 1)]
    tails = [word.removeprefix(prefix) for prefix in _PREFIXES if word.startswith(prefix)]
    guesses = [*heads, *(head + "e" for head in heads), *(head + "y" for head in heads), *tails]
    return [guess for guess in guesses if len(guess) >= max(_SHORTEST_ROOT, len(word) / 2)]


def _count(lines: Iterable[str]) -> Counter[str]:
    return Counter(word for line in lines for word in spellings(line))


def _sense_counts() -> Counter[str]:
    """How often WordNet's taggers met each word."""
    counts: Counter[str] = Counter()
    with wordnet().open("cntlist.rev") as file:
        for line in file:
            key, _, count = line.split()
            counts[key.partition("%")[0]] += int(count)
    return counts


def _glasgow_norms() -> dict[str, list[float]]:
    with corpora.GLASGOW_NORMS.path().open(encoding="utf-8", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: -float(row["AOA"]))
    # Of a word's senses, such as "aim (objective)", the earliest learnt comes last and stays.
    return {row["Word"].split(" (")[0].lower(): [float(row[n]) for n in _NORMS] for row in rows}
