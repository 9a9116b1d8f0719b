"""Where two sentences differ."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from cefr_models.mistakes.change import Forms

_LONGEST_MOVE_WORDS = 6


@dataclass(frozen=True)
class Gap:
    """The places of some tokens in the learner's sentence, and of those that replace them."""

    old: range
    new: range


def gaps(old: Forms, new: Forms) -> list[Gap]:
    """A word that has moved is one gap, not a word lost and a word gained."""
    found: list[Gap] = []
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            continue
        if found:
            first, other = found[-1].old.start, found[-1].new.start
            if b - first <= _LONGEST_MOVE_WORDS and sorted(old[first:b]) == sorted(new[other:d]):
                found[-1] = Gap(range(first, b), range(other, d))
                continue
        found.append(Gap(range(a, b), range(c, d)))
    return found
