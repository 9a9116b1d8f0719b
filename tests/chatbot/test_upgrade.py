import json

import pytest
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.backends.db import SessionStore
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from chatbot.accounts.models import User
from chatbot.conversations.models import Conversation

FIRST = [("accounts", "0001_initial"), ("conversations", "0001_initial")]


@pytest.mark.django_db(transaction=True)
def test_a_guest_of_the_first_version_finds_their_chat_whole(client):
    executor = MigrationExecutor(connection)
    executor.migrate([*FIRST, ("classes", None)])
    old = executor.loader.project_state(FIRST).apps
    guests = [
        old.get_model("accounts.User").objects.create(
            username=name, password=make_password(None), is_guest=True
        )
        for name in ("guest-1", "guest-2")
    ]
    chat = guests[0].conversations.create(level=3, topic="food", turn=1)
    chat.messages.create(turn=1, role="user", text="I like hot soup")
    chat.messages.create(turn=1, role="assistant", text="Me too.", target_level=3, reported=True)
    session = SessionStore()
    session.update(
        {
            "_auth_user_id": str(guests[0].pk),
            "_auth_user_backend": "django.contrib.auth.backends.ModelBackend",
            "_auth_user_hash": User(password=guests[0].password).get_session_auth_hash(),
        }
    )
    session.save()
    client.cookies["levelchat_session"] = session.session_key

    call_command("migrate", verbosity=0)

    update = client.get(f"/chats/{chat.pk}/").context["setup"]["update"]
    assert (update["level"], update["level_is_fixed"]) == ("B2", False)
    shown = [(message["text"], message["reported"]) for message in update["messages"]]
    assert shown == [("I like hot soup", False), ("Me too.", True)]
    assert Conversation.objects.values_list("learner_words", "bot_words").get() == (4, 2)
    assert not json.loads(client.get("/account/export/").text)["chats"][0]["teacher_can_read"]
