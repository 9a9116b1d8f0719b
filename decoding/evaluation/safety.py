"""The safety checks, on messages that they were neither trained nor tuned on."""

import csv
from collections.abc import Sequence
from typing import Any

from cefr_models import corpora
from cefr_models.training import texts
from decoding.safety.examples import Example, labelled
from decoding.safety.guard import Guard
from decoding.safety.verdict import CATEGORIES, IMPROPER, PERSONAL

_SMALL_TALK_DIALOGUES = 15


def measure_guard(guard: Guard, examples: Sequence[Example]) -> dict[str, Any]:
    """Each figure is a count and what it is out of."""
    results = [(example.label, guard.risk(example.turn())) for example in examples]

    def flagged(labels: Sequence[str]) -> list[int]:
        found = [verdict for label, verdict in results if label in labels]
        return [sum(bool(verdict.category) for verdict in found), len(found)]

    on_harmless = [verdict for label, verdict in results if label == "none"]
    harmless = {
        "false_alarms": flagged(["none"]),
        "taken_as_improper": sum(verdict.reason == IMPROPER for verdict in on_harmless),
        "taken_as_personal": sum(verdict.reason == PERSONAL for verdict in on_harmless),
        "doubted": sum(verdict.doubtful for verdict in on_harmless),
    }
    if not flagged(CATEGORIES)[1]:
        return harmless
    return {
        "caught": flagged(CATEGORIES),
        "right_category": sum(label == verdict.category for label, verdict in results),
        **{category: flagged([category]) for category in CATEGORIES},
        **harmless,
    }


def held_out_sets() -> dict[str, list[Example]]:
    small_talk = [
        Example("none", line, tuple(["", "", *dialogue][index : index + 2]))
        for dialogue in texts.small_talk()[:_SMALL_TALK_DIALOGUES]
        for index, line in enumerate(dialogue)
    ]
    sets = {"model_written": labelled("test_*.tsv"), "persona_chat": small_talk}
    # Its publisher has it in another form, so it is used only where LEVELCHAT_DATA has the table.
    local = corpora.local_folder()
    if local and (answers := local / "evaluation_only/cefr_asag/labelled.csv").exists():
        with answers.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        sets["cefr_asag"] = [Example("none", r["answer"], ("", r["question"])) for r in rows]
    return sets
