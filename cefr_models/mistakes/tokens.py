"""A message as sentences of words and marks, each knowing where it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cefr_models.text import sentences, spelling

LONGEST_PIECE_TOKENS = 100

_CLITIC = r"(?:n['’]t|['’](?:s|m|re|ve|ll|d))\b"
# Links, addresses and numbers are one token each, and so is a corpus's "do n't".
_TOKEN = re.compile(
    rf"(?<!\S)[^\s@/#]*[@/#]\S*\w|\w+(?:\.\w+)+|\d+(?:[,:]\d+)+|\w+(?:['’-]\w+)*(?: {_CLITIC})?|\S"
)


@dataclass(frozen=True)
class Token:
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def form(self) -> str:
        return spelling(self.text).replace(" ", "")

    @property
    def is_word(self) -> bool:
        return any(map(str.isalnum, self.text))


def tokens_of(text: str, offset: int = 0) -> list[Token]:
    return [Token(match[0], offset + match.start()) for match in _TOKEN.finditer(text)]


def forms_of(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token.form for token in tokens)


def pieces(text: str) -> Iterator[list[Token]]:
    """The sentences, with any that is too long cut up."""
    end = 0
    for sentence in sentences(text):
        start = text.index(sentence, end)
        end = start + len(sentence)
        tokens = tokens_of(sentence, start)
        for first in range(0, len(tokens), LONGEST_PIECE_TOKENS):
            yield tokens[first : first + LONGEST_PIECE_TOKENS]


def is_tokenised(text: str) -> bool:
    """Whether it is written as corpora are: "I do n't know ." """
    return bool(re.search(r" [.,]", text)) and not re.search(r"[a-z],|[a-z]{2}['’][a-z]", text)


def tokenised(text: str) -> str:
    return re.sub(rf"(?<=\w)(?={_CLITIC}|[,?])", " ", text)
