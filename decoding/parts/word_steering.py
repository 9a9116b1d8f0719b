"""Steers by the level of the word that a token starts, sparing the learner's own words."""

import torch

from cefr_models.levels import Level
from cefr_models.text import Word, spelling, spellings
from cefr_models.vocabulary import CONTRACTIONS, Vocabulary
from decoding.generators.tokens import Tokens
from decoding.lesson import wordings
from decoding.parts.processors import Bias, token_table
from decoding.sampler import Processor
from decoding.turns import Turn

# In log-probability: for being above the level at all, and for each further level. A word that
# the model is sure of, such as the answer to a question, can still get through.
_FIRST_PENALTY = 3.0
_FURTHER_PENALTY = 1.0
# For a word of B2 or above, where the level calls for them. More than this gives nonsense.
_BONUS = {Level.B2: 0.3, Level.C1: 0.6, Level.C2: 0.9}
# For a word of B1 or above that the bot has just used, or that small models overuse.
_WORN_PENALTY = 1.5
_CLICHES = {"testament", "albeit", "humble", "painstaking", "fledgling", "tapestry", "confines"}
_RECENT_MESSAGES = 12


def own_words(turn: Turn) -> set[str]:
    """The words of the topic and of the learner's recent messages."""
    said = [m.content for m in turn.messages[-_RECENT_MESSAGES:] if m.role == "user"]
    subject = (turn.topic or "", turn.scene or "")
    return {word for text in (*said, *subject) for word in spellings(text)}


def allowed_words(turn: Turn) -> set[str]:
    """The words that the bot may use whatever their level."""
    targets = (form for word in turn.target_words for form in wordings(word))
    return own_words(turn).union(*map(spellings, targets))


class WordSteering:
    def __init__(self, tokens: Tokens, vocabulary: Vocabulary) -> None:
        self._tokens = tokens
        self._vocabulary = vocabulary
        self._stems = {form.partition("'")[0]: form for form in CONTRACTIONS if "n't" in form}
        self._easiest_completion: dict[str, int] = {}
        for form, level in sorted(vocabulary.listed.items(), key=lambda item: -item[1]):
            if level <= Level.B2:
                self._easiest_completion.update((form[:n], level) for n in range(1, len(form)))
        levels = torch.tensor([self._level(piece) for piece in tokens.pieces])
        self._levels = token_table(tokens, (levels + 0.5).floor())

    def __call__(self, turn: Turn) -> Processor:
        above = self._levels - turn.level
        penalty = (above > 0) * (_FIRST_PENALTY + _FURTHER_PENALTY * (above - 1))
        if turn.level >= Level.C1:
            penalty.zero_()
        spared = allowed_words(turn)
        penalty[self._first_tokens(spared)] = 0
        fitting = (self._levels >= Level.B2) & (above <= 0)
        bias = fitting * _BONUS.get(turn.level, 0.0) - penalty
        earlier = [m.content for m in turn.messages[-_RECENT_MESSAGES:] if m.role == "assistant"]
        worn = {word for text in earlier for word in spellings(text)} - spared
        used = self._first_tokens(worn | _CLICHES)
        bias[used] -= _WORN_PENALTY * (self._levels[used] >= Level.B1)
        return Bias(bias)

    def _first_tokens(self, words: set[str]) -> list[int]:
        return sorted({self._tokens.encode(f" {word}")[0] for word in words})

    def _level(self, piece: str) -> float:
        """Tokens inside a word are free: the ranker judges the whole word."""
        text = piece.strip()
        if not text.isalpha() or not (piece.startswith(" ") or text.istitle()):
            return Level.A1
        vocabulary, form = self._vocabulary, spelling(text)
        if form in self._stems:
            return vocabulary.form_level(self._stems[form])
        if vocabulary.is_name(Word(text, 0, opens_sentence=True)):
            return Level.A1
        whole = form in vocabulary.listed or form not in vocabulary.predicted.names
        if whole and form in vocabulary.levels:
            return vocabulary.form_level(form)
        return min(vocabulary.form_level(form), self._easiest_completion.get(form, Level.C1))
