"""The WordNet sense of a word that fits a sentence."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from breame.spelling import get_american_spelling

from cefr_models.forms import WORD_CLASSES, lemmas, tags
from cefr_models.function_words import BE, DETERMINERS, DO, FUNCTION_WORDS, MODALS, SUBJECTS
from cefr_models.text import spellings
from cefr_models.vocabulary import stem
from cefr_models.wordnet import wordnet

_CLASSES = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
_CLASSES_AFTER = (
    (DETERMINERS - {"that", "this", "her", "all", "both"}, ("noun", "adjective")),
    (SUBJECTS - {"it", "you"} | MODALS | DO, ("verb", "adverb")),
    ({"very", "too", "so", "quite"}, ("adjective", "adverb")),
    ({"sound", "sounds", "look", "looks", "seem", "seems", "feel", "feels"}, ("adjective",)),
    (BE, ("adjective", "verb", "adverb")),
)
_OFFENSIVE = {"obscenity.n.02", "ethnic_slur.n.01", "disparagement.n.01"}
# Beside a cosine: for each unit of the log of a sense's count, and for a likely word class.
_FREQUENCY_WEIGHT = 0.04
_CLASS_WEIGHT = 0.25
_MOST_COMPARED = 12
# NLTK's reader seeks in files that all threads share.
_reading = threading.Lock()


@dataclass(frozen=True)
class Sense:
    headword: str
    # "noun", "verb", "adjective" or "adverb".
    word_class: str
    definition: str


@dataclass(frozen=True)
class _Option:
    sense: Sense
    description: str
    prior: float


def fitting_sense(
    word: str, sentence: str, likeness: Callable[[str, Sequence[str]], list[float]]
) -> Sense | None:
    """Raises MissingCorpus without WordNet, whose senses of "in" and "can" would only mislead."""
    forms = [stem(form) for form in spellings(word)]
    if set(forms) <= FUNCTION_WORDS:
        return None
    likely = _likely_classes(forms[0], [stem(form) for form in spellings(sentence)])
    with _reading:
        options = sorted(_options(forms, likely), key=lambda o: -o.prior)[:_MOST_COMPARED]
    if not options:
        return None
    fits = likeness(sentence, [option.description for option in options])
    return max(zip(options, fits, strict=True), key=lambda pair: pair[0].prior + pair[1])[0].sense


def _likely_classes(form: str, said: list[str]) -> Sequence[str]:
    if form not in said:
        return ()
    earlier, previous, _, following = ["", "", *said, ""][said.index(form) :][:4]
    if previous == "you" and earlier in DO | MODALS:
        return ("verb",)
    before_a_noun = lemmas(following, "NOUN") and following not in FUNCTION_WORDS
    if previous in DETERMINERS and before_a_noun and "VBZ" not in tags(following, "VERB"):
        return ("adjective",) if lemmas(form, "ADJ") else ("noun",)
    return next((classes for cues, classes in _CLASSES_AFTER if previous in cues), ())


def _options(forms: list[str], likely: Sequence[str]) -> list[_Option]:
    first, *rest = forms
    # WordNet undoes the inflection of a whole entry, but not of "gave" in "gave up".
    heads = {first, get_american_spelling(first), *(lemmas(first) if rest else ())}
    found = {}
    for word_class, letter in _CLASSES.items():
        entries = {wordnet().morphy("_".join([head, *rest]), letter) for head in heads} - {None}
        if not rest:
            entries |= lemmas(first, WORD_CLASSES[word_class])
        for entry in sorted(entries):
            for rank, lemma in enumerate(wordnet().lemmas(entry, letter)):
                if _is_fit(lemma):
                    # WordNet lists the commoner senses first, even where it has no counts.
                    frequency = math.log(lemma.count() + 1 / (rank + 1))
                    prior = _FREQUENCY_WEIGHT * frequency + _CLASS_WEIGHT * (word_class in likely)
                    found[lemma.synset()] = _option(lemma, word_class, prior)
    return list(found.values())


def _is_fit(lemma: Any) -> bool:
    synset = lemma.synset()
    usages = {usage.name() for usage in (*synset.usage_domains(), *lemma.usage_domains())}
    return not usages & _OFFENSIVE and not synset.instance_hypernyms()


def _option(lemma: Any, word_class: str, prior: float) -> _Option:
    synset, headword = lemma.synset(), lemma.name().replace("_", " ")
    definition = synset.definition().strip(" ;")
    description = f"{headword}: {definition}. {'. '.join(synset.examples()[:2])}"
    return _Option(Sense(headword, word_class, definition), description, prior)
