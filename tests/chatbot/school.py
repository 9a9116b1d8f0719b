"""Teachers, learners and chats in the test's own database."""

from uuid import uuid4

from django.test import Client
from django.urls import reverse

from chatbot.accounts.learners import create_learner
from chatbot.accounts.models import User
from chatbot.classes import enrolment
from chatbot.conversations import turns
from chatbot.conversations.models import Conversation
from decoding.turns import Reply
from tests.chatbot.harness import PASSWORD


def make_class(**fields):
    teacher = User.objects.create_user(uuid4().hex, "", PASSWORD, name="Mr Berg", is_teacher=True)
    return teacher.classrooms.create(**{"name": "7B"} | fields)


def make_learner(classroom, name="Mira"):
    learner = create_learner(name)
    enrolment.join(learner, classroom)
    return fresh(learner)


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def signed_in(user):
    client = Client()
    client.force_login(fresh(user))
    return client


def user_behind(client):
    return client.get("/sign-in/").wsgi_request.user


def url(name, classroom, *arguments):
    return reverse(f"classes:{name}", args=[classroom.pk, *arguments])


def answer(asked, text="I see.", safety=None, level=1.0):
    turns.store_reply(asked, turns.request_for(asked), Reply(text, level, 1.0, safety))


def chat_of(user, level=1, **choices):
    """A new chat, in which the bot has opened."""
    chat = turns.open_conversation(fresh(user), None if "activity" in choices else level, **choices)
    answer(chat, "Hello!")
    return fresh(chat)


def ask(chat, text):
    """Gives the chat as the replier would claim it."""
    turns.accept_message(chat.pk, uuid4().hex, text)
    return Conversation.objects.with_class().select_related("owner").get(pk=chat.pk)


def say(chat, text, reply="I see.", **options):
    answer(ask(chat, text), reply, **options)
    return fresh(chat)


def guest_with_chat(client, said="a guest's secret"):
    client.post("/", {"level": "B1", "topic": "food"})
    chat = user_behind(client).conversations.get()
    answer(chat, "Hello!")
    return say(chat, said)
