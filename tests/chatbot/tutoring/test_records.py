import json
from concurrent.futures import Future
from dataclasses import asdict

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from cefr_models.mistakes.edits import REASONS
from cefr_models.text import words
from chatbot.accounts import personal_data
from chatbot.classes import enrolment
from chatbot.conversations import turns
from chatbot.conversations.models import Conversation, Message
from chatbot.tutoring import corrections, estimates, passages, placement, recording
from chatbot.tutoring.models import MISTAKE_NAMES, ClassEstimate, Mistake, OwnEstimate
from tests.chatbot import fake_bot, fake_tutor
from tests.chatbot.school import (
    ask,
    chat_of,
    fresh,
    guest_with_chat,
    make_learner,
    say,
    signed_in,
)
from tests.chatbot.studies.making import make_study

ESSAY = "I goed to the park with my dog. " * 20


@pytest.fixture(autouse=True)
def scripted_jobs(monkeypatch):
    tutor = fake_tutor.Tutor(None)
    jobs = {
        "correct": lambda text, earlier: [asdict(edit) for edit in tutor.correct(text).edits],
        "estimate": lambda **arguments: asdict(tutor.estimate(**arguments)),
    }

    def submit(job, **arguments):
        future = Future()
        future.set_result(jobs[job](**arguments))
        return future

    monkeypatch.setattr("chatbot.dispatch.submit", submit)


def followed_up(chat):
    for owed in corrections.owed_to(chat.owner_id):
        corrections.make(owed.message)
    estimates.refresh(fresh(chat.owner))
    return fresh(chat)


def private_chat_of(learner):
    chat = chat_of(learner)
    Conversation.objects.filter(pk=chat.pk).update(membership=None)
    return fresh(chat)


def test_the_web_apps_copies_match_the_library():
    from decoding.tutor import speech, tutor

    assert MISTAKE_NAMES.keys() == REASONS.keys()
    assert passages.MAX_WORD_CHARACTERS == tutor.MAX_WORD_CHARACTERS
    assert recording.SAMPLE_RATE == speech.SAMPLE_RATE
    assert recording.MAX_BYTES == speech.MAX_RECORDING_BYTES


@given(st.text("ab Z'’-.!\n😀é", max_size=50))
def test_any_letter_of_a_word_finds_it_in_its_sentence(text):
    for word in words(text):
        for at in (word.start, word.start + len(word.text) - 1):
            passage = passages.passage_at(Message(text=text), at)
            assert (passage.word, passage.start) == (word.text, word.start)
            assert word.text in passage.sentence and passage.sentence in text
            assert "\n" not in passage.sentence


def test_only_so_many_corrections_are_owed_and_none_while_they_are_off(classroom, monkeypatch):
    monkeypatch.setattr(corrections, "MOST_OWED", 2)
    learner = make_learner(classroom)
    chat = chat_of(learner)
    for text in ("one", "two", "three"):
        say(chat, text)
    classroom.gives_corrections = False
    classroom.save()
    say(chat, "in class")
    signed_in(learner).post("/progress/corrections/")
    say(private_chat_of(learner), "in private")
    assert [owed.message.text for owed in corrections.owed_to(learner.pk)] == ["three", "two"]


def test_a_teacher_sees_nothing_of_private_chats_in_as_many_queries_for_any_class(classroom):
    teacher, page = signed_in(classroom.teacher), f"/classes/{classroom.pk}/writing/"
    learner = make_learner(classroom)
    followed_up(say(private_chat_of(learner), f"my secret scool. {ESSAY}"))
    assert not ClassEstimate.objects.exists() and OwnEstimate.objects.exists()

    counts = []
    for newcomers in (1, 4):
        for _ in range(newcomers):
            followed_up(say(chat_of(make_learner(classroom)), ESSAY))
        with CaptureQueriesContext(connection) as queries:
            shown = teacher.get(page)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    (common,) = shown.context["common"]
    assert (common.count, common.learners, len(common.examples)) == (100, 5, 3)
    assert "secret" not in shown.text

    enrolment.leave(ClassEstimate.objects.first().member)
    assert ClassEstimate.objects.count() == 4
    assert teacher.get(page).context["common"][0].learners == 4


def test_an_estimate_reads_only_safe_answered_messages_and_counts_help(classroom):
    chat = chat_of(make_learner(classroom))
    chat.messages.get().help_uses.create(kind="card")
    say(say(chat, "word " * 20), ESSAY, safety="abuse")
    ask(chat, ESSAY)
    followed_up(chat)
    assert OwnEstimate.objects.values_list("words", "struggle").get() == (20, 1)


@pytest.mark.parametrize(
    ("may_choose", "own_level", "step"), [(True, None, "B1"), (False, None, None), (True, 1, None)]
)
def test_a_step_never_overrules_a_teacher(classroom, may_choose, own_level, step):
    classroom.learners_choose_level = may_choose
    classroom.save()
    chat = chat_of(make_learner(classroom))
    classroom.memberships.update(level=own_level)
    chat = followed_up(say(say(say(chat, ESSAY), "Yes"), "No"))
    assert (estimates.step_for(chat) or {}).get("level") == step


def test_a_placement_in_class_raises_alerts_and_keeps_the_teachers_level(classroom):
    classroom.level, classroom.learners_choose_level = 4, True
    classroom.save()
    chat, bot = turns.open_placement(make_learner(classroom)), fake_bot.Bot()
    placement.answer(chat, bot)
    for text in ("unsafe", "Yes", "No"):
        placement.answer(ask(chat, text), bot)
    assert fresh(chat).is_placing
    placement.answer(ask(chat, "Yes"), bot)
    assert (fresh(chat).is_placing, fresh(chat).level_code) == (False, "C1")
    assert "I need more words" in chat.messages.last().text
    assert classroom.alerts.get().text == "unsafe"


def test_a_guests_records_join_an_accounts_and_are_exported_and_deleted(client, classroom):
    learner = make_learner(classroom)
    followed_up(say(chat_of(learner), ESSAY))
    guest = followed_up(guest_with_chat(client, f"scool {ESSAY}")).owner
    client.post("/progress/corrections/")
    for owner, word in [(learner, "dog"), (guest, "dog"), (guest, "park")]:
        owner.saved_words.create(word=word, headword=word, sentence=owner.name, level=0)

    client.post("/sign-in/", {"code": learner.sign_in_code, "guest_chats": "keep"})
    data = json.loads(client.get("/account/export/").text)
    assert [(w["word"], w["sentence"]) for w in data["words"]] == [("dog", "Mira"), ("park", "")]
    assert [day["words"] for day in data["estimates"]] == [160]
    assert (data["estimate_for_teacher"]["words"], data["wants_corrections"]) == (160, False)
    assert data["chats"][1]["messages"][1]["corrections"][0]["replacement"] == "school"

    personal_data.erase(fresh(learner))
    for model in (Mistake, OwnEstimate, ClassEstimate, learner.saved_words.model):
        assert not model.objects.exists()


def test_a_teacher_is_warned_that_their_studies_go_with_their_account(classroom):
    teacher = signed_in(classroom.teacher)
    assert "ratings" not in teacher.get("/account/delete/").text
    make_study(classroom.teacher, count=1)
    assert "Your study goes too" in teacher.get("/account/delete/").text
