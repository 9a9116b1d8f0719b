"""Checks that may use the network. Only `serve` and `check` register them."""

from typing import Any

from django.core import checks


def register_slow_checks() -> None:
    checks.register(check_word_list)
    checks.register(check_wordnet)


def check_word_list(**kwargs: Any) -> list[checks.CheckMessage]:
    from cefr_models.word_lists import WORD_LIST_HINT, missing_word_list

    reason = missing_word_list()
    if reason is None:
        return []
    return [checks.Warning(reason, hint=WORD_LIST_HINT, id="levelchat.W001")]


def check_wordnet(**kwargs: Any) -> list[checks.CheckMessage]:
    from cefr_models.wordnet import WORDNET_HINT, missing_wordnet

    reason = missing_wordnet()
    return [checks.Warning(reason, hint=WORDNET_HINT, id="levelchat.W002")] if reason else []
