"""Common mistakes that a pattern finds surely, and that a small model tends to copy."""

import re
from collections.abc import Callable

import lemminflect
import pronouncing

from cefr_models.forms import lemmas, tags
from cefr_models.function_words import AUXILIARIES, FUNCTION_WORDS

DAYS = "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday"
# Not those that are also names or verbs.
MONTHS = "January|February|July|September|October|November|December"
_SUBJECT = r"(?:I|you|he|she|it|we|they)"
_NOT_AFTER_A_VERB = r"(?<!look )(?<!looking )(?<!depends )(?<!depend )(?<!come )(?<!it )"
_PAST_TIME = r"(?:yesterday|ago|last (?:night|week|month|year))"
_AGE_VERBS = {"i": "am", "he": "is", "she": "is"}


def _article(match: re.Match[str]) -> str:
    word = match[2]
    # "an historic" and "a herb" are right somewhere, and "plan a is" has no article.
    if (word[0] == "h" and not word.startswith(("hour", "hono", "hone"))) or word in FUNCTION_WORDS:
        return match[0]
    vowels = {phones[0] in "AEIOU" for phones in pronouncing.phones_for_word(word)}
    sure = len(vowels) == 1 and lemmas(word)
    return f"{match[1]}{'n' * vowels.pop()} {word}" if sure else match[0]


def _comparison(match: re.Match[str]) -> str:
    return match[2] if tags(match[2], "ADJ") & {"JJR", "JJS"} else match[0]


def _finished_time(match: re.Match[str]) -> str:
    verbs = sorted(lemmas(match[2], "VERB"))
    if not verbs or not tags(match[2], "VERB") & {"VBN", "VBD"} or match[2] in ("been", "got"):
        return match[0]
    return f"{match[1]} {lemminflect.getInflection(verbs[0], 'VBD')[0]}"


def _time_clause(match: re.Match[str]) -> str:
    subject, verb = match[2].lower(), match[3]
    if "VB" not in tags(verb, "VERB"):
        return match[0]
    forms = lemminflect.getInflection(verb, "VBZ" if subject in ("he", "she", "it") else "VBP")
    return f"{match[1]} {match[2]} {forms[0 if subject == 'i' else -1]}"


def _frequency(match: re.Match[str]) -> str:
    is_main_verb = tags(match[2], "VERB") & {"VBP", "VBZ"} and match[2] not in AUXILIARIES
    return f"{match[1]} {match[3]} {match[2]}" if is_main_verb else match[0]


_RULES: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"(?<![\w'-])((?-i:a)|^A)n? ((?-i:[a-z]{3,}))\b(?!['-])": _article,
    r"\b(more) (\w+er|worse)(?= than\b|[.,!?])": _comparison,
    r"(?<=the )(most) (\w+est)\b": _comparison,
    rf"\b({_SUBJECT}) ha(?:ve|s)(?= \w+ years old[.,!?]| \w+ years old and)": lambda match: (
        f"{match[1]} {_AGE_VERBS.get(match[1].lower(), 'are')}"
    ),
    rf"{_NOT_AFTER_A_VERB}\b(?-i:at|in)(?= (?:{DAYS})s?(?:[.,!?]| morning| evening))": "on",
    rf"{_NOT_AFTER_A_VERB}\b(?-i:on|at)(?= (?:{MONTHS}|summer|winter)[.,!?])": "in",
    r"\b(I|you|we|they)(?: am|'m| are|'re)(?= (?:dis)?agree\b)": r"\1",
    r"^Is(?= (?:very )?(?:easy|difficult|hard|important) to \w+[^?]*$)": "It is",
    r"\bborrow(?= (?:me|us) (?:your|a|some)\b)": "lend",
    rf"^({_SUBJECT}) ha(?:ve|s) (\w+)(?=(?: (?!since|from|of|about|that|{_SUBJECT}\b)\w+){{0,4}}"
    rf" {_PAST_TIME}[.!])": _finished_time,
    rf"^(When|If(?= it)) ({_SUBJECT}) will (\w+)(?=[^?]*,[^?]*$)": _time_clause,
    rf"^({_SUBJECT}) (\w+) (always|never|usually)(?= (?!to|and)\w)": _frequency,
}


def without_slips(sentence: str) -> str:
    for pattern, fix in _RULES.items():
        sentence = re.sub(pattern, fix, sentence, flags=re.IGNORECASE)
    return sentence
