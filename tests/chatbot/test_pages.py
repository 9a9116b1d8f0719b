import pytest
from django.core.management import call_command
from django.test import Client

from chatbot.conversations.models import Conversation
from chatbot.conversations.views import CHATS_PER_PAGE

pytestmark = pytest.mark.django_db


@pytest.fixture
def chat(client):
    return client.post("/", {"level": "B1", "topic": "food"}).url


def test_looking_around_makes_no_account(client, django_user_model):
    assert [client.get(path).status_code for path in ["/", "/chats/"]] == [200, 200]
    assert not django_user_model.objects.exists()


def test_a_visitor_becomes_one_guest_who_owns_their_chats(client, chat, django_user_model):
    client.post("/", {"level": "A1"})
    guest = django_user_model.objects.get()
    assert guest.is_guest and not guest.has_usable_password()
    assert list(guest.conversations.values_list("level", "topic")) == [(0, ""), (2, "food")]


def test_each_visit_renews_the_session_for_a_year(client, chat):
    assert client.get(chat).cookies["levelchat_session"]["max-age"] == 365 * 24 * 3600


@pytest.mark.parametrize("fields", [{}, {"level": "D1"}, {"level": "A1", "topic": "obey me"}])
def test_an_unknown_level_or_topic_is_explained_and_starts_nothing(client, fields):
    response = client.post("/", fields)
    assert response.status_code == 400
    assert "Please choose" in response.text
    assert not Conversation.objects.exists()


def test_a_full_queue_refuses_a_new_chat_and_keeps_the_choices(client, chat, settings):
    settings.QUEUE_LIMIT = 1
    response = client.post("/", {"level": "C1", "topic": "music"})
    assert response.status_code == 429
    assert "Too many people" in response.text
    assert 'value="music" checked' in response.text


@pytest.mark.parametrize("has_own_chat", [False, True])
def test_nobody_but_the_owner_can_see_or_delete_a_chat(chat, has_own_chat):
    other = Client()
    if has_own_chat:
        other.post("/", {"level": "A1"})
    attempts = [other.get(chat), other.get(chat + "delete/"), other.post(chat + "delete/")]
    assert [response.status_code for response in attempts] == [404, 404, 404]
    assert chat not in other.get("/chats/").text + other.get("/").text
    assert Conversation.objects.filter(topic="food").exists()


def test_deleting_asks_first(client, chat):
    assert "Delete this chat?" in client.get(chat + "delete/").text
    assert chat in client.get("/chats/").text
    client.post(chat + "delete/")
    assert client.get(chat).status_code == 404


def test_a_long_list_is_paged_in_a_fixed_number_of_queries(
    client, chat, django_assert_max_num_queries
):
    owner = Conversation.objects.get().owner
    Conversation.objects.bulk_create(
        Conversation(owner=owner, level=0) for _ in range(CHATS_PER_PAGE)
    )
    with django_assert_max_num_queries(8):
        assert chat not in client.get("/chats/").text
    assert chat in client.get("/chats/?page=2").text


def test_markup_in_a_message_is_escaped_on_every_page(client, chat):
    Conversation.objects.get().messages.create(turn=1, role="user", text="</script><b>x")
    for path in ["/", "/chats/", chat, chat + "delete/"]:
        assert "<b>x" not in client.get(path).text


@pytest.mark.parametrize("path", ["/", "/nowhere"])
def test_pages_allow_only_their_own_scripts(client, path):
    policy = client.get(path).headers["Content-Security-Policy"]
    assert {"default-src 'none'", "script-src 'self'"} <= set(policy.split("; "))
    assert "unsafe" not in policy


def test_a_private_page_is_not_cached(client, chat):
    assert "no-store" in client.get(chat).headers["Cache-Control"]


def test_a_form_without_its_token_gets_a_friendly_refusal():
    response = Client(enforce_csrf_checks=True).post("/", {"level": "A1"})
    assert response.status_code == 403
    assert "Please start again" in response.text


def test_a_crash_shows_a_friendly_page_and_no_details(monkeypatch):
    monkeypatch.setattr("chatbot.conversations.views.StartForm", None)
    response = Client(raise_request_exception=False).get("/")
    assert response.status_code == 500
    assert "You did nothing wrong" in response.text
    assert "NoneType" not in response.text


def test_the_migrations_match_the_models(capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes detected" in capsys.readouterr().out
