"""The paper's method 1: only words of the word list, at or under the level."""

from dataclasses import replace

from cefr_models.errors import LevelchatError
from cefr_models.word_lists import WORD_LIST_HINT
from decoding.strategies import vocab_extended
from decoding.strategies.base import Kit, Strategy


def build(kit: Kit) -> Strategy:
    if kit.vocabulary.missing:
        raise LevelchatError(
            f"The vocab strategy needs a word list: {kit.vocabulary.missing}. {WORD_LIST_HINT}"
        )
    return vocab_extended.build(replace(kit, vocabulary=kit.vocabulary.list_only))
