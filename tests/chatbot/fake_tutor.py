"""The fake bot's tutor. For a text with "slow NAME" it waits until the file `allow-NAME` exists,
and for one with "broken" it raises."""

import io
import re
import time
import wave
from dataclasses import dataclass

from cefr_models.levels import Level
from cefr_models.mistakes.edits import REASONS, Correction, Edit
from cefr_models.paths import home
from cefr_models.text import spellings

MISTAKES = {
    r"\bgoed\b": ("went", "irregular"),
    r"\bscool\b": ("school", "spelling"),
    r"(?<=\bshe)(?= from)": (" is", "missing-word"),
}


@dataclass
class Card:
    word: str
    level: Level
    pronunciations: list
    sense: dict | None


def obey(text):
    if "broken" in text:
        raise RuntimeError(f"cannot help with {text}")
    while (slow := re.search(r"slow (\w+)", text)) and not (home() / f"allow-{slow[1]}").exists():
        time.sleep(0.02)


class Tutor:
    def __init__(self, bot):
        pass

    def correct(self, text, earlier=()):
        obey(text)
        edits = [
            Edit(*match.span(), replacement, kind, REASONS[kind])
            for pattern, (replacement, kind) in MISTAKES.items()
            for match in re.finditer(pattern, text)
        ]
        return Correction.of(text, sorted(edits, key=lambda edit: edit.start))

    def card(self, word, sentence):
        sense = {"headword": word, "word_class": "noun", "definition": f"the sense of {word}"}
        return Card(word, Level.B2, ["wɝd"], None if word.istitle() else sense)

    def explain(self, word, sentence, level):
        obey(sentence)
        return f"{word} in {level.name} words"

    def simplify(self, turn):
        obey(turn.messages[-1].content)
        return f"Simply: {turn.messages[-1].content}"

    def suggest(self, turn):
        return ["I like pizza.", "My favourite is …"]

    def transcribe(self, recording):
        with wave.open(io.BytesIO(recording)) as file:
            return f"{file.getnframes()} samples"

    def estimate(self, messages, help_requests=0):
        from cefr_models.placement import Estimate

        words = sum(len(spellings(message)) for message in messages)
        return Estimate(3.0, 2.0, 4.0, words if words > 10 else 0, min(help_requests, 1))
