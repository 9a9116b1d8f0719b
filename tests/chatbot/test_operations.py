from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from chatbot.accounts.learners import create_learner
from chatbot.benchmark.client import Learner, wait_for
from chatbot.conversations import claims, turns
from chatbot.conversations.models import Conversation
from chatbot.conversations.refusals import Refusal
from chatbot.conversations.replier import MOST_TRIES
from chatbot.workers.models import Worker
from tests.chatbot.school import ask, chat_of, say
from tests.drills.load import load

LONG_AGO = timezone.now() - timedelta(minutes=1)


@pytest.fixture
def chat(db):
    return chat_of(create_learner("Mira"))


def test_it_is_healthy_at_once_and_ready_once_a_late_model_server_is_up(own_server):
    (own_server.home / "server-down").touch()
    learner = Learner(own_server.start())

    def status(path):
        return learner.http.get(own_server.url + path, headers={"Host": "10.0.0.7"}).status_code

    assert (status("/health"), status("/ready")) == (200, 503)
    wait_for(lambda: "Trying again" in own_server.log)
    (own_server.home / "server-down").unlink()
    learner.open_chat()
    assert status("/ready") == 200


@pytest.mark.parametrize(("token", "given"), [("", ""), ("", "Bearer "), ("right", "Bearer wrong")])
def test_metrics_are_not_public(client, settings, token, given):
    settings.METRICS_TOKEN = token
    assert client.get("/metrics", headers={"Authorization": given}).status_code == 404


def test_metrics_give_the_queue_the_waits_and_the_level_error(client, settings, chat):
    settings.METRICS_TOKEN = "right"
    ask(say(chat, "Hi"), "Hi again")
    chat.messages.filter(role="assistant").update(measured_level=0.5, waited=3)
    text = client.get("/metrics", headers={"Authorization": "Bearer right"}).text
    found = {
        (sample.name.removeprefix("levelchat_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert found["queued_turns", "waiting"] == 1
    assert found[("replies",)] == 2
    assert found["reply_seconds", "0.95"] == 3
    assert found["level_error", "A2"] == 0.5


def test_one_learners_rate_limit_ends_with_the_minute(db, settings, monkeypatch):
    clock = SimpleNamespace(time=lambda: 600)
    monkeypatch.setattr("chatbot.accounts.rates.time", clock)
    settings.REQUESTS_A_MINUTE = 2
    chat = say(chat_of(create_learner("Mira")), "one")
    with pytest.raises(Refusal, match="too fast"):
        turns.accept_message(chat.pk, "k", "two")
    assert chat.messages.count() == 3
    say(chat_of(create_learner("Omar")), "one")
    clock.time = lambda: 660
    assert say(chat, "two").messages.count() == 5


def test_a_turn_goes_to_another_worker_only_if_its_own_is_dead_or_slow_to_begin(chat):
    Worker.objects.create(name="own")
    Conversation.objects.update(worker="own")
    ask(chat, "Hi")
    assert not claims.open_to("other", [])
    Conversation.objects.update(queued_at=LONG_AGO)
    assert claims.open_to("other", [])

    assert claims.claim("own", []) == chat
    assert not claims.open_to("other", []) and not claims.open_to("own", [chat.pk])
    Worker.objects.update(seen_at=LONG_AGO)
    assert claims.claim("other", []).tries == 2


def test_a_turn_that_keeps_killing_the_server_ends_in_an_error_and_can_be_retried(own_server):
    learner = Learner(own_server.start())
    tab = learner.open_chat()
    tab.offer("hold poison")
    for tries in range(1, MOST_TRIES + 1):
        own_server.wait_for_calls("reply", tab.chat, tries + 1)
        own_server.kill()
        own_server.start()
    tab = learner.connect(tab.chat)
    tab.until(status="failed")
    own_server.allow("poison")
    tab.send(type="retry")
    tab.until(status="idle")
    assert tab.texts[1:] == ["hold poison", "You said: hold poison"]


def test_the_load_drill_answers_every_turn(server):
    result = load(server, sockets=6, active=3, seconds=1, think_seconds=0.05)
    assert result["turns"] >= 3 and result["failed"] == 0
