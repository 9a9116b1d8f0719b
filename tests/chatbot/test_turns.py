import pytest
from django.db import IntegrityError

from cefr_models.levels import Level
from chatbot.conversations import turns
from chatbot.conversations.models import Conversation
from chatbot.conversations.refusals import Refusal
from decoding.turns import Message, Reply, Turn


@pytest.fixture
def opening(django_user_model):
    return turns.open_conversation(django_user_model.objects.create_user("one"), Level.A2, "")


def answer(conversation, text):
    request = Turn(Level.A2, [Message("user", "what was said")])
    turns.store_reply(conversation, request, Reply(text, 1.0, 1.0))


def texts(conversation):
    return [message.text for message in conversation.messages.all()]


def test_a_turn_that_two_workers_answer_keeps_the_first_reply(opening):
    answer(opening, "first")
    answer(opening, "second")
    assert texts(opening) == ["first"]


def test_a_late_worker_cannot_answer_or_fail_the_next_turn(opening):
    answer(opening, "Hi")
    turns.accept_message(opening.pk, "a", "Hello")
    answer(opening, "late")
    turns.store_failure(opening)
    assert texts(opening) == ["Hi", "Hello"]
    assert Conversation.objects.queued().get() == opening


def test_the_database_itself_refuses_a_second_opening(opening):
    answer(opening, "Hi")
    with pytest.raises(IntegrityError):
        opening.messages.create(turn=0, role="assistant", text="Hi again")


def test_retrying_an_answered_turn_does_nothing(opening):
    answer(opening, "Hi")
    turns.retry(opening.pk)
    assert not Conversation.objects.queued().exists()


def test_a_failed_message_that_the_learner_moved_on_from_is_not_given_to_the_bot(opening):
    answer(opening, "Hi")
    turns.accept_message(opening.pk, "a", "poison")
    turns.store_failure(Conversation.objects.get())
    turns.accept_message(opening.pk, "b", "fine")
    assert turns.request_for(Conversation.objects.get()).messages == [
        Message("assistant", "Hi"),
        Message("user", "fine"),
    ]


def test_one_learner_cannot_fill_the_queue(opening, django_user_model, settings):
    settings.QUEUE_LIMIT_PER_LEARNER = 1
    with pytest.raises(Refusal, match="Your other chats"):
        turns.open_conversation(opening.owner, Level.A1, "")
    other = turns.open_conversation(django_user_model.objects.create_user("two"), Level.A1, "")
    assert list(Conversation.objects.queued()) == [opening, other]
