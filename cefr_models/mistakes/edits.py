"""A correction, and the kinds of mistake that it may name."""

from collections.abc import Sequence
from dataclasses import dataclass

# No reason gives the answer away, so a learner can read it before they try.
REASONS = {
    "spelling": "Check the spelling of this word.",
    "irregular": "This word has a special form. It does not follow the usual rule.",
    "agreement": "This word must match who or what you are talking about: one, or more than one?",
    "tense": "The verb must match the time: past, present or future?",
    "verb-form": "The verb needs a different form here.",
    "plural": "Is it one, or more than one? Some words have no plural.",
    "article": "Check “a”, “an” and “the”. Do you need one here, and which one?",
    "preposition": "Check small words like “in”, “on” and “to”. Do you need one, and which one?",
    "pronoun": "This word for a person or thing needs a different form.",
    "word-form": "You need a different form of this word.",
    "word-order": "These words go in a different order.",
    "missing-word": "A small word is missing here.",
    "extra-word": "You do not need this word.",
    "confusable": "It is easy to mix up this word with another one.",
    "capital": "This word starts with a capital letter.",
    "punctuation": "Check the punctuation here.",
}


@dataclass(frozen=True)
class Edit:
    """`text[start:end]` becomes `replacement`. Where something is missing, `start` is `end`."""

    start: int
    end: int
    replacement: str
    kind: str
    reason: str


@dataclass(frozen=True)
class Correction:
    text: str
    corrected: str
    # In order, and no two overlap.
    edits: Sequence[Edit]

    @classmethod
    def of(cls, text: str, edits: Sequence[Edit] = ()) -> "Correction":
        corrected = text
        for edit in reversed(edits):
            corrected = corrected[: edit.start] + edit.replacement + corrected[edit.end :]
        return cls(text, corrected, list(edits))
