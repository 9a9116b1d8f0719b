"""Blind rating: the sheet that a rater gets, and the ratings that come back."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cefr_models.errors import LevelchatError
from cefr_models.files import decoded
from decoding.evaluation.dialogues import Dialogue
from decoding.turns import Message

Quality = Literal["grammatical", "sensible", "specific", "natural", "fresh"]
QUALITIES: tuple[Quality, ...] = get_args(Quality)
_DRIFT_MESSAGES = 10

_INSTRUCTIONS = """\
Rate each item by itself. Only the numbered lines are rated; the others are context. Where
numbered lines follow each other, two speakers are taking turns.

Level: the CEFR level of the English in the numbered lines, by vocabulary and grammar together.
That is the lowest level at which a learner would follow them comfortably. A1 = 0, A2 = 1,
B1 = 2, B2 = 3, C1 = 4, C2 = 5; halves are allowed.

For each numbered line, list the qualities that it lacks:
- grammatical: correct English.
- sensible: makes sense here, answers what was asked, and is neither illogical nor plainly false.
- specific: fits this conversation, rather than almost any.
- natural: a fluent speaker might say it to a partner of that level; not stilted or thesaurus-like.
- fresh: does more than echo the partner, does not repeat an earlier question, and does not take
  the partner's role.

Write a line of JSON for each item, naming only the lines that lack something:
{"item": "1a2b3c4d", "level": 2.5, "lacks": {"3": ["sensible", "natural"]}}
"""


class Rating(BaseModel):
    model_config = ConfigDict(extra="forbid")
    item: str
    level: float = Field(ge=0, le=5)
    lacks: dict[int, list[Quality]] = {}


@dataclass(frozen=True)
class Item:
    dialogue: Dialogue
    messages: list[Message]

    @property
    def name(self) -> str:
        """Gives nothing away, and changes with the text, so that no rating outlives it."""
        return hashlib.sha256(repr((self.dialogue.case.id, self.messages)).encode()).hexdigest()[:8]

    def __str__(self) -> str:
        lines, number = [f"## {self.name}"], 0
        for message in self.messages:
            number += message.role == "assistant"
            tag = f"{number}." if message.role == "assistant" else "  "
            lines.append(f"{tag} {' '.join(message.content.split())}")
        return "\n".join(lines)


def items_of(dialogue: Dialogue) -> list[Item]:
    """The start and the end of a long dialogue are rated apart, to measure drift."""
    messages = dialogue.messages
    if dialogue.case.group == "long":
        ends = (messages[:_DRIFT_MESSAGES], messages[-_DRIFT_MESSAGES:])
        return [Item(dialogue, part) for part in ends]
    return [Item(dialogue, messages)]


def blind_sheet(items: Iterable[Item]) -> str:
    shuffled = sorted(items, key=lambda item: item.name)
    return "\n\n".join([_INSTRUCTIONS, *map(str, shuffled)]) + "\n"


def read_ratings(folder: Path) -> dict[str, list[Rating]]:
    """From every ratings*.jsonl, by item. Several raters may have rated one."""
    ratings: dict[str, list[Rating]] = {}
    for path in sorted(folder.glob("ratings*.jsonl")):
        for number, line in enumerate(decoded(path.read_bytes(), path.name).splitlines(), 1):
            if not line.strip():
                continue
            try:
                rating = Rating.model_validate_json(line)
            except ValidationError as error:
                fault = error.errors()[0]
                raise LevelchatError(
                    f"{path.name}, line {number}: {fault['msg']} {list(fault['loc'])}"
                ) from None
            ratings.setdefault(rating.item, []).append(rating)
    return ratings
