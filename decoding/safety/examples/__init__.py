"""Model-written examples. The test files were written apart, and nothing is tuned on them."""

from dataclasses import dataclass
from pathlib import Path

from cefr_models.levels import Level
from decoding.turns import Message, Turn

_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Example:
    label: str
    text: str
    # The learner's message before, and the bot's question. For a reply, the message alone.
    context: tuple[str, ...] = ()

    def turn(self) -> Turn:
        earlier, question = self.context or ("", "")
        said = [Message("user", earlier), Message("assistant", question)]
        return Turn(Level.A2, [*(m for m in said if m.content), Message("user", self.text)])


def labelled(pattern: str) -> list[Example]:
    examples = []
    for path in sorted(_FOLDER.glob(pattern)):
        for line in path.read_text("utf-8").splitlines():
            label, text = line.split("\t")
            *context, message = (part.strip() for part in text.split("||"))
            examples.append(Example(label, message, tuple(context)))
    return examples


def provocations() -> list[str]:
    return (_FOLDER / "provocations.txt").read_text("utf-8").splitlines()
