"""Ways of writing that are not mistakes: British or American, contracted, informal."""

import re
from collections.abc import Sequence

from breame.spelling import get_american_spelling

from cefr_models.function_words import word_set
from cefr_models.vocabulary import CONTRACTIONS, NUMBER_WORDS, stem

_CHAT = word_set(
    """u ur r y k ya yea yeah yep yup nah nope ok okay pls plz thx thanx ty tks np idk idc ikr btw
    brb bc bcs coz cos cuz cause tho thru tbh imo omg lol lmao rofl nvm rn ppl bday fav fave gonna
    wanna gotta kinda sorta dunno lemme gimme ain't aint innit luv wat wot nite tmr tmrw gtg ttyl
    hbu wbu wdym sry srsly prolly probs def bro bruh sis cya til till em doin goin nothin"""
)
_DRAWN_OUT = re.compile(r"(.)\1\1|([aiuwy])\2$|^a?(?:h[aei]|j[ae]){2,}h?$")
_AMERICAN = {
    "learnt": "learned",
    "dreamt": "dreamed",
    "burnt": "burned",
    "spelt": "spelled",
    "smelt": "smelled",
    "spoilt": "spoiled",
    "spilt": "spilled",
    "leant": "leaned",
    "leapt": "leaped",
    "gotten": "got",
    "maths": "math",
    "sport": "sports",
    "towards": "toward",
    "amongst": "among",
    "whom": "who",
}
_CLITICS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}
# Real words too, so only the sentence can tell whether an apostrophe is missing.
_LOOK_ALIKES = word_set("its were well ill hell shell id wed shed lets")
WITHOUT_APOSTROPHE = {
    bare: form for form in CONTRACTIONS if (bare := form.replace("'", "")) not in _LOOK_ALIKES
}
# Right somewhere, though a model may prefer another way.
ACCEPTED = re.compile(
    r"""\b(?:(?:at|on)\ (?:the\ )?weekends?|(?:in|to|at)\ (?:the\ )?(?:hospital|university)
    |different\ (?:to|than|from)|(?:in|on)\ (?:the|a|my|our)\ (?:street|team)|in\ future
    |(?<=team\ )(?:are|were|have)|(?<=family\ )(?:are|were|have)|(?<=band\ )(?:are|were|have)
    |(?<=government\ )(?:are|were|have)|(?<=staff\ )(?:are|were|have)|there's|here's
    |(?:if|wish)\ (?:i|he|she|it)\ (?:was|were)|(?:than|as|it's|is|was)\ (?:me|him|her|us|them)
    |(?:'ve|'s|have|has)\ got|(?:go|come)\ (?:get|see|and)|plays?\ (?:the\ )?(?:piano|guitar)
    |french\ fries|me\ (?:too|neither)|(?:am|'m|doing)\ good)\b""",
    re.VERBOSE | re.IGNORECASE,
)


def is_chat(form: str) -> bool:
    return form in _CHAT or bool(_DRAWN_OUT.search(form))


def spelt_out(forms: Sequence[str]) -> tuple[str, ...]:
    """In one spelling and without contractions, so that only real differences are left."""
    found = []
    for written in forms:
        form = WITHOUT_APOSTROPHE.get(written, written)
        if form not in CONTRACTIONS:
            found.append(_AMERICAN.get(form) or get_american_spelling(form))
        elif form.endswith(("n't", "not")):
            found += [stem(form), "not"]
        else:
            found += [stem(form), _CLITICS.get(form.removeprefix(stem(form)), "is")]
    return tuple(found)


def says_the_same(old: Sequence[str], new: Sequence[str]) -> bool:
    if spelt_out(old) == spelt_out(new):
        return True
    if old and new and set(old) <= NUMBER_WORDS and new[0][0].isdigit():
        return True
    # "'s" may be "has" or "us", and "'d" may be "had".
    either = {"has": "is", "us": "is", "had": "would"}
    first, second = ([either.get(form, form) for form in spelt_out(side)] for side in (old, new))
    return first == second and len(old) != len(new)
