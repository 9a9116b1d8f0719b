"""Made-up self-chats. Only their hidden fields tell their level and strategy."""

from itertools import product

from cefr_models.levels import Level
from decoding.studies.dialogues import Dialogue

STRATEGIES = ("hidden-strategy", "other_hidden")


def made_up(count=2, levels=("A1", "B1", "C2"), strategies=STRATEGIES):
    return [
        Dialogue(
            id=f"{strategy}-{level}-{number}",
            level=level,
            strategy=strategy,
            messages=["Hello!", f"I have {place} cats, José.", '=1+1; <b>"Nice"</b>, isn’t it?'],
            scores=[None, *[Level[level] / 2] * 2],
            settings={"model": "hidden-model"},
        )
        for place, (strategy, level, number) in enumerate(product(strategies, levels, range(count)))
    ]


def as_file(dialogues):
    return "".join(f"{dialogue.model_dump_json()}\n" for dialogue in dialogues).encode()
