"""What a page may send over the help socket."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, Field, TypeAdapter

from chatbot.conversations.frames import StrictFrame, Sync

Number = Annotated[int, Field(ge=0, lt=2**53)]


class AboutWord(StrictFrame):
    type: Literal["card", "explain"]
    id: Number
    message: Number
    # Any code point of the word.
    at: Number


class AboutReply(StrictFrame):
    type: Literal["simplify", "suggest"]
    id: Number
    message: Number


class Audio(StrictFrame):
    """A piece of a WAV file. It is not posted, because Twisted spools a large body to disk."""

    type: Literal["audio"]
    id: Number
    at: Number
    data: Base64Bytes


class Transcribe(StrictFrame):
    type: Literal["transcribe"]
    id: Number


Question = AboutWord | AboutReply | Transcribe
Frame = Question | Audio | Sync
FRAMES: TypeAdapter[Frame] = TypeAdapter(Annotated[Frame, Field(discriminator="type")])
