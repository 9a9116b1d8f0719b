"""What `dispatch.submit` can ask of the model. No job touches the database."""

from base64 import b64decode
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from cefr_models.levels import Level
from decoding.turns import Message, Turn

if TYPE_CHECKING:
    from decoding.bot import Bot

Plain = dict[str, Any]


class Jobs:
    """Its imports are late because they bring in torch."""

    def __init__(self, bot: "Bot") -> None:
        from decoding.tutor.tutor import Tutor

        self._bot = bot
        self._tutor = Tutor(bot)

    def correct(self, text: str, earlier: list[Plain]) -> list[Plain]:
        correction = self._tutor.correct(text, [Message(**message) for message in earlier])
        return [asdict(edit) for edit in correction.edits]

    def card(self, word: str, sentence: str) -> Plain:
        return asdict(self._tutor.card(word, sentence))

    def explain(self, word: str, sentence: str, level: int) -> str | None:
        return self._tutor.explain(word, sentence, Level(level))

    def simplify(self, turn: Plain) -> str | None:
        return self._tutor.simplify(_turn(**turn))

    def suggest(self, turn: Plain) -> list[str]:
        return self._tutor.suggest(_turn(**turn))

    def transcribe(self, recording: str) -> str:
        return self._tutor.transcribe(b64decode(recording))

    def estimate(self, messages: list[str], help_requests: int) -> Plain:
        return asdict(self._tutor.estimate(messages, help_requests))

    def examine(self, turn: Plain) -> Plain:
        from decoding.studies.lab import examine

        return examine(self._bot, _turn(**turn))

    def grade(self, text: str) -> Plain:
        from decoding.studies.lab import grade

        return grade(self._bot, text)

    def self_chat(self, turn: Plain) -> Plain:
        from decoding.selfchat.ruts import RUTS

        return asdict(self._bot.behind(RUTS).reply(_turn(**turn)))

    def self_chat_setup(self, strategies: list[str]) -> Plain:
        from decoding.generators.loading import chosen_model
        from decoding.selfchat.run import setup

        sampling = {name: asdict(self._bot.strategy(name).sampling) for name in strategies}
        return {"setup": setup(chosen_model(), safety=True), "sampling": sampling}


def _turn(level: int, messages: list[Plain], **rest: Any) -> Turn:
    return Turn(Level(level), [Message(**message) for message in messages], **rest)
