from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from decoding.candidates import Candidate
from decoding.lesson import GRAMMAR_FOCUSES, next_word, used_in, with_cues
from decoding.parts.merit import Merit
from decoding.parts.prompts import without_level
from decoding.parts.target_word import TargetWord
from decoding.sampler import Draft
from tests.decoding.test_conversations import talk


def cued(turn):
    return [message.content for message in with_cues(without_level(turn), turn).history]


def test_a_target_word_is_found_in_any_form_but_not_inside_another():
    said = ["I Bought two colours and gave", "up. She gives up. An ice cream, a party."]
    wanted = ["buy", "color", "give up", "Ice Cream", "art", "!"]
    assert used_in(said, wanted) == wanted[:4]
    assert used_in(["I gave", "up"], ["give up"]) == []


@given(st.text(max_size=20), st.text(max_size=40))
def test_any_target_word_can_be_looked_for(word, text):
    assert used_in([text], [word]) in ([], [word])


def test_a_word_that_is_passed_over_comes_round_again():
    said = ["Hi", "Hello.", "Hi", "Two tickets?", "Yes", "Good.", "Yes", "Any delay?", "No"]
    turns = [replace(talk(*said[:n]), target_words=["delay", "ticket"]) for n in range(1, 10, 2)]
    assert [*map(next_word, turns)] == ["delay", "ticket", "delay", "delay", None]


def test_earlier_messages_keep_their_cues():
    turn = replace(
        talk("Hi", "A ticket?", "Yes"), target_words=["ticket", "gate"], grammar="future"
    )
    assert cued(turn)[-1] == 'Yes\n[Use "gate". Ask about the future]'
    assert cued(turn)[:1] == cued(replace(turn, messages=turn.messages[:1]))
    assert cued(talk("Hi")) == ["Hi"]


def test_a_role_play_opens_with_its_scene():
    turn = replace(talk(), topic="food", scene="You are a waiter.")
    assert cued(turn) == ["Let's role-play. You are a waiter."]


def test_an_unknown_grammar_focus_is_named(bot):
    with pytest.raises(LevelchatError, match=r"'dative' .* past-simple"):
        bot.reply(replace(talk("Hi"), grammar="dative"))


def test_only_a_question_draws_a_form_out():
    past = GRAMMAR_FOCUSES["past-simple"]
    assert past.is_asked_in("Nice. Where did you go?")
    assert not past.is_asked_in("That was nice. Where do you go?")


def test_a_target_word_is_favoured_after_the_first_sentence_until_it_is_written(bot):
    generator = bot.kit.generator
    first, second, *rest = generator.encode(" marzipan")
    said = generator.encode("Yes.")
    drafts = [*map(Draft, [said, [*said, first], [*said, first, second, *rest], said[:1]])]
    logits = torch.zeros(4, generator.vocabulary_size)
    TargetWord(generator, replace(talk("Hi"), target_words=["marzipan"])).restrict(logits, drafts)
    assert logits[0, first] > 0 == logits[0, second]
    assert logits[1, second] > 0
    assert not logits[2:].any()


@pytest.mark.parametrize(
    ("lesson", "better"),
    [({"target_words": ["cuisine"]}, "Do you like cuisine?"), ({"grammar": "future"}, "Will you?")],
)
def test_a_candidate_that_serves_the_lesson_wins(vocabulary, lesson, better):
    candidates = [Candidate(text, -5, 8, 1.0) for text in ("Do you like food?", better)]
    assert Merit(vocabulary)(replace(talk("Hi"), **lesson), candidates)[0].text == better


def test_a_word_above_the_level_is_worked_in_and_marked_as_new(bot):
    turn = replace(talk("What can I put on my bread?", level=Level.A1), target_words=["butter"])
    replies = (bot.reply(replace(turn, seed=seed)) for seed in range(8))
    assert any("butter" in reply.new_words for reply in replies)
