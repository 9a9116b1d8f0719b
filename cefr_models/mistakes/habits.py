"""Capitals and punctuation, which are corrected only for a writer who evidently uses them."""

import re
from dataclasses import dataclass

from cefr_models.function_words import AUXILIARIES, QUESTION_WORDS, word_set
from cefr_models.mistakes.change import Change
from cefr_models.mistakes.slips import DAYS, MONTHS
from cefr_models.mistakes.tokens import Token, is_tokenised
from cefr_models.mistakes.usage import WITHOUT_APOSTROPHE, is_chat
from cefr_models.text import spellings, words
from cefr_models.vocabulary import stem

ALWAYS_CAPITALISED = word_set(
    f"""i {DAYS} {MONTHS} english spanish french german italian portuguese russian arabic chinese
    japanese korean american british european""".lower().replace("|", " ")
)
_LINKERS = re.compile(
    r"however|therefore|moreover|furthermore|nevertheless|firstly|secondly|thirdly|finally"
    r"|unfortunately|for (?:example|instance)|in (?:addition|conclusion|fact|my opinion)"
    r"|on the other hand|as a result|first of all|to sum up"
)
_CLAUSE_OPENERS = word_set("if when although because while since unless")
_LONG_SENTENCE_TOKENS = 14


@dataclass(frozen=True)
class Habits:
    capitals: bool
    punctuation: bool
    tokenised: bool
    sentence_starts: frozenset[int]

    @classmethod
    def of(cls, text: str) -> "Habits":
        formal = not any(is_chat(form) for form in spellings(text) if len(form) > 1 or form == "u")
        capitals = formal and any(word.text.istitle() for word in words(text))
        starts = [word.start for word in words(text) if word.opens_sentence]
        return cls(
            capitals,
            capitals and text.rstrip().endswith((".", "!", "?")),
            is_tokenised(text),
            frozenset(s for s in starts if re.search(r"(?:^|(?<!\.)[.!?]\s)\s*$", text[:s])),
        )

    def needs_capital(self, token: Token) -> bool:
        always = stem(token.form) in ALWAYS_CAPITALISED
        opens = self.punctuation and token.start in self.sentence_starts
        return self.capitals and token.text.islower() and (always or opens)

    def needs_punctuation(self, change: Change) -> bool:
        if not self.punctuation:
            return False
        old, new, before = change.old, change.new, change.before
        if len(old) == len(new) == 1 and WITHOUT_APOSTROPHE.get(old[0]) == new[0] != old[0]:
            return True
        if (old, new) == ((".",), ("?",)):
            return bool(before) and before[0] in QUESTION_WORDS | AUXILIARIES
        if (old, new) != ((), (",",)) or not before:
            return False
        # Most commas are a matter of taste.
        is_long = len(before) + len(change.after) >= _LONG_SENTENCE_TOKENS
        ends_a_clause = is_long and before[0] in _CLAUSE_OPENERS and "," not in before
        return ends_a_clause or bool(_LINKERS.fullmatch(" ".join(before)))
