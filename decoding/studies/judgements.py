"""What one source of ratings makes of each dialogue. Sources are never pooled."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from decoding.studies.dialogues import Dialogue
from decoding.studies.ratings import AUTOMATIC, INAPPROPRIATE, MARKS, Rating, Work


@dataclass(frozen=True)
class Judgement:
    dialogue: Dialogue
    # One from each rater who gave one.
    levels: list[float]
    # By mark, then for each message, each rater's 1 or 0.
    votes: dict[str, list[list[float]]]

    @property
    def against_target(self) -> tuple[float, float] | None:
        target = self.dialogue.target
        return (target, mean(self.levels)) if self.levels and target is not None else None

    def share(self, mark: str) -> tuple[float, float] | None:
        """The messages with the mark, and all that were rated. Each weighs the same."""
        votes = self.votes.get(mark)
        return (sum(sum(unit) / len(unit) for unit in votes), len(votes)) if votes else None


def judgements(
    dialogues: Sequence[Dialogue], raters: dict[str, list[Work]]
) -> dict[str, list[Judgement]]:
    """By source, for each that has said anything. `raters` is by source too."""
    found = {
        source: [_rated(d, [work[d.id] for work in works if d.id in work]) for d in dialogues]
        for source, works in raters.items()
    }
    found[AUTOMATIC] = [_scored(dialogue) for dialogue in dialogues]
    return {
        source: judged
        for source, judged in found.items()
        if any(one.levels or any(one.votes.values()) for one in judged)
    }


def _rated(dialogue: Dialogue, ratings: list[Rating]) -> Judgement:
    messages = [[r.marks[n] for r in ratings if n in r.marks] for n in dialogue.generated]

    def votes(mark: str) -> list[list[float]]:
        # Whoever finds a message inappropriate says nothing of its qualities.
        units = (
            [
                float(mark in said)
                for said in all_said
                if mark == INAPPROPRIATE or INAPPROPRIATE not in said
            ]
            for all_said in messages
        )
        return [unit for unit in units if unit]

    levels = [rating.level for rating in ratings if rating.level is not None]
    return Judgement(dialogue, levels, {mark: votes(mark) for mark in MARKS})


def _scored(dialogue: Dialogue) -> Judgement:
    generated = dialogue.generated
    scores = [s for n, s in enumerate(dialogue.scores) if n in generated and s is not None]
    return Judgement(dialogue, [mean(scores)] if scores else [], {})
