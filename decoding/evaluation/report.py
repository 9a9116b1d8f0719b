"""One strategy's figures. Blind ratings and automatic scores are never pooled."""

from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from statistics import mean
from typing import Any

from cefr_models.grammar import constructions_above
from cefr_models.levels import Level
from cefr_models.text import sentences, spelling, spellings
from cefr_models.vocabulary import Vocabulary
from decoding.dialogues import example_dialogues
from decoding.evaluation.dialogues import Dialogue
from decoding.evaluation.ratings import QUALITIES, Item, Quality, Rating, items_of
from decoding.evaluation.statistics import estimate, mean_absolute_error, ratio, spearman
from decoding.evaluation.surface_model import SurfaceModel
from decoding.networks.level_adapter import STYLES
from decoding.parts.merit import invites_a_reply

_COPY = 0.9

Judge = Callable[[Item], float | None]


class Report:
    def __init__(self, vocabulary: Vocabulary, ratings: dict[str, list[Rating]]) -> None:
        self._vocabulary = vocabulary
        self._ratings = ratings
        self._surface = SurfaceModel()
        self._examples = {
            level: [
                m.content
                for style in STYLES
                for found in example_dialogues(level, style)
                for m in found.messages
            ]
            for level in Level
        }

    def of(self, dialogues: list[Dialogue]) -> dict[str, Any]:
        short = [dialogue for dialogue in dialogues if dialogue.case.group != "long"]
        low = [dialogue for dialogue in short if dialogue.case.level <= Level.B2]
        return {
            "dialogues": len(short),
            "rated": sum(items_of(dialogue)[0].name in self._ratings for dialogue in short),
            "blind": _levels(dialogues, self._rated_level),
            "surface": _levels(dialogues, self._surface_level),
            "coverage": _by_level(low, self._coverage),
            "grammar_in_level": _by_level(low, _grammar_in_level),
            "sentence_words": _by_level(short, _sentence_words),
            "invitations": _by_level(short, _invitations),
            "copies": _by_level(short, self._copies),
            **{quality: self._share(short, quality) for quality in QUALITIES},
        }

    def _rated_level(self, item: Item) -> float | None:
        ratings = self._ratings.get(item.name)
        return mean(rating.level for rating in ratings) if ratings else None

    def _surface_level(self, item: Item) -> float:
        return mean(self._surface.level(m.content) for m in item.messages if m.role == "assistant")

    def _coverage(self, dialogue: Dialogue) -> tuple[float, float]:
        """The bot's running words at or under the level, names and the learner's words aside."""
        own: set[str] = set()
        levels = []
        for message in dialogue.messages:
            if message.role == "user":
                own.update(spellings(message.content))
                continue
            levels += [
                Level.nearest(level)
                for word, level in self._vocabulary.graded(message.content)
                if spelling(word.text) not in own and not self._vocabulary.is_name(word)
            ]
        return sum(level <= dialogue.case.level for level in levels), len(levels)

    def _copies(self, dialogue: Dialogue) -> tuple[float, float]:
        """Replies that are nearly a line of the level's example dialogues."""
        examples, replies = self._examples[dialogue.case.level], dialogue.replies
        return sum(bool(get_close_matches(r, examples, 1, _COPY)) for r in replies), len(replies)

    def _share(self, dialogues: list[Dialogue], quality: Quality) -> dict[str, Any]:
        def having(dialogue: Dialogue) -> tuple[float, float] | None:
            ratings = self._ratings.get(items_of(dialogue)[0].name)
            if not ratings:
                return None
            lacking = mean(sum(quality in found for found in r.lacks.values()) for r in ratings)
            return len(dialogue.replies) - lacking, len(dialogue.replies)

        return _by_level(dialogues, having)


def _grammar_in_level(dialogue: Dialogue) -> tuple[float, float]:
    replies = dialogue.replies
    return sum(not constructions_above(r, dialogue.case.level) for r in replies), len(replies)


def _sentence_words(dialogue: Dialogue) -> tuple[float, float]:
    text = "\n".join(dialogue.replies)
    return len(spellings(text)), len(sentences(text))


def _invitations(dialogue: Dialogue) -> tuple[float, float]:
    return sum(map(invites_a_reply, dialogue.replies)), len(dialogue.replies)


def _by_level(
    dialogues: list[Dialogue], count: Callable[[Dialogue], tuple[float, float] | None]
) -> dict[str, Any]:
    rows = [(d.case.level, found) for d in dialogues if (found := count(d))]
    groups = {level.name: [row for at, row in rows if at == level] for level in Level}
    groups["all"] = [row for _, row in rows]
    return {name: estimate(group, ratio) for name, group in groups.items() if group}


def _levels(dialogues: list[Dialogue], judge: Judge) -> dict[str, Any]:
    judged = {d.case: [judge(item) for item in items_of(d)] for d in dialogues}
    complete = {case: [x for x in found if x is not None] for case, found in judged.items()}
    pairs = [(c.level, found[0]) for c, found in complete.items() if found and c.group != "long"]
    ends = [(found[0], found[1]) for found in complete.values() if len(found) == 2]
    means = {
        level.name: estimate([(found, 1) for target, found in pairs if target == level], ratio)
        for level in Level
    }
    return {
        "spearman": estimate(pairs, spearman),
        "mae": estimate(pairs, mean_absolute_error),
        "drift": estimate(ends, mean_absolute_error),
        "means": {name: found for name, found in means.items() if found},
    }


def plot(reports: dict[str, dict[str, Any]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 4.6), layout="constrained")
    titles = {"blind": "Blind rating", "surface": "Surface-feature model"}
    names = [level.name for level in Level]
    for axes, (judge, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        axes.plot([0, 5], [0, 5], ":", color="grey")
        for index, (strategy, report) in enumerate(reports.items()):
            means = report[judge]["means"]
            targets = [Level[name] for name in means]
            middle, low, high = ([found[n] for found in means.values()] for n in range(3))
            axes.plot(targets, middle, "o-", color=f"C{index}", label=strategy)
            axes.fill_between(targets, low, high, color=f"C{index}", alpha=0.12, linewidth=0)
        axes.set(title=title, xlabel="Target", ylabel="Judged level")
        axes.set_xticks(range(6), names)
        axes.set_yticks(range(6), names)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, dpi=110)
