"""Changes from one form of a word to another."""

from cefr_models.forms import lemmas, tags
from cefr_models.function_words import (
    AUXILIARIES,
    BE,
    DETERMINERS,
    DO,
    FREQUENCY_ADVERBS,
    FUNCTION_WORDS,
    HAVE,
    MODALS,
    PREPOSITIONS,
    SUBJECTS,
    word_set,
)
from cefr_models.mistakes.change import Change, Forms
from cefr_models.vocabulary import NUMBER_WORDS

_HELPERS = BE | DO | HAVE | {"will", "to", "not"}
_TIME_WORDS = {
    "past": word_set("yesterday ago last"),
    "perfect": word_set("since for already yet ever"),
    "future": word_set("tomorrow next soon"),
    "present": word_set("now nowadays every usually always if when until"),
}
_SUFFIXES = word_set(
    """e y ly ily ally ely ful iful fully ness iness ment ion tion ation sion ity ility al ial ical
    ic ous ious ive ative able ible le t ce cy ant ance ent ence ed ied ing er ier or est iest
    ist th ize s es ies"""
) | {""}
_SHORTEST_ROOT = 4


def inflection_kind(change: Change) -> str | None:
    if len(change.old) == len(change.new) == 1:
        (old,), (new,) = change.old, change.new
        if _same("NOUN", old, new) and not _is_verb(change):
            return None if old in FUNCTION_WORDS else "plural"
        if _same("ADJ", old, new) or _are_feelings(change):
            return "word-form"
        return _verb_kind(change) if _same("VERB", old, new) else _derivation_kind(old, new)
    old_words, new_words = (_without({"more", "most"}, side) for side in (change.old, change.new))
    if len(old_words) == len(new_words) == 1 and old_words != new_words:
        base = lemmas(new_words[0], "ADJ")
        if base & (lemmas(old_words[0], "ADJ") | {old_words[0].removesuffix("er")}):
            return "word-form"
    return _verb_kind(change)


def _is_verb(change: Change) -> bool:
    """For a word such as "works", which may be a noun."""
    (old,), (new,), previous = change.old, change.new, change.previous
    if not _same("VERB", old, new):
        return False
    if old in AUXILIARIES or previous in SUBJECTS | AUXILIARIES - BE - HAVE | FREQUENCY_ADVERBS:
        return True
    if previous in DETERMINERS | NUMBER_WORDS | PREPOSITIONS - {"to"} or previous.isdigit():
        return False
    has_verb = bool((SUBJECTS | AUXILIARIES) & set(change.before)) or change.following in BE
    return previous in ("to", "not", "who") or not (has_verb or lemmas(previous, "ADJ"))


def _are_feelings(change: Change) -> bool:
    """As "bored" and "boring" are."""
    (old,), (new,) = change.old, change.new
    endings = {old[-2:], new[-2:]} == {"ed", "ng"}
    return endings and _same("VERB", old, new) and change.previous in ("very", "so", "really")


def _verb_kind(change: Change) -> str | None:
    old, new = change.old, change.new
    verbs = [_without(_HELPERS, side) or _without({"not", "to"}, side)[-1:] for side in (old, new)]
    if any(len(found) != 1 for found in verbs) or not _same("VERB", verbs[0][0], verbs[1][0]):
        return None
    if change.previous in AUXILIARIES | {"to", "not"} | PREPOSITIONS or _follows_helper(change):
        return "verb-form"
    was, now = _time(old), _time(new)
    if was and now and was != now:
        return "tense" if _is_called_for(now, change) else None
    if len(old) == len(new) == 1 and was and now:
        return "agreement"
    # "I go" and "I am going" are both English.
    either_way = was and now and {_is_progressive(old), _is_progressive(new)} == {True, False}
    return None if either_way and min(len(old), len(new)) == 1 else "verb-form"


def _follows_helper(change: Change) -> bool:
    """As in "Did you ever ..."."""
    words = _without(FREQUENCY_ADVERBS | {"ever", "not"}, change.before)
    return len(words) > 1 and words[-1] in SUBJECTS and words[-2] in DO | HAVE | MODALS


def _time(verbs: Forms) -> str | None:
    """None for a form that has no tense."""
    first, found = verbs[0], tags(verbs[0], "VERB")
    if first == "will":
        return "future"
    if first in HAVE and len(verbs) > 1 and verbs[1] != "to":
        return "past" if first == "had" else "perfect"
    if found & {"VBZ", "VBP"} or first in ("can", "may"):
        return "present"
    return "past" if "VBD" in found else None


def _is_called_for(time: str, change: Change) -> bool:
    """Without a sign of the time in the sentence, a new tense would change its meaning."""
    others = (*change.before, *change.after)
    if _TIME_WORDS[time] & set(others):
        return True
    pasts = (word for word in others if "VBD" in tags(word, "VERB") and word not in MODALS)
    years = (word for word in others if word.isdigit() and len(word) == 4)
    return time == "past" and (any(_time((word,)) == "past" for word in pasts) or any(years))


def _is_progressive(verbs: Forms) -> bool:
    return len(verbs) > 1 and verbs[0] in BE and verbs[-1].endswith("ing")


def _derivation_kind(old: str, new: str) -> str | None:
    roots = [n for n in range(_SHORTEST_ROOT, len(old) + 1) if old[:n] == new[:n]]
    related = any({old[length:], new[length:]} <= _SUFFIXES for length in roots)
    return "word-form" if related or old + "ly" == new else None


def _same(word_class: str, old: str, new: str) -> bool:
    return bool(lemmas(old, word_class) & lemmas(new, word_class))


def _without(dropped: frozenset[str] | set[str], forms: Forms) -> Forms:
    return tuple(form for form in forms if form not in dropped)
