"""Model-written dialogues at each level: the level adapter's training data."""

from pathlib import Path

from cefr_models.levels import Level
from decoding.turns import Message, Role, Turn

_ROLES: dict[str, Role] = {"B": "assistant", "L": "user"}


def example_dialogues(level: Level, style: str = "plain") -> list[Turn]:
    """Each ends with a message of the bot's."""
    dialogues = []
    text = (Path(__file__).parent / style / f"{level.name}.txt").read_text("utf-8")
    for block in text.strip().split("\n\n"):
        lines = [line.split(": ", 1) for line in block.splitlines()]
        headers = dict(lines)
        dialogues.append(
            Turn(
                level,
                [Message(_ROLES[tag], content) for tag, content in lines if tag in _ROLES],
                topic=headers.get("topic"),
                scene=headers.get("scene"),
                target_words=headers["words"].split(", ") if "words" in headers else (),
                grammar=headers.get("grammar"),
            )
        )
    return dialogues
