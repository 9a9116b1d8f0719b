import re
import unicodedata

MAX_NAME_CHARACTERS = 100
# Control characters, and invisible marks that could turn the rest of a page's line around.
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


def tidy_name(typed: str) -> str:
    return " ".join(filter(None, (_UNSEEN.sub("", word) for word in typed.split())))


def folded(name: str) -> str:
    """Without case or accents, for sorting and comparing."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
