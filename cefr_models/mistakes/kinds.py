"""Names the kind of mistake that a change puts right. A change with no kind is a rewording."""

from collections.abc import Set

from cefr_models.forms import lemmas, tags
from cefr_models.function_words import (
    ARTICLES,
    AUXILIARIES,
    BE,
    DO,
    FREQUENCY_ADVERBS,
    HAVE,
    NEGATIONS,
    PERSONS,
    PREPOSITIONS,
    SUBJECTS,
    word_set,
)
from cefr_models.mistakes.change import Change, Forms
from cefr_models.mistakes.inflection import inflection_kind
from cefr_models.mistakes.spelling import irregular_forms, is_misspelt, is_respelling
from cefr_models.mistakes.usage import spelt_out

_CONFUSABLES = [
    set(group.split("/"))
    for group in """their/there/they're your/you're its/it's whose/who's to/too/two then/than
    were/where/we're weather/whether know/no know/now knew/new lose/loose accept/except
    affect/effect advice/advise quite/quiet of/off here/hear buy/by/bye write/right wear/where
    week/weak peace/piece meet/meat sea/see our/hour are/our live/life lives/life though/thought
    though/through form/from desert/dessert passed/past wont/want whit/with which/witch thing/think
    much/many few/little fewer/less good/well fun/funny other/another other/others say/tell make/do
    borrow/lend learn/teach""".split()  # noqa: SIM905
]
_PAIRS: dict[str, list[Set[str]]] = {
    "agreement": [{"this", "these"}, {"that", "those"}],
    "article": [{"a", "an"}],
    "pronoun": [*PERSONS, {"who", "which"}, {"what", "that"}, {"what", "which"}],
    "preposition": [PREPOSITIONS, {"that", "than"}],
}
_OPPOSITES = [{"to", "from"}, {"since", "until"}, {"from", "until"}, {"for", "from"}]
_ONLY_ONE = word_set("same best worst most first last only")
_SMALL_WORDS = BE | DO | HAVE | {"it", "there"}


def kind_of(written: Change) -> str | None:
    old, new = written.old, written.new
    if len(old) == 1 and new and (kind := _misspelling_kind(old[0], " ".join(new))):
        return kind
    if len(old) == len(new) == 1 and _are_confusable(old[0], new[0]):
        return "confusable"
    change = Change(*map(spelt_out, (written.before, old, new, written.after)))
    if _negations(change.old) != _negations(change.new):
        return None
    change = change.narrowed()
    if not change.old or not change.new:
        return _presence_kind(change)
    return _exchange_kind(change) or inflection_kind(change)


def is_a_move(old: Forms, new: Forms) -> bool:
    """Whether two runs of words have changed places, one of them short."""
    cuts = [cut for cut in range(1, len(old)) if old[cut:] + old[:cut] == new]
    # "I drink coffee always" is no better than what the learner wrote.
    stranded = (
        len(old) == 2 and old[0] in FREQUENCY_ADVERBS and old[1] not in AUXILIARIES | SUBJECTS
    )
    return (
        any(min(cut, len(old) - cut) <= 2 for cut in cuts)
        and all(word[0].isalpha() for word in old)
        and "not" not in old
        and not stranded
    )


def _misspelling_kind(wrong: str, right: str) -> str | None:
    if not is_misspelt(wrong):
        return None
    if right in irregular_forms(wrong):
        return "plural" if wrong == right + "s" else "irregular"
    if is_respelling(wrong, right) and _negations(spelt_out(right.split())) <= (wrong[-1] == "t"):
        return "plural" if wrong == right + "s" else "spelling"
    return None


def _are_confusable(old: str, new: str) -> bool:
    if any({old, new} <= group for group in _CONFUSABLES):
        return True
    verbs = lemmas(old, "VERB") | lemmas(new, "VERB")
    return verbs in _CONFUSABLES and bool(tags(old, "VERB") & tags(new, "VERB"))


def _exchange_kind(change: Change) -> str | None:
    if change.old == ("no",) and change.new[1:] == ("not",) and change.new[0] in DO | BE:
        return "verb-form"
    if len(change.old) != 1 or len(change.new) != 1:
        return None
    pair = {*change.old, *change.new}
    if pair <= ARTICLES and change.new == ("the",) and change.following in _ONLY_ONE:
        return "article"
    if pair & HAVE and pair & BE and change.after[1:2] == ("years",):
        return "confusable"
    if _needs_another_helper(change):
        return "verb-form"
    found = (kind for kind, groups in _PAIRS.items() if any(pair <= group for group in groups))
    return None if pair in _OPPOSITES else next(found, None)


def _needs_another_helper(change: Change) -> bool:
    """As in "Are you like it?" and "I do not going"."""
    (old,), (new,) = change.old, change.new
    verb = next((word for word in change.after if word not in SUBJECTS | {"not"}), "")
    if old in BE and new in DO | {"will"}:
        return tags(verb, "VERB") & {"VB", "VBN"} == {"VB"} or verb in ("come", "become")
    return old in DO and new in BE and "VBG" in tags(verb, "VERB")


def _presence_kind(change: Change) -> str | None:
    """For one word that is put in or taken out."""
    if len(change.old + change.new) != 1:
        return None
    (word,), missing = change.old + change.new, bool(change.new)
    if not missing and word in (change.previous, change.following):
        return None if word in ("very", "really", "so", "had", "that") else "extra-word"
    # Chat leaves out the start of a sentence: "Sounds good", "You like it?"
    if missing and not change.before:
        return "missing-word" if word in ("it", "there") and change.following in BE else None
    if missing and not change.following[:1].isalnum():
        return "missing-word" if (change.previous, word) == ("years", "old") else None
    if word in ARTICLES:
        return "article"
    if word == "to" and "VB" in tags(change.following, "VERB") and _wants_a_verb(change):
        return "verb-form"
    if word in PREPOSITIONS:
        return "preposition"
    if word in HAVE and tags(change.following, "VERB") & {"VBD", "VBN"}:
        return inflection_kind(change.widened())
    if word in _SMALL_WORDS:
        return "missing-word" if missing else "extra-word"
    return "extra-word" if not missing and _is_needless(word, change) else None


def _wants_a_verb(change: Change) -> bool:
    return not lemmas(change.previous, "VERB") & {"go", "come", "listen", "talk", "speak"}


def _is_needless(word: str, change: Change) -> bool:
    if word in ("more", "most"):
        return bool(tags(change.following, "ADJ") & {"JJR", "JJS"})
    if word == "will":
        return bool({"if", "when"} & set(change.before[-3:]))
    return word in SUBJECTS - {"i", "you"} and bool(lemmas(change.previous, "NOUN"))


def _negations(forms: Forms) -> int:
    return sum(form in NEGATIONS for form in forms)
