import json
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from chatbot import retention
from chatbot.accounts.models import FailureCount, User
from chatbot.conversations.models import Alert, Conversation, Message
from chatbot.studies.models import Trial
from tests.chatbot.school import ask, chat_of, fresh, guest_with_chat, make_learner, say, signed_in


@pytest.fixture
def days_pass(monkeypatch, settings):
    settings.RETENTION_DAYS = 30

    def skip(days):
        later = timezone.now() + timedelta(days)
        monkeypatch.setattr("django.utils.timezone.now", lambda: later)

    return skip


def test_idle_chats_go_in_batches_and_active_or_queued_ones_stay(classroom, days_pass, monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 2)
    learner = make_learner(classroom)
    for _ in range(3):
        say(chat_of(learner), "long ago")
    queued, revived = ask(chat_of(learner), "still waiting"), chat_of(learner)
    days_pass(2)
    say(revived, "I am back")
    days_pass(29)
    assert retention.purge()["chats"] == 3
    assert set(Conversation.objects.all()) == {queued, revived}
    assert not Message.objects.filter(text="long ago").exists()
    assert "deleted 30 days after" in signed_in(learner).get("/chats/").text


def test_copies_of_text_go_but_no_unseen_alert_and_no_word(classroom, days_pass):
    learner = make_learner(classroom)
    chat = say(say(chat_of(learner), "seen", safety="abuse"), "unseen", safety="abuse")
    Alert.objects.filter(text="seen").update(seen=True)
    word = learner.saved_words.create(word="tea", sentence="My tea", level=0, conversation=chat)
    Trial.objects.create(owner=classroom.teacher, text="pasted")
    days_pass(29)
    assert not any(retention.purge().values())
    days_pass(2)
    retention.purge()
    assert [alert.text for alert in Alert.objects.all()] == ["unseen"]
    assert (fresh(word).sentence, Trial.objects.count()) == ("", 0)
    assert "unseen" in signed_in(classroom.teacher).get(classroom.get_absolute_url()).text
    assert signed_in(learner).get("/words/export/anki/").text.endswith("tea,\r\n")


def test_only_guests_with_nothing_left_go(classroom, days_pass):
    learner, browser = make_learner(classroom), Client()
    guest_with_chat(browser)
    collector = guest_with_chat(Client()).owner
    collector.saved_words.create(word="tea", level=0)
    days_pass(31)
    assert retention.purge()["guests"] == 1
    assert set(User.objects.all()) == {classroom.teacher, learner, collector}
    assert browser.post("/", {"level": "A1"}).status_code == 302


def test_without_the_setting_only_what_has_expired_goes(db, client, days_pass, settings, capsys):
    settings.RETENTION_DAYS = None
    chat = guest_with_chat(client)
    client.post("/sign-in/", {"code": "wrong"})
    assert retention.purge() == {"sessions": 0, "guess_counts": 0}
    days_pass(400)
    call_command("purge")
    assert json.loads(capsys.readouterr().out) == {"sessions": 1, "guess_counts": 2}
    assert not Session.objects.exists() and not FailureCount.objects.exists()
    assert fresh(chat).messages.count() == 3
