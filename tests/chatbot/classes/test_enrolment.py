import pytest
from django.test import Client

from chatbot.accounts.learners import create_learner
from chatbot.accounts.models import User
from chatbot.classes.models import Activity, Membership
from chatbot.conversations.models import Alert, Conversation
from tests.chatbot.harness import SIGN_IN_CODE
from tests.chatbot.school import (
    chat_of,
    fresh,
    guest_with_chat,
    make_class,
    make_learner,
    say,
    signed_in,
    url,
    user_behind,
)


def join(client, classroom, **fields):
    return client.post(f"/join/{classroom.grouped_code.lower()}/", fields)


def cards(classroom):
    return SIGN_IN_CODE.findall(signed_in(classroom.teacher).get(url("cards", classroom)).text)


def test_a_class_code_makes_a_new_learner_even_under_a_classmates_name(client, classroom):
    mira = make_learner(classroom)
    page = client.get("/join/", {"code": f" {classroom.grouped_code} "}, follow=True)
    assert "Mr Berg, can read your new chats" in page.text
    join(client, classroom, name="Mira")
    assert user_behind(client) != mira
    assert "You are in this class" in join(client, classroom, name="Again").text
    assert classroom.memberships.count() == 2


def test_chats_from_before_joining_stay_private_and_so_does_their_key(client, classroom):
    chat = guest_with_chat(client)
    join(client, classroom, name="Mira", guest_chats="keep")
    say(chat, "more of the secret")
    teacher = signed_in(classroom.teacher)
    assert "This chat is private" in client.get(chat.get_absolute_url()).text
    assert teacher.get(url("transcript", classroom, chat.pk)).status_code == 404
    assert "secret" not in teacher.get(url("export", classroom, "messages", "csv")).text
    assert cards(classroom) == []
    teacher.post(url("reset", classroom, user_behind(client).pk))
    assert len(cards(classroom)) == 1
    assert not user_behind(client).is_authenticated


def test_an_old_code_a_closed_class_and_a_full_one_let_nobody_in(client, classroom, monkeypatch):
    signed_in(classroom.teacher).post(url("code", classroom))
    assert "No class has this code" in join(client, classroom, name="Max").text
    assert "is closed" in join(client, make_class(is_open=False), name="Max").text
    monkeypatch.setattr("chatbot.classes.enrolment.MAX_LEARNERS", 0)
    assert "at most 0 learners" in join(client, fresh(classroom), name="Max").text
    assert not User.objects.filter(name="Max").exists()


def test_printing_again_changes_nothing_and_a_reset_ends_the_old_card(classroom):
    learner = make_learner(classroom)
    device = signed_in(learner)
    assert cards(classroom) == cards(classroom) == [learner.sign_in_code]
    assert user_behind(device) == learner
    signed_in(classroom.teacher).post(url("reset", classroom, learner.pk))
    assert not user_behind(device).is_authenticated
    tried = [learner.sign_in_code, *cards(classroom)]
    assert [Client().post("/sign-in/", {"code": c}).status_code for c in tried] == [400, 302]


def test_after_a_move_neither_teacher_can_read_or_unlock_the_others_chats(classroom):
    learner, second = make_learner(classroom), make_class()
    chat, client = chat_of(learner), signed_in(learner)
    assert "You will leave 7B" in client.get(f"/join/{second.code}/").text
    join(client, second)
    assert (user_behind(client).membership.classroom, fresh(chat).membership) == (second, None)
    assert Client().post("/sign-in/", {"code": learner.sign_in_code}).status_code == 400
    assert cards(second) == []


def test_a_removed_learner_is_signed_out_but_keeps_their_chats(classroom):
    learner = make_learner(classroom)
    activity = classroom.activities.create(title="Pets", topic="pets", level=4)
    chat, device = chat_of(learner, activity=activity), signed_in(learner)
    signed_in(classroom.teacher).post(url("remove", classroom, learner.pk))
    assert not user_behind(device).is_authenticated
    device.post("/sign-in/", {"code": learner.sign_in_code})
    assert "Pets" in device.get(chat.get_absolute_url()).text
    assert fresh(chat).classroom is None


@pytest.mark.parametrize("has_chatted", [False, True])
def test_removal_can_leave_nothing_behind(classroom, has_chatted):
    learner = make_learner(classroom)
    if has_chatted:
        signed_in(learner).post("/")
    fields = {"delete_chats": "on"} if has_chatted else {}
    signed_in(classroom.teacher).post(url("remove", classroom, learner.pk), fields)
    assert list(User.objects.all()) == [classroom.teacher]


def test_deleting_a_class_leaves_only_what_was_private(classroom):
    returning = create_learner("Omar")
    private = chat_of(returning)
    join(signed_in(returning), classroom)
    for learner in (returning, make_learner(classroom)):
        say(chat_of(learner), "Help", safety="abuse")
    chat_of(classroom.teacher, activity=classroom.activities.create(title="Pets", topic="pets"))
    teacher = signed_in(classroom.teacher)
    assert "not seen 2 safety alerts" in teacher.get(url("delete", classroom)).text
    teacher.post(url("delete", classroom))
    assert list(Conversation.objects.all()) == [private]
    assert set(User.objects.all()) == {classroom.teacher, returning}
    assert not any(model.objects.exists() for model in (Alert, Activity, Membership))
