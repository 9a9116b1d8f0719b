"""What a teacher asks of a conversation: words to work in, and a form to draw out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from cefr_models.errors import LevelchatError
from cefr_models.forms import forms
from cefr_models.text import sentences, spellings
from decoding.prompts import Prompt, history_of
from decoding.turns import Message, Turn


@dataclass(frozen=True)
class GrammarFocus:
    # The level adapter was trained on these very words.
    cue: str
    # Matches a question that draws the form out.
    pattern: str

    def is_asked_in(self, reply: str) -> bool:
        questions = (sentence for sentence in sentences(reply) if sentence.endswith("?"))
        return any(re.search(rf"\b(?:{self.pattern})\b", q, re.IGNORECASE) for q in questions)


GRAMMAR_FOCUSES = {
    "present-simple": GrammarFocus("Ask about habits", r"do|does"),
    "present-continuous": GrammarFocus(
        "Ask what is happening now", r"(?:are|is|\w+'s) (?:\w+ ){0,3}(?!going to|\w*thing)\w+ing"
    ),
    "past-simple": GrammarFocus("Ask about the past", r"did|was|were|happened"),
    "future": GrammarFocus("Ask about the future", r"will|going to|\w+'ll"),
    "comparatives": GrammarFocus(
        "Ask for a comparison", r"than|more|less|better|worse|(?:is|are) (?:\w+ )?\w{3,}er"
    ),
    "present-perfect": GrammarFocus('Ask with "have you"', r"have you|has"),
    "advice": GrammarFocus('Ask with "should"', r"should|ought"),
    "conditionals": GrammarFocus('Ask with "would" and "if"', r"if|were you to|suppos(?:e|ing)"),
}


def focus_of(turn: Turn) -> GrammarFocus | None:
    if turn.grammar and turn.grammar not in GRAMMAR_FOCUSES:
        raise LevelchatError(f"{turn.grammar!r} is not one of {', '.join(GRAMMAR_FOCUSES)}")
    return GRAMMAR_FOCUSES.get(turn.grammar or "")


def used_in(texts: Iterable[str], target_words: Sequence[str]) -> list[str]:
    """The target words that the texts hold, in any inflection or spelling."""
    said = "|".join(f" {' '.join(spellings(text))} " for text in texts)
    return [word for word in target_words if any(f" {form} " in said for form in wordings(word))]


@lru_cache(4096)
def wordings(target_word: str) -> frozenset[str]:
    plain = " ".join(spellings(target_word))
    if not plain:
        return frozenset()
    kinds = ("verb", "noun") if " " in plain else ("",)
    return frozenset({plain}.union(*(forms(plain, kind) for kind in kinds)))


def next_word(turn: Turn) -> str | None:
    """The target word that this turn's reply should use."""
    return [*_words_due(history_of(turn), turn.target_words)][-1] if turn.target_words else None


def with_cues(prompt: Prompt, turn: Turn) -> Prompt:
    """Earlier messages keep the cues that they had, so that their cached reading still holds."""
    due = _words_due(prompt.history, turn.target_words)
    focus = focus_of(turn)

    def cued(message: Message) -> Message:
        cues = [f'Use "{" ".join(word.split())}"'] if (word := next(due)) else []
        cue = ". ".join([*cues, focus.cue] if focus else cues)
        return Message("user", f"{message.content}\n[{cue}]") if cue else message

    return replace(prompt, history=[cued(m) if m.role == "user" else m for m in prompt.history])


def _words_due(history: Sequence[Message], target_words: Sequence[str]) -> Iterator[str | None]:
    """One for each of the learner's messages. A word that the bot passes over waits its turn."""
    unmet = Counter(dict.fromkeys(target_words, 0))
    for message in history:
        if message.role == "assistant":
            for word in used_in([message.content], list(unmet)):
                del unmet[word]
        elif unmet:
            word = min(unmet, key=unmet.__getitem__)
            unmet[word] += 1
            yield word
        else:
            yield None
