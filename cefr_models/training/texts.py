"""The corpora as sentences."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

from cefr_models import corpora
from cefr_models.levels import Level
from cefr_models.tables import read_levelled_table
from cefr_models.text import untokenised

_EXAMPLES = Path(__file__).parent.parent / "examples"
_HELD_OUT_EVERY = 10


@dataclass(frozen=True)
class Labelled:
    text: str
    level: float


def cefr_sp(corpus: corpora.Corpus) -> list[Labelled]:
    """Each sentence with the mean of its two annotators' levels, which count from 1."""
    rows = (line.split("\t") for line in corpus.path().read_text("utf-8").splitlines())
    return [
        Labelled(re.sub(r"(?<=\w) ?- ?(?=\w)", "-", untokenised(text)), (int(a) + int(b)) / 2 - 1)
        for text, a, b in rows
    ]


def model_written(held_out: bool) -> list[Labelled]:
    """Conversation and other genres at all six levels. Every tenth sentence is for testing."""
    return [
        Labelled(line, level)
        for level in Level
        for index, line in enumerate(
            (_EXAMPLES / f"{level.name}.txt").read_text("utf-8").splitlines()
        )
        if (index % _HELD_OUT_EVERY == 0) == held_out
    ]


def own_table(path: Path) -> list[Labelled]:
    rows = read_levelled_table(path, ("text", "sentence", "content"))
    return [Labelled(row.text, row.level) for row in rows]


def simplified_pairs() -> list[tuple[str, str]]:
    """News sentences as written and as teachers simplified them."""
    blocks = corpora.ONESTOP_PAIRS.path().read_text("utf-8").split("*******")
    pairs = [block.strip().splitlines() for block in blocks]
    return [(pair[0], pair[1]) for pair in pairs if len(pair) == 2]


def small_talk() -> list[list[str]]:
    with corpora.SMALL_TALK.path().open(encoding="utf-8", newline="") as file:
        return [
            re.findall(r"^User \d: (.+)$", row["Best Generated Conversation"], re.MULTILINE)
            for row in csv.DictReader(file)
        ]
