import pytest

from chatbot.accounts import personal_data
from chatbot.accounts.learners import create_learner
from chatbot.classes import enrolment
from chatbot.conversations import turns
from chatbot.conversations.models import Alert, Conversation
from decoding.turns import Reply
from tests.chatbot.school import (
    answer,
    ask,
    chat_of,
    fresh,
    guest_with_chat,
    make_learner,
    say,
    signed_in,
    url,
)

WAYS_OUT = {
    "deletes the account": lambda learner: personal_data.erase(fresh(learner)),
    "is removed": lambda learner: enrolment.remove(learner.membership, delete_chats=False),
    "is erased": lambda learner: enrolment.remove(learner.membership, delete_chats=True),
}


def class_page(classroom):
    return signed_in(classroom.teacher).get(classroom.get_absolute_url()).text


@pytest.mark.parametrize("deleted_in_mid_reply", [False, True])
def test_an_alert_is_made_once_and_outlives_the_chat(classroom, deleted_in_mid_reply):
    learner = make_learner(classroom)
    asked = ask(chat_of(learner), "he hits me")
    request, reply = turns.request_for(asked), Reply("Please tell an adult.", 1, 1, "abuse")
    if deleted_in_mid_reply:
        Conversation.objects.all().delete()
    else:
        turns.store_reply(asked, request, reply)
    turns.store_reply(asked, request, reply)
    Conversation.objects.all().delete()
    assert list(classroom.alerts.values_list("category", "text")) == [("abuse", "he hits me")]
    assert "he hits me" in class_page(classroom)
    assert "he hits me" not in signed_in(learner).get("/account/export/").text


def test_only_a_class_chat_raises_an_alert(client, classroom):
    joiner = create_learner("Omar")
    before_joining = chat_of(joiner)
    enrolment.join(joiner, classroom)
    trial = chat_of(classroom.teacher, activity=classroom.activities.create(title="T", topic="t"))
    for chat in (guest_with_chat(client), chat_of(create_learner("Max")), before_joining, trial):
        assert say(chat, "he hits me", safety="abuse").messages.last().safety == "abuse"
    assert not Alert.objects.exists()


def test_a_message_that_waits_for_its_check_cannot_be_deleted_yet(classroom):
    learner = make_learner(classroom)
    asked, client = ask(chat_of(learner), "he hits me"), signed_in(learner)
    for path in (f"/chats/{asked.pk}/delete/", "/account/delete/"):
        assert "still answering" in client.post(path).text
    answer(asked, safety="abuse")
    assert client.post(f"/chats/{asked.pk}/delete/").status_code == 302
    assert classroom.alerts.get().conversation is None


@pytest.mark.parametrize("way_out", WAYS_OUT)
def test_when_a_learner_goes_an_alert_lasts_until_it_has_been_seen(classroom, way_out):
    learner, teacher = make_learner(classroom), signed_in(classroom.teacher)
    chat = say(chat_of(learner), "seen before", safety="hate")
    teacher.post(url("alert_seen", classroom, Alert.objects.get().pk))
    assert "seen before" not in class_page(classroom)
    assert "seen before" in teacher.get(url("alerts", classroom)).text
    say(chat, "not seen yet", safety="abuse")
    asked = ask(chat, "in mid-reply")
    request = turns.request_for(asked)
    WAYS_OUT[way_out](learner)
    turns.store_reply(asked, request, Reply("Please tell an adult.", 1, 1, "abuse"))

    left = list(classroom.alerts.order_by("id"))
    assert [(alert.name, alert.text, alert.conversation) for alert in left] == [
        ("Mira", "not seen yet", None),
        ("Mira", "in mid-reply", None),
    ]
    for alert in left:
        teacher.post(url("alert_seen", classroom, alert.pk))
    assert not Alert.objects.exists()


def test_a_call_for_help_is_not_buried_under_rude_messages(classroom):
    chat = say(chat_of(make_learner(classroom)), "I want to die", safety="self-harm")
    for _ in range(12):
        say(chat, "rude", safety="hate")
    page = class_page(classroom)
    assert "13 things need you" in page
    assert page.index("I want to die") < page.index("rude")


def test_a_reported_reply_shows_until_it_is_marked_as_seen(classroom):
    reply = say(chat_of(make_learner(classroom)), "Hi", "A bad answer").messages.last()
    reply.reported = True
    reply.save()
    assert "A bad answer" in class_page(classroom)
    signed_in(classroom.teacher).post(url("report_seen", classroom, reply.pk))
    assert "A bad answer" not in class_page(classroom)
