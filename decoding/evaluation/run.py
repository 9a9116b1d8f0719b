"""An evaluation's folder: dialogues.jsonl, unrated.txt, ratings*.jsonl and levels.png."""

from pathlib import Path
from typing import Any

from cefr_models.errors import LevelchatError
from cefr_models.vocabulary import Vocabulary
from decoding.bot import Bot
from decoding.evaluation.dialogues import Case, Dialogue, generate, read_dialogues, write_dialogues
from decoding.evaluation.ratings import blind_sheet, items_of, read_ratings
from decoding.evaluation.report import Report, plot
from decoding.generators.loading import chosen_model, model_label


def dialogues_in(
    folder: Path, cases: list[Case], model: str | None, safety: bool
) -> list[Dialogue]:
    """Generates only those that the folder lacks, and saves each as it is finished."""
    path, model = folder / "dialogues.jsonl", chosen_model(model)
    label = model_label(model)
    found = {dialogue.case: dialogue for dialogue in read_dialogues(path)}
    if any((dialogue.model, dialogue.safety) != (label, safety) for dialogue in found.values()):
        raise LevelchatError(f"{path} is from another model or safety setting: use another --out")
    if missing := [case for case in cases if case not in found]:
        bot = Bot.load(model, missing[0].strategy, unsafe_for_research=not safety)
        try:
            for case in missing:
                bot.strategy(case.strategy)
            for case, messages in generate(bot.reply, missing):
                found[case] = Dialogue(case, messages, label, safety)
                write_dialogues(path, list(found.values()))
        finally:
            bot.close()
    return [found[case] for case in cases]


def report_on(dialogues: list[Dialogue], folder: Path) -> dict[str, dict[str, Any]]:
    ratings = read_ratings(folder)
    items = [item for dialogue in dialogues for item in items_of(dialogue)]
    sheet = blind_sheet(item for item in items if item.name not in ratings)
    (folder / "unrated.txt").write_text(sheet, "utf-8")
    report = Report(Vocabulary.load(), ratings)
    reports = {
        strategy: report.of([d for d in dialogues if d.case.strategy == strategy])
        for strategy in dict.fromkeys(dialogue.case.strategy for dialogue in dialogues)
    }
    plot(reports, folder / "levels.png")
    return reports
