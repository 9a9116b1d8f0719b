"""Keeps, of a model's changes to a sentence, those that put a recognised mistake right."""

from collections.abc import Iterator
from itertools import product

from cefr_models.mistakes.alignment import Gap, gaps
from cefr_models.mistakes.change import Change
from cefr_models.mistakes.habits import ALWAYS_CAPITALISED
from cefr_models.mistakes.kinds import is_a_move, kind_of
from cefr_models.mistakes.sentence import Fix, Sentence
from cefr_models.mistakes.tokens import Token, forms_of, tokens_of
from cefr_models.mistakes.usage import is_chat, says_the_same

# A change that is no mistake, but leaves its neighbours believable.
_HARMLESS = "harmless"
_SPELLING_KINDS = ("spelling", "irregular")
_LONGEST_GAP_TOKENS = 6
# The sizes of the two sides of one change, in the order in which they are tried.
_SIZES = [size for size in product((1, 2, 3, 0), repeat=2) if size != (0, 0)]
_SIZES.sort(key=lambda size: (0 in size, sum(size)))
_CONTRACTED = ((1, 2), (2, 1))
# In tokens: how far a rewording may bring in or take away small words.
_REACH_OF_A_REWORDING = 4
# Past this share of the words, the model has answered or rewritten the sentence.
_MOST_REWORDED = 0.4


def fixes(sentence: Sentence, proposal: str) -> list[Fix]:
    return _Comparison(sentence, tokens_of(proposal)).fixes()


class _Comparison:
    def __init__(self, sentence: Sentence, proposed: list[Token]) -> None:
        self._sentence = sentence
        self._proposed = proposed
        self._old, self._new = forms_of(sentence.tokens), forms_of(proposed)

    def fixes(self) -> list[Fix]:
        found: list[Fix] = []
        reworded: list[Gap] = []
        for gap in gaps(self._old, self._new):
            if (explained := self._explain(gap)) is None:
                reworded.append(gap)
                explained = list(self._spellings_in(gap))
            found += [fix for fix in explained if fix.kind != _HARMLESS]
        words = sum(token.is_word for token in self._sentence.tokens)
        lost = sum(max(len(gap.old), len(gap.new)) for gap in reworded)
        if self._sentence.is_short or lost > _MOST_REWORDED * words:
            return [fix for fix in found if fix.kind in _SPELLING_KINDS]
        return [fix for fix in found if fix.kind in _SPELLING_KINDS or _apart(fix, reworded)]

    def _explain(self, gap: Gap, one_sided: bool = True) -> list[Fix] | None:
        """The gap as a run of recognised changes, if it is one."""
        if not gap.old and not gap.new:
            return []
        if max(len(gap.old), len(gap.new)) > _LONGEST_GAP_TOKENS:
            return None
        change = self._change(gap)
        if is_a_move(change.old, change.new):
            return [self._fix(gap, "word-order")]
        # A contraction is taken whole, or its second half would look like a missing word.
        whole = [(a, b) for a, b in _CONTRACTED if says_the_same(change.old[:a], change.new[:b])]
        for old, new in whole + _SIZES:
            first = Gap(gap.old[:old], gap.new[:new])
            if (len(first.old), len(first.new)) != (old, new) or not (kind := self._kind(first)):
                continue
            # One word out and another in is a rewording, however small each is.
            lone = not (old and new) and kind not in (_HARMLESS, "punctuation")
            if lone and not one_sided:
                continue
            rest = self._explain(Gap(gap.old[old:], gap.new[new:]), one_sided and not lone)
            if rest is not None:
                return [self._fix(first, kind), *rest]
        return None

    def _spellings_in(self, gap: Gap) -> Iterator[Fix]:
        for old in gap.old:
            pairs = (Gap(range(old, old + 1), range(new, new + 1)) for new in gap.new)
            for pair in pairs:
                if (kind := self._kind(pair)) in _SPELLING_KINDS:
                    yield self._fix(pair, kind)
                    break

    def _kind(self, gap: Gap) -> str | None:
        change, sentence = self._change(gap), self._sentence
        old, new = change.old, change.new
        if sentence.habits.needs_punctuation(change):
            return "punctuation"
        marks = [not any(map(str.isalnum, form)) for form in (*old, *new)]
        if all(marks) or says_the_same(old, new):
            return _HARMLESS
        if any(marks) or any(map(is_chat, old)) or any(map(self._is_name, gap.new)):
            return None
        if not (kind := kind_of(change)) or sentence.has_name(gap.old, " ".join(new), kind):
            return None
        return _HARMLESS if kind not in _SPELLING_KINDS and sentence.accepts(gap.old) else kind

    def _is_name(self, place: int) -> bool:
        """The model's capital shows a name that the learner wrote without one."""
        token = self._proposed[place]
        common = token.form.partition("'")[0] in ALWAYS_CAPITALISED
        return place > 0 and token.text[0].isupper() and not common and token.form not in self._old

    def _change(self, gap: Gap) -> Change:
        old, new = self._old, self._new
        written = old[gap.old.start : gap.old.stop]
        proposed = new[gap.new.start : gap.new.stop]
        return Change(old[: gap.old.start], written, proposed, old[gap.old.stop :])

    def _fix(self, gap: Gap, kind: str) -> Fix:
        return Fix(gap.old, self._change(gap).new, kind)


def _apart(fix: Fix, reworded: list[Gap]) -> bool:
    """A change next to a rewording may be there only because of it."""
    place, reach = fix.place, 1 if fix.place and fix.words else _REACH_OF_A_REWORDING
    return all(
        place.start > g.old.stop + reach or place.stop < g.old.start - reach for g in reworded
    )
