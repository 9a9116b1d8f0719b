"""Is this an English word at all?"""

import re
from functools import cache

from breame.spelling import get_american_spelling
from spellchecker import SpellChecker

from cefr_models.text import spelling, words
from cefr_models.vocabulary import Vocabulary, stem

_SHORTEST_RESPELT, _LONGEST_RESPELT = 4, 20


@cache
def dictionary() -> SpellChecker:
    return SpellChecker(distance=1)


def respelt(text: str) -> str:
    """With each lower-case word that is one slip away from a real one put right."""

    def corrected(match: re.Match[str]) -> str:
        near = dictionary().candidates(match[0]) or [match[0]]
        return max(sorted(near), key=dictionary().__getitem__)

    return re.sub(
        rf"(?<![\w'’])[a-z]{{{_SHORTEST_RESPELT},{_LONGEST_RESPELT}}}(?![\w'’])", corrected, text
    )


def non_words(text: str, vocabulary: Vocabulary) -> list[str]:
    """The lower-case words that neither the dictionary nor the word list has."""

    def known(part: str) -> bool:
        return (
            (not part.isalpha() and part[0].isdigit())
            or part in vocabulary.listed
            or get_american_spelling(part) in dictionary()
        )

    return [
        word.text
        for word in words(text)
        if word.text.islower()
        and spelling(word.text) not in vocabulary.listed
        and not all(known(stem(part)) for part in spelling(word.text).split("-"))
    ]
