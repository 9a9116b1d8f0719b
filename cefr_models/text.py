"""Words and sentences, cut the same way everywhere."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
_ABBREVIATIONS = ("Mr", "Mrs", "Ms", "Dr", "Prof", "St", "vs", "e.g", "i.e")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(short)})" for short in _ABBREVIATIONS)
_SENTENCE_END = re.compile(
    rf"(?<![.!?…])(?:{_NOT_ABBREVIATED}(?<!\b[A-HJ-Z])\.|[!?…])[.!?…]*+[\"'”’)]*+(?=\s|$)"
)
_OPENS_A_SENTENCE = re.compile(r"[.!?…:\n\"“]")


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    opens_sentence: bool


def words(text: str) -> Iterator[Word]:
    """Contractions and hyphenated compounds are one word each."""
    end = 0
    for match in _WORD.finditer(text):
        opens = end == 0 or bool(_OPENS_A_SENTENCE.search(text, end, match.start()))
        yield Word(match.group(), match.start(), opens)
        end = match.end()


def is_word(text: str) -> bool:
    return bool(_WORD.fullmatch(text))


def spelling(word: str) -> str:
    """The form under which a word is looked up."""
    return unicodedata.normalize("NFKC", word).replace("’", "'").lower()


def spellings(text: str) -> list[str]:
    return [spelling(word) for word in _WORD.findall(text)]


def sentence_ends(text: str) -> list[int]:
    return [match.end() for match in _SENTENCE_END.finditer(text)]


def sentences(text: str) -> list[str]:
    found = []
    for line in text.splitlines():
        ends = sentence_ends(line)
        found += [line[a:b].strip() for a, b in zip([0, *ends], [*ends, len(line)], strict=True)]
    return [sentence for sentence in found if _WORD.search(sentence)]


def pieces_of(text: str, most_words: int) -> list[str]:
    """The sentences, with any that is too long cut up."""
    return [
        " ".join(found[start : start + most_words])
        for found in map(str.split, sentences(text))
        for start in range(0, len(found), most_words)
    ]


def finished_sentences(text: str) -> str:
    """The text up to the end of its last whole sentence."""
    return text[: max(sentence_ends(text), default=0)].strip()


def untokenised(text: str) -> str:
    """Joins what corpora split, as in "I do n't know ." """
    text = re.sub(r" (?=[.,;:!?%)]|n't\b|'(?:s|m|re|ve|ll|d)\b)", "", text)
    text = re.sub(r"(?<=s) '(?= )", "'", text)
    return re.sub(r"(?<=[$(]) ", "", text)
