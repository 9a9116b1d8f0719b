import logging
import socket
import threading
import traceback

import pytest

from cefr_models.errors import LevelchatError
from decoding.generators.remote.generator import RemoteGenerator
from decoding.generators.remote.settings import RemoteSettings
from decoding.generators.source import Order
from decoding.prompts import Prompt
from decoding.sampler import Sampling
from decoding.turns import Message
from tests.mock_server import KEY, MODEL, QUIRKS

PRIVATE = "My rabbit is called Pepper."
ORDER = Order(Prompt([Message("user", PRIVATE)]), Sampling())


def connected(name=MODEL):
    return RemoteGenerator(name, RemoteSettings.from_environment()).drafter(None)


@pytest.fixture
def fails(caplog):
    caplog.set_level(logging.DEBUG)

    def fails(work, cause):
        with pytest.raises(LevelchatError, match=cause) as raised:
            work()
        assert "\n" not in str(raised.value)
        shown = "".join(traceback.format_exception(raised.value)) + caplog.text
        assert "secret" not in shown and "Pepper" not in shown

    return fails


@pytest.mark.parametrize(
    ("status", "content", "cause", "tries"),
    [
        (400, {"error": PRIVATE + KEY}, r"could not answer.*HTTP 400", 1),
        (500, {"error": PRIVATE + KEY}, r"could not answer.*HTTP 500", 3),
        (429, {}, "is busy", 3),
        (503, b"Loading", "not ready", 3),
        (401, {"error": KEY}, "refused the key", 1),
        (400, {"error": "exceeds the available context size"}, "too small a context", 1),
        (200, b"<html>" + PRIVATE.encode(), "not in OpenAI's format", 1),
        (200, b"\xff\xfe", "not in OpenAI's format", 1),
        (200, {"choices": []}, "not in OpenAI's format", 1),
        (200, {"choices": [{"message": {"content": [PRIVATE]}}]}, "not in OpenAI's format", 1),
        pytest.param(200, b" " * 17 * 10**6, "too large", 1, id="huge"),
    ],
)
def test_a_fault_gives_one_line_after_bounded_tries(start, fails, status, content, cause, tries):
    mock, drafter = start(), connected()
    mock.fault, mock.bodies = lambda body: (status, content, {}), []
    fails(lambda: drafter.draw(ORDER), cause)
    assert len(mock.bodies) == tries


def test_a_passing_fault_is_not_noticed(start):
    mock, drafter = start(), connected()
    faults = iter([(503, {}, {}), (429, {}, {"Retry-After": "3600"})])
    mock.fault = lambda body: next(faults, None)
    assert drafter.draw(ORDER)[0].text in mock.texts


def test_an_answer_that_breaks_off_is_an_error(start, fails):
    mock, drafter = start(), connected()
    mock.fault = lambda body: (200, b"{", {"Content-Length": 100})
    fails(lambda: drafter.draw(ORDER), "broke off")


def test_a_silent_server_times_out(start, fails, monkeypatch):
    mock, over = start(), threading.Event()
    monkeypatch.setenv("LEVELCHAT_REMOTE_TIMEOUT", "0.5")
    drafter = connected()
    mock.fault, mock.bodies = lambda body: over.wait(10) and None, []
    fails(lambda: drafter.draw(ORDER), r"did not answer in 0\.5 s")
    over.set()
    assert len(mock.bodies) == 2


def test_a_redirect_is_not_followed(start, fails):
    elsewhere = start()
    start(fault=lambda body: (307, {}, {"Location": f"{elsewhere.url}/models"}))
    fails(connected, "redirects")
    assert elsewhere.bodies == []


def test_a_server_that_is_not_listening_is_named(start, fails, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        monkeypatch.setenv("LEVELCHAT_REMOTE_URL", url)
        fails(connected, f"{url} can't be reached")


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("KEY", "secret-but-wrong", "refused the key in LEVELCHAT_REMOTE_KEY"),
        ("KEY", "", "wants a key"),
        ("KEY", "secret\nkey", "has a space"),
        ("URL", "http://{host}", "lacks its /v1"),
        ("URL", "{host}/v1", "is not an address"),
        ("URL", "http://me:secret@{host}/v1", "no user name"),
        ("URL", "http://{host}/v1?key=secret", "no user name"),
        ("TIMEOUT", "0", "not a number of seconds"),
        ("TIMEOUT", "nan", "not a number of seconds"),
        ("TOKENIZER", "not a name", "neither a folder nor"),
    ],
)
def test_a_wrong_setting_is_found_at_start_up(start, fails, monkeypatch, name, value, cause):
    host = start().url.split("/")[2]
    monkeypatch.setenv(f"LEVELCHAT_REMOTE_{name}", value.format(host=host))
    fails(connected, cause)


def test_a_wrong_model_is_answered_with_the_right_ones(start, fails, caplog):
    start()
    fails(lambda: connected("other"), f"no model 'other': set LEVELCHAT_MODEL to one of '{MODEL}'")
    start(**QUIRKS["llama-server"])
    connected("other")
    assert f"answers with its own: '{MODEL}'" in caplog.text


@pytest.mark.parametrize("text", ["", "<think>"])
def test_a_model_that_only_reasons_is_refused(start, fails, text):
    start(texts=(text,))
    fails(connected, "gave no reply")
