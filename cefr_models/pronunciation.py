"""American pronunciations from the CMU dictionary, in IPA as learners' dictionaries write it."""

import pronouncing
from breame.spelling import get_american_spelling

from cefr_models.text import spellings

_SYMBOLS = dict(
    pair.split(":")
    for pair in """AA:ɑː AE:æ AH:ʌ AH0:ə AO:ɔː AW:aʊ AY:aɪ EH:e ER:ɜːr ER0:ər EY:eɪ IH:ɪ IY:iː IY0:i
    OW:oʊ OY:ɔɪ UH:ʊ UW:uː UW0:u CH:tʃ DH:ð G:ɡ HH:h JH:dʒ NG:ŋ SH:ʃ TH:θ Y:j
    ZH:ʒ""".split()  # noqa: SIM905
)
_STRESS_MARKS = {"1": "ˈ", "2": "ˌ"}
# The runs of consonants with which an English syllable can begin.
_ONSETS = frozenset(
    """PL PR PY BL BR BY TR TW DR DW KL KR KW KY GL GR GW FL FR FY VY THR SHR MY HHY SL SW SM SN SP
    ST SK SF SPL SPR SPY STR SKR SKW SKY""".split()  # noqa: SIM905
)
_MOST_SHOWN = 2


def pronunciations(text: str) -> list[str]:
    """Up to two for a word, such as "read", one for a phrase, and none if a word is unknown."""
    found = [pronouncing.phones_for_word(part) for word in spellings(text) for part in _parts(word)]
    if not found or not all(found):
        return []
    if len(found) > 1:
        return [" ".join(_ipa(phones[0].split()) for phones in found)]
    return list(dict.fromkeys(_ipa(phones.split()) for phones in found[0]))[:_MOST_SHOWN]


def _parts(word: str) -> list[str]:
    forms = (word, get_american_spelling(word))
    return next(([form] for form in forms if pronouncing.phones_for_word(form)), word.split("-"))


def _ipa(phones: list[str]) -> str:
    symbols = [_SYMBOLS.get(p) or _SYMBOLS.get(p.rstrip("012"), p.lower()) for p in phones]
    vowels = [place for place, phone in enumerate(phones) if phone[-1].isdigit()]
    if len(vowels) > 1:
        for earlier, vowel in zip([-1, *vowels], vowels, strict=False):
            start = _syllable_start(phones, earlier + 1, vowel) if earlier >= 0 else 0
            symbols[start] = _STRESS_MARKS.get(phones[vowel][-1], "") + symbols[start]
    return "".join(symbols)


def _syllable_start(phones: list[str], first: int, vowel: int) -> int:
    for start in range(first, vowel):
        if "".join(phones[start:vowel]) in _ONSETS or (
            start == vowel - 1 and phones[start] != "NG"
        ):
            return start
    return vowel
