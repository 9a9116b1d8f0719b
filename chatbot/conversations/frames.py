"""What a page may send over the socket."""

import unicodedata
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from chatbot.conversations.models import MAX_CLIENT_ID_CHARACTERS
from chatbot.conversations.refusals import Refusal
from decoding.turns import MAX_MESSAGE_CHARACTERS

Parsed = TypeVar("Parsed")


class StrictFrame(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class Say(StrictFrame):
    type: Literal["message"]
    id: str = Field(pattern=r"^[A-Za-z0-9_-]+$", max_length=MAX_CLIENT_ID_CHARACTERS)
    text: str


class SetLevel(StrictFrame):
    type: Literal["level"]
    level: Literal["A1", "A2", "B1", "B2", "C1", "C2"]


class Retry(StrictFrame):
    type: Literal["retry"]


class Report(StrictFrame):
    type: Literal["report"]
    message: int = Field(ge=0, lt=2**63)
    reported: bool = True


class Sync(StrictFrame):
    type: Literal["sync"]


Frame = Say | SetLevel | Retry | Report | Sync
FRAMES: TypeAdapter[Frame] = TypeAdapter(Annotated[Frame, Field(discriminator="type")])


def parse_frame(payload: str | None) -> Frame:
    return parse_with(FRAMES, payload)


def parse_with(frames: TypeAdapter[Parsed], payload: str | None) -> Parsed:
    """`payload` is None for a binary frame. Pydantic's JSON parser rejects lone surrogates."""
    try:
        return frames.validate_json(payload or "")
    except ValidationError:
        raise Refusal("malformed") from None


def clean_text(typed: str) -> str:
    text = typed.strip()
    if len(text) > MAX_MESSAGE_CHARACTERS:
        raise Refusal("too_long")
    categories = {unicodedata.category(letter) for letter in set(text) - set("\t\r\n")}
    if "Cc" in categories:
        raise Refusal("malformed")
    # Spaces and zero-width marks alone would show as an empty bubble.
    if categories <= {"Zs", "Zl", "Zp", "Cf"}:
        raise Refusal("empty")
    return text
