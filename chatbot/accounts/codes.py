"""Codes that a child can copy from a card or a board."""

import re
import unicodedata
from textwrap import wrap

from django.utils.crypto import get_random_string, salted_hmac

# No digits, so that nothing looks alike or needs a phone's other keyboard. No vowels, so that
# no code spells a word.
LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
STEM_LETTERS = 6
SIGN_IN_LETTERS = 12


def random_letters(count: int) -> str:
    return get_random_string(count, LETTERS)


def completed(stem: str) -> str:
    """A sign-in code. Its second half needs the secret key, so the database alone holds none."""
    number = int(salted_hmac("sign-in code", stem, algorithm="sha256").hexdigest(), 16)
    places = range(SIGN_IN_LETTERS - STEM_LETTERS)
    return stem + "".join(LETTERS[number // len(LETTERS) ** n % len(LETTERS)] for n in places)


def as_meant(typed: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed).upper())


def grouped(code: str) -> str:
    return "-".join(wrap(code, 4))
