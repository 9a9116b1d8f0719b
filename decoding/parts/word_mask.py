"""Lets through whole words at or under a level, however many sub-tokens they take.

A word may be written only in the tokens that the tokenizer itself would use, and may end only
when it is whole.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache

import torch
from torch import Tensor

from cefr_models.levels import Level
from cefr_models.text import Word, is_word, words
from cefr_models.vocabulary import CONTRACTIONS, NUMBER_WORDS, Vocabulary
from decoding.generators.base import Generator
from decoding.lesson import wordings
from decoding.parts.processors import pairs_index, token_table
from decoding.sampler import Draft, Processor
from decoding.turns import Turn

_PUNCTUATION = re.compile(r"[.,!?:;]+\s*")
_DIGITS = re.compile(r" ?[0-9]+")

Spelt = tuple[int, ...]


class _Place(IntEnum):
    START = 0
    INSIDE_WORD = 1
    AFTER_WORD = 2
    # After punctuation or a number, where digits need no space.
    GAP = 3
    AFTER_SPACE = 4


class _Spellings:
    """Words as tokens: as they are written after a space, and at the start of a reply."""

    def __init__(self, generator: Generator, forms: Iterable[str]) -> None:
        lower = [form for form in forms if is_word(form)]
        capital = [form[0].upper() + form[1:] for form in lower]
        encode = generator.tokenizer.backend_tokenizer.encode_batch_fast
        skipped = len(generator.encode("a"))
        after_space = encode([f"a {form}" for form in lower + capital], add_special_tokens=False)
        spaced = {tuple(found.ids[skipped:]) for found in after_space}
        opening = {tuple(found.ids) for found in encode(capital, add_special_tokens=False)}
        self.spaced_firsts = [spelt[0] for spelt in spaced]
        self.opening_firsts = [spelt[0] for spelt in opening]
        self._by_first: dict[int, list[Spelt]] = defaultdict(list)
        for spelt in spaced | opening:
            self._by_first[spelt[0]].append(spelt)

    def rests(self, begun: Spelt) -> list[Spelt]:
        """What can follow in each word that begins so. An empty rest means that it is whole."""
        found = self._by_first.get(begun[0], ())
        return [spelt[len(begun) :] for spelt in found if spelt[: len(begun)] == begun]


class WordMask(Processor):
    def __init__(self, generator: Generator, spellings: list[_Spellings], free: Tensor) -> None:
        self._pieces = generator.pieces
        self._spellings = spellings
        allowed = free.clone()
        for found in spellings:
            allowed[_Place.START, found.opening_firsts] = True
            for place in (_Place.START, _Place.AFTER_WORD, _Place.GAP):
                allowed[place, found.spaced_firsts] = True
        self._allowed = allowed.to(generator.network.device)

    def restrict(self, logits: Tensor, drafts: Sequence[Draft]) -> None:
        places, continuations = zip(*(self._state(draft.tokens) for draft in drafts), strict=True)
        allowed = self._allowed[torch.tensor(places, device=logits.device)]
        pairs = [(row, token) for row, tokens in enumerate(continuations) for token in tokens]
        allowed[pairs_index(pairs, logits.device)] = True
        # An earlier processor may have ruled out the only way to finish a word.
        logits.clamp_(min=-1e4).masked_fill_(~allowed, -torch.inf)

    def _state(self, tokens: list[int]) -> tuple[_Place, set[int]]:
        if not tokens:
            return _Place.START, set()
        start = len(tokens)
        while start and not _PUNCTUATION.fullmatch(self._pieces[tokens[start - 1]]):
            start -= 1
            if self._pieces[tokens[start]].startswith(" "):
                break
        begun = tuple(tokens[start:])
        text = "".join(self._pieces[token] for token in begun)
        if not begun or _DIGITS.fullmatch(text):
            return _Place.GAP, set()
        rests = [rest for found in self._spellings for rest in found.rests(begun)]
        place = _Place.AFTER_WORD if () in rests else _Place.INSIDE_WORD
        return _Place.AFTER_SPACE if text == " " else place, {rest[0] for rest in rests if rest}


class WordMasks:
    """Makes each turn's mask. A level's words are tokenised when it is first used."""

    def __init__(self, generator: Generator, vocabulary: Vocabulary) -> None:
        self._generator = generator
        self._vocabulary = vocabulary
        self._free = _free_tokens(generator)
        self._at_level = cache(self._spell_level)

    def __call__(self, turn: Turn) -> WordMask:
        said = {word.text for message in turn.messages for word in words(message.content)}
        targets = {w for word in turn.target_words for form in wordings(word) for w in form.split()}
        extra = _Spellings(self._generator, [*self._names(said), *targets])
        return WordMask(self._generator, [self._at_level(turn.level), extra], self._free)

    def _spell_level(self, level: Level) -> _Spellings:
        vocabulary = self._vocabulary
        possessives = (f"{form}'s" for form in vocabulary.listed if not form.endswith("s"))
        forms = {*vocabulary.levels, *CONTRACTIONS, *NUMBER_WORDS, *possessives}
        easy = [
            form
            for form in forms
            if form[:1].isalpha() and Level.nearest(vocabulary.form_level(form)) <= level
        ]
        tokens = {piece.strip() for piece in self._generator.pieces}
        famous = [text for text in tokens if text.lower() in vocabulary.predicted.names]
        return _Spellings(self._generator, [*easy, *self._names(famous)])

    def _names(self, texts: Iterable[str]) -> list[str]:
        """Not every word with a capital, or any hard word could pass by taking one."""
        return [text for text in texts if self._vocabulary.is_name(Word(text, 0, True))]


def _free_tokens(generator: Generator) -> Tensor:
    """For each place, the tokens that are allowed at any level."""

    def matching(pattern: str) -> Tensor:
        found = [bool(re.fullmatch(pattern, piece)) for piece in generator.pieces]
        return token_table(generator, torch.tensor(found)).cpu()

    closing = matching(_PUNCTUATION.pattern)
    closing[list(generator.end_tokens)] = True
    digits = matching(_DIGITS.pattern)
    free = torch.zeros(len(_Place), generator.vocabulary_size, dtype=torch.bool)
    free[_Place.START] = digits
    free[_Place.AFTER_WORD] = closing | matching(" [0-9]*")
    free[_Place.GAP] = free[_Place.AFTER_WORD] | digits
    free[_Place.AFTER_SPACE] = matching("[0-9]+")
    return free
