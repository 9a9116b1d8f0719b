"""From a message and a model's version of each sentence to the edits that a learner sees."""

from collections.abc import Callable, Iterator

from cefr_models.mistakes.edits import Correction, Edit
from cefr_models.mistakes.habits import Habits
from cefr_models.mistakes.selection import fixes
from cefr_models.mistakes.sentence import Fix, Sentence
from cefr_models.mistakes.spelling import irregular_forms
from cefr_models.mistakes.tokens import pieces


def marked(text: str, proofread: Callable[[str], str]) -> Correction:
    """Whatever `proofread` gives for a sentence, only recognised edits reach the result."""
    habits = Habits.of(text)
    sentences = [Sentence(text, tokens, habits) for tokens in pieces(text)]
    edits = [e for s in sentences if s.is_worth_reading for e in _edits(s, proofread(s.tidied()))]
    return Correction.of(text, edits)


def _edits(sentence: Sentence, proposal: str) -> list[Edit]:
    found = list(_anchored(sentence, fixes(sentence, proposal)))
    changed = {index for fix in found for index in fix.place}
    for index, token in enumerate(sentence.tokens):
        if index in changed:
            continue
        place = range(index, index + 1)
        # A word to which the model gave a capital is a name.
        if token.text.title() not in proposal[1:] and (word := sentence.plain_fix(index)):
            kind = "irregular" if irregular_forms(token.form) else "spelling"
            found.append(Fix(place, (word,), kind))
        elif sentence.habits.needs_capital(token) and not sentence.accepts(place):
            found.append(Fix(place, (token.form,), "capital"))
    return sorted(map(sentence.edit, found), key=lambda edit: (edit.start, edit.end))


def _anchored(sentence: Sentence, found: list[Fix]) -> Iterator[Fix]:
    """A word put in or taken out at the very start takes the next along, for its capital."""
    for fix in found:
        if fix.place.start or (fix.place and fix.words):
            yield fix
            continue
        after = fix.place.stop
        free = all(other is fix or other.place.start > after for other in found)
        if free and after < len(sentence.tokens):
            yield Fix(range(after + 1), (*fix.words, sentence.tokens[after].form), fix.kind)
