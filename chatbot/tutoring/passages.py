"""Finding a tapped word, and its sentence."""

import re
from dataclasses import dataclass

from cefr_models.text import sentence_ends, words
from chatbot.conversations.models import Message

# As in `decoding.tutor.tutor`, which imports torch.
MAX_WORD_CHARACTERS = 60
# On each side of the word, for those who write no full stops.
_MOST_CONTEXT_WORDS = 30


@dataclass(frozen=True)
class Passage:
    word: str
    sentence: str
    start: int


def passage_at(message: Message, at: int) -> Passage | None:
    """A phrase that is marked as new counts as one word."""
    single = ((word.start, word.start + len(word.text)) for word in words(message.text))
    for start, end in (*_new_spans(message), *single):
        if start <= at < end <= start + MAX_WORD_CHARACTERS:
            return _passage(message.text, start, end)
    return None


def new_passages(message: Message) -> list[Passage]:
    return [_passage(message.text, start, end) for start, end in _new_spans(message)]


def _new_spans(message: Message) -> list[tuple[int, int]]:
    if not message.new_words:
        return []
    wanted = "|".join(map(re.escape, message.new_words))
    return [m.span() for m in re.finditer(rf"(?<![\w-])(?:{wanted})(?![\w-])", message.text)]


def _passage(text: str, start: int, end: int) -> Passage:
    cuts = [0, *sentence_ends(text), *(m.end() for m in re.finditer("\n", text)), len(text)]
    before = text[max(cut for cut in cuts if cut <= start) : start].split(" ")
    after = text[end : min(cut for cut in cuts if cut >= end)].split(" ")
    word = text[start:end]
    sentence = (
        " ".join(before[-_MOST_CONTEXT_WORDS:]) + word + " ".join(after[:_MOST_CONTEXT_WORDS])
    )
    return Passage(word, sentence.strip(), start)
