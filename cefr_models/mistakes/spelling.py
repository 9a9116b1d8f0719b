"""Misspellings, told apart from names, chat and words of other languages."""

import re
from difflib import SequenceMatcher

import lemminflect
from breame.spelling import get_american_spelling
from wordfreq import zipf_frequency

from cefr_models.dictionary import dictionary
from cefr_models.forms import lemmas
from cefr_models.mistakes.usage import WITHOUT_APOSTROPHE, is_chat
from cefr_models.vocabulary import CONTRACTIONS, predictions, stem

# On the Zipf scale, where 3 is once in a million words and each step is ten times as often.
_WORD_IN_USE = 3.3
_COMMON = 3.8
_FUNCTION_WORD = 5.3
_FAR_COMMONER = 1.6
_CLEARLY_LIKELIER = 0.6
_OTHER_LANGUAGES = ("es", "fr", "de", "it", "pt")
_SHORTEST_GUESSED, _LONGEST_GUESSED = 4, 20
_SHORTEST_WITH_WRONG_VOWEL = 6
_MOST_LETTERS_LOST = 3
_ALIKE = 0.66
_REGULAR_ENDINGS = (("ed", "VERB", "VBD"), ("s", "NOUN", "NNS"))
_RUN_TOGETHER = {"alot": "a lot", "infact": "in fact", "aswell": "as well", "atleast": "at least"}


def is_misspelt(form: str) -> bool:
    if not re.fullmatch(r"[a-z']{2,}", form) or form in CONTRACTIONS or is_chat(form):
        return False
    word = get_american_spelling(stem(form))
    # The dictionary lacks newer words, such as "selfie".
    return form in _RUN_TOGETHER or (word not in dictionary() and _zipf(word) < _WORD_IN_USE)


def is_respelling(wrong: str, right: str) -> bool:
    """Whether `right`, which may be two words, is what `wrong` was meant to be."""
    real = all(lemmas(word) or _zipf(word) > _COMMON for word in right.split())
    alike = sorted(wrong) == sorted(right) or likeness(wrong, right) >= _ALIKE
    near = abs(len(wrong) - len(right)) <= _MOST_LETTERS_LOST
    return real and alike and near and not any(map(is_misspelt, right.split()))


def likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).ratio()


def irregular_forms(form: str) -> list[str]:
    """For "goed", "went" and "gone". Empty unless a regular ending was put on an irregular word."""
    for ending, word_class, tag in _REGULAR_ENDINGS:
        base = form.removesuffix(ending)
        bases = [base, base + "e", base.removesuffix("e"), re.sub(r"(.)\1$", r"\1", base)]
        for lemma in bases if base != form else ():
            by_tag = lemminflect.getAllInflections(lemma, word_class)
            if by_tag.get(tag) and not by_tag[tag][0].endswith(ending) and _zipf(lemma) > _COMMON:
                return [by_tag[tag][0], *by_tag.get("VBN", ())]
    return []


def plain_fix(form: str) -> str | None:
    """What the dictionary alone is sure of."""
    if not _SHORTEST_GUESSED <= len(form) <= _LONGEST_GUESSED or not is_misspelt(form):
        return None
    if form in _RUN_TOGETHER:
        return _RUN_TOGETHER[form]
    # "weve" and "childs" may lack only an apostrophe.
    if form in WITHOUT_APOSTROPHE or (form.endswith("s") and lemmas(form[:-1], "NOUN")):
        return None
    if irregular := irregular_forms(form):
        return irregular[0]
    if may_be_a_name(form) or any(_zipf(form, other) > _WORD_IN_USE for other in _OTHER_LANGUAGES):
        return None
    *_, second, best = ["", "", *sorted(_meant(form), key=_zipf)]
    least = max(_COMMON, _zipf(form) + _FAR_COMMONER, _zipf(second) + _CLEARLY_LIKELIER)
    return best if _zipf(best) >= least and not may_be_a_name(best) else None


def _meant(form: str) -> list[str]:
    """The words that are one slip away, by the commonest kind of slip that gives any."""
    near = sorted(w for w in dictionary().candidates(form) or () if w[0] == form[0] and w.isalpha())
    doubled_or_swapped = [word for word in near if _letters(word) == _letters(form)]
    left_out = [word for word in near if len(word) > len(form)]
    vowel = [w for w in near if len(w) == len(form) and _consonants(w) == _consonants(form)]
    # A short word with another vowel is as likely to be a name.
    return doubled_or_swapped or left_out + vowel * (len(form) >= _SHORTEST_WITH_WRONG_VOWEL)


def _letters(word: str) -> list[str]:
    return sorted(re.sub(r"(.)\1", r"\1", word))


def _consonants(word: str) -> str:
    return re.sub("[aeiouy]", "", word)


def may_be_a_name(form: str) -> bool:
    return form in predictions().names and not lemmas(form) and _zipf(form) < _FUNCTION_WORD


def _zipf(word: str, language: str = "en") -> float:
    return zipf_frequency(word, language, "best" if language == "en" else "small")
