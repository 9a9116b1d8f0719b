"""The written forms that take a headword's level: inflections and spellings."""

import math
from collections.abc import Iterable
from itertools import product

import lemminflect
from breame.spelling import get_american_spelling, get_british_spelling

from cefr_models.levels import Level
from cefr_models.word_lists import Entry, lowest_levels

WORD_CLASSES = {
    "noun": "NOUN",
    "verb": "VERB",
    "be-verb": "VERB",
    "do-verb": "VERB",
    "have-verb": "VERB",
    "auxiliary verb": "VERB",
    "adjective": "ADJ",
    "adverb": "ADV",
}
_PLACEHOLDERS = {"sb", "sth", "swh", "sb's", "etc", ""}
_MOST_WORDINGS = 100


def form_levels(entries: Iterable[Entry]) -> dict[str, Level]:
    return lowest_levels(
        (form, entry.level)
        for entry in entries
        for form in forms(entry.headword, entry.part_of_speech)
    )


def forms(headword: str, part_of_speech: str = "") -> set[str]:
    if " " in headword:
        return _phrase_forms(headword, part_of_speech)
    found = set()
    for lemma in _spellings(headword):
        for inflection in _inflections(lemma, part_of_speech):
            found |= _spellings(inflection)
    return found


def lemmas(word: str, word_class: str | None = None) -> set[str]:
    """Empty for a word that the lexicon does not have, which is true of most names."""
    by_class = lemminflect.getAllLemmas(word, word_class)
    return {lemma for found in by_class.values() for lemma in found}


def tags(word: str, word_class: str) -> set[str]:
    """The Penn tags that the word can have as a NOUN, VERB or ADJ."""
    return {
        tag
        for lemma in lemmas(word, word_class)
        for tag, found in lemminflect.getAllInflections(lemma, word_class).items()
        if word in found
    }


def _phrase_forms(phrase: str, part_of_speech: str) -> set[str]:
    """As in "put up with sb/sth": a verb comes first, and a noun last."""
    slots = [set(word.strip(",.").split("/")) - _PLACEHOLDERS for word in phrase.split()]
    slots = [slot for slot in slots if slot]
    if len(slots) < 2 or math.prod(map(len, slots)) > _MOST_WORDINGS:
        return set()
    if "verb" in part_of_speech.split():
        slots[0] = {form for word in slots[0] for form in forms(word, "verb")}
    elif part_of_speech == "noun":
        slots[-1] = {form for word in slots[-1] for form in forms(word, "noun")}
    return {" ".join(wording) for wording in product(*slots)}


def _spellings(word: str) -> set[str]:
    return {word, get_american_spelling(word), get_british_spelling(word)}


def _inflections(lemma: str, part_of_speech: str) -> set[str]:
    word_class = WORD_CLASSES.get(part_of_speech)
    if part_of_speech and not word_class:
        return {lemma}
    by_tag = lemminflect.getAllInflections(lemma, word_class)
    if not by_tag and word_class in ("NOUN", "VERB") and len(lemma) > 2:
        by_tag = lemminflect.getAllInflectionsOOV(lemma, word_class)
    return {lemma, *(form for found in by_tag.values() for form in found)}
