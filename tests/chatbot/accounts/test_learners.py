import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from chatbot.accounts import codes, guessing
from chatbot.accounts.models import FailureCount, School, User
from chatbot.conversations.models import Conversation, Message
from tests.chatbot.harness import PASSWORD, SIGN_IN_CODE
from tests.chatbot.school import (
    chat_of,
    fresh,
    guest_with_chat,
    make_learner,
    say,
    signed_in,
    user_behind,
)

pytestmark = pytest.mark.django_db


def sign_in(client, code, **fields):
    return client.post("/sign-in/", {"code": code, **fields})


@given(
    stem=st.text(codes.LETTERS, min_size=6, max_size=6),
    between=st.sampled_from(["", " ", "-", " – ", "\u00a0"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
)
def test_a_code_means_the_same_however_it_is_typed(stem, between, case):
    code = codes.completed(stem)
    assert codes.as_meant(case(f" {codes.grouped(code).replace('-', between)}\n")) == code


def test_a_guest_signs_up_and_finds_their_chat_on_another_device(client):
    chat = guest_with_chat(client)
    page = client.post("/sign-up/", {"name": " Mira\u202e ", "guest_chats": "keep"}, follow=True)
    other = Client()
    sign_in(other, SIGN_IN_CODE.search(page.text)[0].lower())
    assert other.get(chat.get_absolute_url()).status_code == 200
    assert User.objects.get().name == "Mira"


@pytest.mark.parametrize("answer", ["", "keep", "delete"])
def test_a_browsers_guest_chats_go_to_nobody_unasked(client, classroom, answer):
    learner, chat = make_learner(classroom), guest_with_chat(client)
    response = sign_in(client, learner.sign_in_code, guest_chats=answer)
    if not answer:
        assert "This browser has 1 chat" in response.text
        assert user_behind(client) == fresh(chat).owner != learner
    else:
        assert user_behind(client) == learner
        owners = list(Conversation.objects.values_list("owner", "membership"))
        assert owners == [(learner.pk, None)] * (answer == "keep")


def test_a_sign_in_ends_with_the_browser_unless_the_learner_asks(classroom):
    code = make_learner(classroom).sign_in_code
    cookies = [sign_in(Client(), code, stay=stay).cookies for stay in ("", "on")]
    assert [cookie["levelchat_session"]["max-age"] for cookie in cookies] == ["", 365 * 24 * 3600]


def test_neither_the_stored_half_of_a_code_nor_the_class_code_signs_in(client, classroom):
    stem = make_learner(classroom).code_stem
    for code in (stem, stem + "BBBBBB", classroom.code, "é" * 12, "\0", "---"):
        assert sign_in(client, code).status_code == 400


def test_a_learner_who_takes_a_new_code_shuts_out_whoever_had_the_old(classroom):
    learner = make_learner(classroom)
    own, copied = signed_in(learner), signed_in(learner)
    own.post("/account/code/")
    assert (user_behind(own), user_behind(copied).pk) == (learner, None)
    assert sign_in(copied, learner.sign_in_code).status_code == 400
    assert sign_in(copied, fresh(learner).sign_in_code).status_code == 302


def test_one_child_who_hammers_the_keys_locks_out_only_themselves(client, classroom, monkeypatch):
    monkeypatch.setitem(guessing.PER_ADDRESS, "code", guessing.PER_BROWSER + 1)
    code = make_learner(classroom).sign_in_code
    answers = [sign_in(client, "WRONG").status_code for _ in range(guessing.PER_BROWSER + 5)]
    assert answers == [400] * guessing.PER_BROWSER + [429] * 5
    assert sign_in(client, code).status_code == 429
    assert {sign_in(Client(), code).status_code for _ in range(30)} == {302}


def test_an_address_that_keeps_guessing_is_stopped_for_a_while(classroom, monkeypatch):
    monkeypatch.setattr(guessing, "PER_ADDRESS", {"code": 2, "password": 1})
    join = f"/join/{classroom.code}/"
    assert Client().get("/join/WRONG/").status_code == sign_in(Client(), "X").status_code == 400
    assert Client().get(join).status_code == 429
    assert Client(REMOTE_ADDR="192.0.2.7").get(join).status_code == 200

    def as_teacher(password):
        fields = {"username": classroom.teacher.username, "password": password}
        return Client().post("/sign-in/teacher/", fields).status_code

    assert [as_teacher(word) for word in (PASSWORD, "wrong", PASSWORD)] == [302, 400, 429]
    FailureCount.objects.update(since=timezone.now() - guessing.WINDOW - timedelta(seconds=1))
    assert (Client().get(join).status_code, as_teacher(PASSWORD)) == (200, 302)


def test_with_guests_off_only_classes_chat_and_a_guest_can_still_join(client, classroom):
    chat, signed_up = guest_with_chat(client), Client()
    signed_up.post("/sign-up/", {"name": "Max"})
    signed_in(classroom.teacher).post("/school/", {})
    assert not School.current().guests_allowed
    for visitor in (Client(), client, signed_up):
        assert visitor.post("/", {"level": "A1"}).url == "/welcome/"
        assert visitor.post("/sign-up/", {"name": "Max"}).url == "/welcome/"
    assert client.get(chat.get_absolute_url()).url == "/welcome/"
    assert "a guest's secret" in client.get("/account/export/").text
    client.post(f"/join/{classroom.code}/", {"name": "Mira", "guest_chats": "keep"})
    assert client.get(chat.get_absolute_url()).status_code == 200


def test_a_learner_exports_and_then_deletes_all_that_is_theirs(classroom):
    learner = make_learner(classroom)
    say(chat_of(learner), "Café time")
    kept = say(chat_of(make_learner(classroom, "Omar")), "Not hers")
    client = signed_in(learner)
    data = json.loads(client.get("/account/export/").text)
    (chat,) = data["chats"]
    assert (data["name"], data["class"], chat["teacher_can_read"]) == ("Mira", "7B", True)
    assert [message["text"] for message in chat["messages"]] == ["Hello!", "Café time", "I see."]

    assert "Your data is deleted" in client.post("/account/delete/", follow=True).text
    assert not User.objects.filter(pk=learner.pk).exists()
    assert set(Message.objects.values_list("conversation", flat=True)) == {kept.pk}


def test_a_teacher_with_a_class_cannot_delete_their_account(classroom):
    assert "your classes first" in signed_in(classroom.teacher).post("/account/delete/").text
    assert fresh(classroom.teacher)
