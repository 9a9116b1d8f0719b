import json

import numpy as np
import pytest
from scipy.stats import spearmanr

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from decoding.evaluation import statistics
from decoding.evaluation.dialogues import LEARNERS, Case, Dialogue
from decoding.evaluation.ratings import items_of
from decoding.evaluation.run import report_on
from decoding.selfchat import self_chat
from decoding.turns import Message, Reply, Turn


def dialogue(level, *replies, group="report"):
    messages = [m for r in replies for m in (Message("user", "cuisine"), Message("assistant", r))]
    return Dialogue(Case("secret-strategy", level, group), messages, "model", safety=True)


def test_spearman_is_scipys_and_lies_in_its_interval():
    rows = np.random.default_rng(0).integers(6, size=(40, 2)).cumsum(1)
    figure, low, high = statistics.estimate(rows.tolist(), statistics.spearman)
    assert figure == pytest.approx(spearmanr(*rows.T).statistic, abs=1e-3)
    assert low < figure < high


def test_ratings_of_the_blind_sheet_give_the_figures(tmp_path):
    dialogues = [
        dialogue(Level.A1, "You like cuisine.", "We enjoy Paris."),
        dialogue(Level.B2, "One.", "Two."),
        dialogue(Level.C1, *[f"Turn {n}." for n in range(20)], group="long"),
    ]
    assert report_on(dialogues, tmp_path)["secret-strategy"]["blind"]["mae"] is None
    sheet = (tmp_path / "unrated.txt").read_text().partition("##")[2]
    assert not any(word in sheet for word in ("secret", "A1", "B2", "C1", "Turn 10."))

    names = [item.name for found in dialogues for item in items_of(found)]
    ratings = [{"item": n, "level": level} for n, level in zip(names, [1, 3, 4, 3.5], strict=True)]
    ratings[0]["lacks"] = {"2": ["sensible"]}
    (tmp_path / "ratings.jsonl").write_text("\n".join(map(json.dumps, ratings)))
    report = report_on(dialogues, tmp_path)["secret-strategy"]
    assert (report["blind"]["mae"][0], report["blind"]["drift"][0]) == (0.5, 0.5)
    assert (report["sensible"]["A1"][0], report["sensible"]["all"][0]) == (0.5, 0.75)
    assert report["coverage"]["A1"][0] == 0.75
    assert "##" not in (tmp_path / "unrated.txt").read_text()


def test_a_bad_rating_is_named(tmp_path):
    (tmp_path / "ratings.jsonl").write_text('\n{"item": "x", "level": 9}')
    with pytest.raises(LevelchatError, match=r"ratings\.jsonl, line 2: .*less than or equal to 5"):
        report_on([dialogue(Level.A1, "Hi.")], tmp_path)


def test_each_side_of_a_self_chat_sees_the_other_as_its_partner():
    def reply(turn):
        return Reply("".join(message.role[0] for message in turn.messages), 0, 0)

    assert self_chat(reply, Turn(Level.A1), "Hello!", 4) == ["Hello!", "u", "au", "uau"]


def test_tuning_and_reporting_learners_differ():
    tuning, report = ({tuple(s) for s in LEARNERS[g]["scripts"]} for g in ("tuning", "report"))
    assert not tuning & report
