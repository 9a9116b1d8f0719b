from ipaddress import ip_network

import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from cefr_models.errors import LevelchatError
from chatbot.accounts import guessing
from chatbot.classes.qr import qr_code
from chatbot.hosting.addresses import client_address
from chatbot.hosting.environment import site_url, trusted_proxies
from tests.chatbot.garbage.making import tries
from tests.chatbot.school import make_learner, signed_in, url
from tests.chatbot.studies.making import make_study


@pytest.fixture
def proxied(settings):
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.1"), ip_network("10.0.0.0/8")]


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" HTTPS://Chat.Example.org:443/ ", "https://chat.example.org"),
        ("http://192.0.2.7:8000", "http://192.0.2.7:8000"),
        ("https://[2001:db8::1]:8443", "https://[2001:db8::1]:8443"),
        ("https://école.example", "https://xn--cole-9oa.example"),
    ],
)
def test_the_url_is_read_as_a_browser_would_send_it(monkeypatch, typed, origin):
    monkeypatch.setenv("LEVELCHAT_URL", typed)
    assert site_url() == origin


@pytest.mark.parametrize(
    "typed",
    [
        "a.example",
        "ftp://a",
        "https://",
        "https://a/chat",
        "https://a:x",
        "https://*",
        "http://u@a",
    ],
)
def test_any_other_url_is_refused(monkeypatch, typed):
    monkeypatch.setenv("LEVELCHAT_URL", typed)
    with pytest.raises(LevelchatError, match="LEVELCHAT_URL must be like"):
        site_url()


def test_a_proxy_must_be_an_address(monkeypatch):
    monkeypatch.setenv("LEVELCHAT_PROXIES", "10.0.0.0/8, caddy")
    with pytest.raises(LevelchatError, match="LEVELCHAT_PROXIES must be"):
        trusted_proxies()


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("127.0.0.1", "192.0.2.7", "192.0.2.7"),
        ("::ffff:127.0.0.1", "2001:DB8::1", "2001:db8::1"),
        ("127.0.0.1", "192.0.2.7, 10.1.1.1", "192.0.2.7"),
        ("127.0.0.1", "unknown", "127.0.0.1"),
        ("192.0.2.9", "192.0.2.7", "192.0.2.9"),
    ],
)
def test_only_a_proxy_is_believed(rf, proxied, peer, forwarded, client):
    assert client_address(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == client


@tries(40)
@given(st.text() | st.ip_addresses().map(str))
def test_nothing_that_a_client_adds_changes_its_address(rf, proxied, claim):
    assert client_address(rf.get("/", HTTP_X_FORWARDED_FOR=f"{claim}, 192.0.2.7")) == "192.0.2.7"


def test_without_a_url_nobody_is_a_proxy(rf):
    assert client_address(rf.get("/", HTTP_X_FORWARDED_FOR="192.0.2.7")) == "127.0.0.1"


def test_behind_a_proxy_one_address_does_not_use_up_anothers_guesses(db, proxied, monkeypatch):
    monkeypatch.setitem(guessing.PER_ADDRESS, "code", 1)
    callers = ["192.0.2.7", "192.0.2.7", "192.0.2.8"]
    answers = [Client(HTTP_X_FORWARDED_FOR=one).post("/sign-in/", {"code": "B"}) for one in callers]
    assert [answer.status_code for answer in answers] == [400, 429, 400]


def test_a_teacher_on_localhost_hands_out_the_address_that_others_can_reach(classroom, settings):
    learner, teacher = make_learner(classroom), signed_in(classroom.teacher)
    classroom.teacher.invitations.create()
    pages = [url("code", classroom), url("cards", classroom), "/school/"]
    pages.append(make_study(classroom.teacher, count=1).get_absolute_url())

    def read():
        return [teacher.get(page, headers={"host": "localhost"}).text for page in pages]

    assert all("only on this computer" in page for page in read()[:2])
    settings.SITE_URL = site = "http://192.0.2.7:8000"
    code, cards, *_ = shown = read()
    for page in shown:
        assert site in page
        assert "localhost" not in page and "only on this computer" not in page
    assert qr_code(f"{site}/join/{classroom.grouped_code}/") in code
    assert qr_code(f"{site}/sign-in/#{learner.sign_in_code}") in cards
