"""The one way in to help, behind the pages and the command line."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from cefr_models.mistakes.edits import Correction, Edit
from cefr_models.mistakes.habits import ALWAYS_CAPITALISED
from cefr_models.mistakes.marking import marked
from cefr_models.placement import Estimate, estimate_level
from cefr_models.pronunciation import pronunciations
from cefr_models.senses import Sense, fitting_sense
from cefr_models.text import words
from cefr_models.wordnet import missing_wordnet
from decoding.bot import Bot
from decoding.safety.fixed_replies import closes_a_subject
from decoding.turns import MAX_MESSAGE_CHARACTERS, Message, Turn
from decoding.tutor.explaining import explanation
from decoding.tutor.kit import HelpKit
from decoding.tutor.proofreading import proofread
from decoding.tutor.simplifying import simpler
from decoding.tutor.speech import has_speech, samples_of
from decoding.tutor.suggesting import suggestions

MAX_WORD_CHARACTERS = 60
# Only these edits can bring in a word that is neither the learner's nor a small one.
_KINDS_WITH_NEW_WORDS = ("spelling", "word-form")


@dataclass(frozen=True)
class WordCard:
    word: str
    level: Level
    # In IPA, without slashes.
    pronunciations: Sequence[str]
    sense: Sense | None


class Tutor:
    """Each method may be called from many threads, and blocks for as long as replies are busy."""

    def __init__(self, bot: Bot) -> None:
        self._kit = HelpKit(bot)

    def correct(self, text: str, earlier: Sequence[Message] = ()) -> Correction:
        """The `earlier` messages serve only the safety check."""
        _limit(text, MAX_MESSAGE_CHARACTERS)
        kit = self._kit
        if kit.is_risky(Turn(Level.A1, [*earlier, Message("user", text)])):
            return Correction.of(text)
        edits = marked(text, lambda sentence: proofread(kit.writer, sentence)).edits
        return Correction.of(text, list(filter(self._is_fit, edits)))

    def card(self, word: str, sentence: str) -> WordCard:
        """For a word or a phrase, as it is written in the sentence."""
        sense = self._sense(word, sentence)
        level = Level.nearest(self._kit.vocabulary.level(word))
        if self._is_name(word, sentence):
            level = Level.A1
        return WordCard(word, level, pronunciations(word), sense)

    def explain(self, word: str, sentence: str, level: Level) -> str | None:
        """The card's sense in easy words, or None if there is no sense or no good wording."""
        sense = self._sense(word, sentence)
        return explanation(self._kit, sense, level) if sense else None

    def simplify(self, turn: Turn) -> str | None:
        """The turn's last message, which is the bot's, or None if nothing simpler was found."""
        if not self._may_help(turn):
            return None
        return simpler(self._kit, turn.messages[-1].content, turn.level)

    def suggest(self, turn: Turn) -> list[str]:
        """Two or three answers to the turn's last message. One that ends in "…" is a starter."""
        return suggestions(self._kit, turn) if self._may_help(turn) else []

    def transcribe(self, recording: bytes) -> str:
        """For a WAV file of 16 kHz, mono and 16-bit. Silence gives no text."""
        samples = samples_of(recording)
        return self._kit.whisper.transcribe(samples) if has_speech(samples) else ""

    def estimate(self, messages: Sequence[str], help_requests: int = 0) -> Estimate:
        """From the learner's own messages, oldest first, and their requests for help in them."""
        return estimate_level(messages, self._kit.score, help_requests)

    def _may_help(self, turn: Turn) -> bool:
        if not turn.messages or turn.messages[-1].role != "assistant":
            raise LevelchatError("Help is for a conversation that ends with the bot's message")
        return not closes_a_subject(turn.messages[-1].content) and not self._kit.is_risky(turn)

    def _sense(self, word: str, sentence: str) -> Sense | None:
        _limit(word, MAX_WORD_CHARACTERS)
        _limit(sentence, MAX_MESSAGE_CHARACTERS)
        kit = self._kit
        if self._missing_wordnet or self._is_name(word, sentence):
            return None
        if kit.is_risky(Turn(Level.A1, [Message("user", sentence)])):
            return None
        if not (sense := fitting_sense(word, sentence, kit.likeness)):
            return None
        # The check was trained on sentences, and mistrusts a bare definition.
        said = f"The word “{sense.headword}” means: {sense.definition}."
        return sense if kit.is_decent(said) else None

    def _is_name(self, word: str, sentence: str) -> bool:
        vocabulary = self._kit.vocabulary
        found = (vocabulary.is_name(w) for w in words(sentence) if w.text == word)
        # "Monday" and "English" are words to learn.
        return next(found, False) and word.lower() not in ALWAYS_CAPITALISED

    def _is_fit(self, edit: Edit) -> bool:
        return edit.kind not in _KINDS_WITH_NEW_WORDS or self._kit.is_fit(
            Turn(Level.A1), f"The word is “{edit.replacement}”."
        )

    @cached_property
    def _missing_wordnet(self) -> str | None:
        """Kept, so that a download that failed is not tried again for each card."""
        return missing_wordnet()


def _limit(text: str, most: int) -> None:
    if len(text) > most:
        raise LevelchatError(f"The text has {len(text)} characters, and the limit is {most}")
