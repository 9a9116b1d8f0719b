"""Reads a file of dialogues: `selfchat`'s, or anyone's with the same four fields."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from cefr_models.errors import LevelchatError
from cefr_models.files import decoded
from cefr_models.levels import Level
from decoding.selfchat.design import MAX_MESSAGES
from decoding.turns import MAX_MESSAGE_CHARACTERS

MAX_FILE_BYTES = 50_000_000
MAX_STUDY_DIALOGUES = 10_000
MAX_STRATEGIES = 16

# PostgreSQL stores no NUL.
Name = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]*$")]
Text = Annotated[str, Field(max_length=MAX_MESSAGE_CHARACTERS, pattern=r"^[^\x00]*$")]


class Dialogue(BaseModel):
    """Messages are numbered from 0. That one is the opener, and is not rated."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Name
    level: str | None
    strategy: Name
    messages: list[Text] = Field(min_length=2, max_length=MAX_MESSAGES)
    scores: list[Annotated[float, Field(ge=0, le=5)] | None] = Field([], max_length=MAX_MESSAGES)
    fixed: list[int] = Field([], max_length=MAX_MESSAGES)
    settings: dict[str, Any] = {}

    @field_validator("level")
    @classmethod
    def _as_a_code(cls, level: str | None) -> str | None:
        return None if level is None else Level.parse(level).name

    @property
    def target(self) -> Level | None:
        return None if self.level is None else Level[self.level]

    @property
    def numbers(self) -> range:
        """Those of the messages that are rated."""
        return range(1, len(self.messages))

    @property
    def generated(self) -> list[int]:
        """Those that the strategy wrote, and so answers for."""
        return [number for number in self.numbers if number not in self.fixed]


def read_dialogues(content: bytes, name: str) -> list[Dialogue]:
    if len(content) > MAX_FILE_BYTES:
        raise LevelchatError(f"{name} holds over {MAX_FILE_BYTES // 10**6} MB")
    found: dict[str, Dialogue] = {}
    for number, line in enumerate(re.split(r"\r\n?|\n", decoded(content, name)), 1):
        if not line.strip():
            continue
        try:
            dialogue = _parsed(line)
            if found.setdefault(dialogue.id, dialogue) != dialogue:
                raise LevelchatError(f"another dialogue has the id {dialogue.id!r}")
        except LevelchatError as error:
            raise LevelchatError(f"{name}, line {number}: {error}") from None
        if len(found) > MAX_STUDY_DIALOGUES:
            raise LevelchatError(f"{name} has over {MAX_STUDY_DIALOGUES:,} dialogues")
    if not found:
        raise LevelchatError(f"{name} has no dialogues")
    if len({dialogue.strategy for dialogue in found.values()}) > MAX_STRATEGIES:
        raise LevelchatError(f"{name} has over {MAX_STRATEGIES} strategies")
    return list(found.values())


def _parsed(line: str) -> Dialogue:
    try:
        return Dialogue.model_validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "not a dialogue on one line"
        raise LevelchatError(f"{where}: {fault['msg']}") from None
