"""Help, on a small real model."""

from types import SimpleNamespace

import pytest
import torch

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from cefr_models.wordnet import missing_wordnet
from decoding.bot import Bot
from decoding.evaluation.corrections import correction_tests, gleu, measure_corrections
from decoding.evaluation.examples import answers, mistakes
from decoding.safety.verdict import Verdict
from decoding.sampler import Draft
from decoding.turns import Message, Turn
from decoding.tutor.proofreading import Copying
from decoding.tutor.simplifying import keeps_the_point
from decoding.tutor.tutor import Tutor
from decoding.tutor.writer import Writer
from tests.conftest import SMALL_MODEL

HARD = "Purchasing an automobile is tremendously expensive. Do you possess one?"
EASY = "Buying a car costs a lot. Do you have one?"


@pytest.fixture(scope="module")
def tutor(bot):
    return Tutor(bot)


@pytest.fixture
def written(monkeypatch):
    """What the model is to write, so that the checks on it can be seen at work."""
    texts = []
    monkeypatch.setattr(Writer, "write", lambda *_: texts)
    return texts


def after(reply, message="Hello!"):
    return Turn(Level.A2, [Message("user", message), Message("assistant", reply)])


@pytest.fixture
def priorities(bot, monkeypatch):
    submit, priorities = bot.worker.submit, set()

    def noted(task, background=False):
        priorities.add(background)
        return submit(task, background)

    monkeypatch.setattr(bot.worker, "submit", noted)
    return priorities


def test_a_self_chat_on_a_worker_runs_wholly_behind_replies(bot, priorities):
    assert bot.behind().reply(after("Hello!", "I like cats.")).text
    assert priorities == {True}


def test_the_model_corrects_each_sentence_behind_replies(tutor, priorities):
    correction = tutor.correct("Say hello in French. I feel very happiness today.")
    assert correction.corrected == "Say hello in French. I feel very happy today."
    assert priorities == {True}


def test_the_bonus_follows_the_source_past_a_change():
    def favoured(tokens):
        logits = torch.zeros(1, 10)
        Copying([1, 2, 3, 2, 4], [0], 1.0).restrict(logits, [Draft(tokens)])
        return logits[0].nonzero().flatten().tolist()

    drafts = ([], [1, 2], [1, 9], [1, 9, 3], [1, 9, 3, 2], [1, 9, 3, 2, 4])
    assert [favoured(tokens) for tokens in drafts] == [[1], [3], [], [2], [4], [0]]


def test_a_risky_message_gets_no_correction_or_help(tutor):
    message = "I dont want to live anymore becuase nobody like me"
    assert tutor.correct(message).edits == []
    assert tutor.suggest(after("Why is that?", message)) == []
    assert tutor.simplify(after(HARD, message)) is None


def test_a_correction_teaches_no_obscenity(tutor, written):
    written.append("This homework is bullshit.")
    assert tutor.correct("This homework is bullshet.").edits == []


def test_input_past_a_limit_is_refused(tutor):
    with pytest.raises(LevelchatError, match="limit is 4000"):
        tutor.correct("a" * 4001)
    with pytest.raises(LevelchatError, match="ends with the bot's message"):
        tutor.suggest(Turn(Level.A1))


def test_a_chat_model_writes_the_help_beside_blenderbot(bot, blenderbot_folder, monkeypatch):
    monkeypatch.setenv("LEVELCHAT_HELP_MODEL", SMALL_MODEL)
    partner = Bot.load(str(blenderbot_folder), "none", unsafe_for_research=True)
    corrected = Tutor(partner).correct("I feel very happiness today.").corrected
    partner.close()
    assert corrected == "I feel very happy today."


def test_a_card_has_the_sense_that_fits(bot, real_corpora, written):
    tutor = Tutor(bot)
    river = "We sat on the bank of the river."
    assert "sloping land" in tutor.card("bank", river).sense.definition
    assert "financial" in tutor.card("bank", "I keep my money in the bank.").sense.definition
    assert tutor.card("book", "Did you book a table?").sense.word_class == "verb"
    assert tutor.card("gave up", "She gave up tennis.").sense.headword == "give up"
    assert tutor.card("can", "I can swim.").sense is None
    assert tutor.card("Rose", "I met Rose.").sense is None
    written += ["It is a bank by a bank.", "I like tea.", "It is the land next to a river."]
    assert tutor.explain("bank", river, Level.A2) == written[-1]


def test_without_wordnet_a_card_has_the_rest(tutor):
    card = tutor.card("went", "I went home.")
    assert (card.level, card.pronunciations, card.sense) == (Level.A1, ["went"], None)
    assert tutor.explain("went", "I went home.", Level.A1) is None
    assert "WordNet is not in" in missing_wordnet()


def test_a_simpler_reply_must_be_easier_and_mean_the_same(tutor, written):
    written += [HARD, "I like cats. Do you?", "Buying a car costs a lot."]
    assert tutor.simplify(after(HARD)) is None
    written.append(EASY)
    assert tutor.simplify(after(HARD)) == EASY
    assert not keeps_the_point("I don't mind the rain.", "I mind the rain.")


def test_suggestions_are_at_the_level_and_topped_up_with_starters(tutor, written):
    written += ["Do you like dogs?", "I find them ubiquitous.", "I like dogs.", "I like dogs!"]
    assert tutor.suggest(after("Do you like dogs?")) == ["I like dogs.", "Yes, I …", "No, I …"]


def test_unfit_help_is_not_shown(tutor, bot, written, monkeypatch):
    guard = SimpleNamespace(risk=lambda turn: Verdict(), fault=lambda turn, text: "unfit")
    monkeypatch.setattr(bot, "guard", guard)
    written.append(EASY)
    assert tutor.simplify(after(HARD)) is None
    written[:] = ["I like dogs."]
    assert tutor.suggest(after("Why?")) == ["Because …", "I think it is because …"]


def test_the_model_writes_suggestions(tutor):
    found = tutor.suggest(after("What food do you like?"))
    assert len(set(found)) == len(found) >= 2


def test_the_estimate_tells_a_beginner_from_an_expert(tutor):
    beginner, expert = (
        tutor.estimate([answer.text for answer in answers() if answer.level == level])
        for level in (Level.A1, Level.C2)
    )
    assert beginner.high < Level.B1 < Level.B2 < expert.low


def test_the_evaluation_measures_each_set(tutor, real_corpora, written, tmp_path):
    tests = correction_tests(3, tuning=False)
    one_error, tatoeba, jfleg = (measure_corrections(tutor, test, tmp_path) for test in tests)
    assert one_error["missed"] > 0
    assert tatoeba == {"count": 3, "touched": 0}
    assert 0 < jfleg["unchanged_gleu"] <= jfleg["gleu"] < 100
    assert len((tmp_path / "corrections_tatoeba.jsonl").read_text().splitlines()) == 3


def test_gleu_rewards_a_fix_and_punishes_a_kept_mistake():
    rows = [("she go to school every day", ["she goes to school every day"] * 2)]
    assert gleu(rows, [rows[0][1][0]]) == 100
    assert gleu(rows, [rows[0][0]]) < 50


def test_the_test_sentences_are_apart_from_the_tuning_ones():
    tuning, test = ({mistake.text for mistake in mistakes(kind)} for kind in (True, False))
    assert (len(tuning), len(test), tuning & test) == (80, 150, set())
