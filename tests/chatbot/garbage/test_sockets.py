import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed

from chatbot.benchmark.client import Learner
from chatbot.hosting.backlog import TOO_FAST
from tests.chatbot.classes.test_live import Class
from tests.chatbot.garbage.making import altered, json_values, spliced, tries
from tests.chatbot.harness import close_code


@pytest.fixture(params=["chat", "help", "class"])
def socket(request, server, first_teacher):
    """A tab, and good frames for it."""
    if request.param == "class":
        return Class(first_teacher).watch(), [{"type": "sync"}]
    tab = Learner(server).open_chat()
    reply = tab.messages[0]["id"]
    if request.param == "chat":
        return tab, [
            {"type": "message", "id": "a", "text": "Hi"},
            {"type": "level", "level": "B1"},
            {"type": "report", "message": reply, "reported": True},
            {"type": "retry"},
        ]
    return tab.learner.connect(f"{tab.chat}/help"), [
        *({"type": kind, "id": 1, "message": reply, "at": 0} for kind in ("card", "explain")),
        *({"type": kind, "id": 1, "message": reply} for kind in ("simplify", "suggest")),
        {"type": "audio", "id": 1, "at": 0, "data": "UklGRg=="},
        {"type": "transcribe", "id": 1},
    ]


def garbage_like(frame):
    numbers = st.sampled_from([-1, 2**31, 2**53 - 1, 2**63 - 1, 2**63])
    return (
        altered(frame, json_values | numbers).map(json.dumps)
        | spliced(json.dumps(frame).encode()).map(lambda raw: raw.decode(errors="replace"))
        | json_values.map(json.dumps)
        | st.binary(max_size=20)
    )


def test_garbage_leaves_a_socket_open_and_the_log_clean(server, socket):
    (tab, good), logged = socket, len(server.log)

    @tries(150)
    @given(st.sampled_from(good).flatmap(garbage_like))
    def send(payload):
        tab.socket.send(payload)

    send()
    if len(good) > 1:
        # Frames are answered in order, so this one's refusal comes after all the others.
        last = {"id": "last", "text": ""} if "text" in good[0] else {"id": 77, "at": 10**9}
        tab.send(**good[0] | last)
        tab.until(type="error", id=last["id"])
    else:
        tab.until(type="update")
    assert "Traceback" not in server.log[logged:]


def test_an_oversized_frame_closes_a_socket(socket, settings):
    tab, _ = socket
    with pytest.raises(ConnectionClosed):
        tab.socket.send("x" * (settings.MAX_FRAME_BYTES + 1))
        tab.until(type="never")


def test_a_flood_closes_its_socket_and_no_other(server, tab):
    flooder, logged = Learner(server).open_chat(), len(server.log)
    # Frames that were answered in time must earn it no credit.
    for _ in range(60):
        flooder.socket.send("x" * 200_000)
        flooder.until(type="update")
    with suppress(ConnectionClosed):
        for _ in range(5000):
            flooder.send(type="sync")
    assert close_code(flooder) == TOO_FAST
    tab.say("Still here")
    assert server.log[logged:] == ""
