import json
import time

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from chatbot.benchmark.client import Learner, wait_for
from decoding.turns import MAX_MESSAGE_CHARACTERS
from tests.chatbot.harness import close_code

OPENING = "Hello! Let's talk about you."


def test_the_bot_opens_and_then_gets_the_whole_history(server):
    tab = Learner(server).open_chat(level="B1", topic="food")
    tab.say("Pizza")
    tab.say("Soup")
    first, _, last = server.calls("reply", tab.chat)
    assert (first["level"], first["topic"], first["messages"]) == (2, "food", [])
    assert [message["content"] for message in last["messages"]] == tab.texts[:-1]
    assert [message["role"] for message in last["messages"]] == ["assistant", "user"] * 2


def test_a_reply_is_stored_with_its_levels_seconds_and_safety(server, tab):
    tab.send(type="level", level="C1")
    tab.until(level="C1")
    tab.say("unsafe words")
    opening, _, reply = server.stored(tab.chat, "target_level, measured_level, seconds, safety")
    assert (opening, reply) == ((1, 0.25, 0.5, ""), (4, 1.5, 2.5, "violence"))


def test_a_slow_reply_delays_nobody_else(server, tab):
    tab.say("hold slow", then="typing")
    wait_for(lambda: len(server.calls("reply", tab.chat)) == 2)
    other = Learner(server).open_chat()
    other.say("Hi")
    assert other.texts[-1] == "You said: Hi"
    assert server.stored(tab.chat) == [OPENING, "hold slow"]
    server.allow("slow")


def test_a_finished_reply_wakes_a_sleeping_server_at_once(server, tab):
    # Daphne's own timers would wake it too, but only once a second.
    delays = []
    for number in range(5):
        tab.say(f"hold wake{number}", then="typing")
        time.sleep(0.1)
        began = time.monotonic()
        server.allow(f"wake{number}")
        tab.until(status="idle")
        delays.append(time.monotonic() - began)
    assert sorted(delays)[2] < 0.4


def test_a_socket_that_drops_in_mid_reply_gets_exactly_one_reply(server, tab):
    tab.say("hold drop", client_id="same", then="typing")
    tab.socket.close()
    server.allow("drop")
    wait_for(lambda: len(server.stored(tab.chat)) == 3)

    again = tab.learner.connect(tab.chat, f"?after={tab.messages[-1]['id']}")
    again.say("hold drop", client_id="same")
    assert again.texts == ["You said: hold drop"]
    assert len(server.calls("reply", tab.chat)) == 2


def test_a_second_message_before_the_reply_is_refused_and_both_tabs_see_the_reply(server, tab):
    second = tab.learner.connect(tab.chat)
    tab.say("hold tabs", client_id="first", then="typing")
    assert tab.offer("hold tabs", client_id="first")["type"] == "ack"
    assert second.offer("Me too")["code"] == "not_your_turn"
    server.allow("tabs")
    for each in (tab, second):
        each.until(status="idle")
        assert each.texts == [OPENING, "hold tabs", "You said: hold tabs"]


def test_a_failed_turn_can_be_retried_and_its_text_stays_out_of_the_log(server, tab):
    tab.say("fail my-secret", then="failed")
    assert f"{tab.chat} failed: RuntimeError" in server.log
    assert "my-secret" not in server.log
    server.allow("my-secret")
    tab.send(type="retry")
    tab.until(status="idle")
    assert tab.texts == [OPENING, "fail my-secret", "You said: fail my-secret"]


def test_bad_input_gets_a_clear_error_and_the_socket_lives_on(server, tab):
    def message(text, **fields):
        return json.dumps({"type": "message", "id": "a", "text": text} | fields)

    cases = [
        (b"\x00\xff", "malformed"),
        ("", "malformed"),
        ("{not json", "malformed"),
        ("[]", "malformed"),
        ('{"type": "changed"}', "malformed"),
        ('{"type": "level", "level": "Z9"}', "malformed"),
        (message(7), "malformed"),
        (message("Hi", id=""), "malformed"),
        (message("a\ud83d"), "malformed"),
        (message("a\0b"), "malformed"),
        (message(" \n\u200b"), "empty"),
        (message("a" * (MAX_MESSAGE_CHARACTERS + 1)), "too_long"),
    ]
    for payload, code in cases:
        tab.socket.send(payload)
        error = tab.until(type="error")
        assert error["code"] == code, payload
    assert str(MAX_MESSAGE_CHARACTERS) in error["message"]
    tab.say("Still here")
    assert server.stored(tab.chat) == [OPENING, "Still here", "You said: Still here"]


def test_a_huge_frame_closes_the_socket_and_stores_nothing(server, tab, settings):
    with pytest.raises(ConnectionClosed):
        tab.offer("a" * settings.MAX_FRAME_BYTES)
    assert server.stored(tab.chat) == [OPENING]


def test_a_nonsense_position_reads_from_the_start(tab):
    again = tab.learner.connect(tab.chat, "?after=" + "9" * 40)
    again.until(type="update")
    assert again.texts == [OPENING]


@pytest.mark.parametrize("has_own_chat", [False, True])
def test_nobody_but_the_owner_can_use_a_chats_socket(server, tab, has_own_chat):
    other = Learner(server)
    if has_own_chat:
        other.start_chat()
    intruding = other.connect(tab.chat)
    assert close_code(intruding) == 4404
    assert intruding.messages == []


@pytest.mark.parametrize("origin", [None, "null", "http://127.0.0.1:1", "https://example.com"])
def test_a_socket_from_another_origin_or_port_is_refused(tab, origin):
    with pytest.raises(InvalidStatus, match="403"):
        tab.learner.connect(tab.chat, origin=origin)


def test_an_unknown_socket_path_is_refused(server):
    with pytest.raises(InvalidStatus, match="403"):
        Learner(server).connect("nothing")


def test_deleting_in_mid_reply_closes_the_socket_and_leaves_nothing(server, tab):
    tab.say("hold delete", then="typing")
    wait_for(lambda: len(server.calls("reply", tab.chat)) == 2)
    tab.learner.post(f"/chats/{tab.chat}/delete/")
    assert close_code(tab) == 4404
    server.allow("delete")
    wait_for(lambda: len(server.calls("forget", tab.chat)) == 2)
    assert server.stored(tab.chat) == []


def test_past_eight_replies_learners_wait_in_order_and_past_the_bound_are_refused(own_server):
    own_server.environment["LEVELCHAT_QUEUE_LIMIT"] = "10"
    own_server.start()
    *busy, ninth, tenth, refused = [Learner(own_server).open_chat() for _ in range(11)]
    for number, tab in enumerate(busy):
        tab.say("hold rest" if number else "hold first", then="typing")
    ninth.say("hold rest", then="waiting")
    tenth.say("Hello", then="waiting")
    assert refused.offer("Hi", client_id="again")["code"] == "queue_full"

    own_server.allow("first")
    ninth.until(status="typing")
    tenth.send(type="level", level="B2")
    assert tenth.until(level="B2")["status"] == "waiting"

    own_server.allow("rest")
    refused.say("Hi", client_id="again")
    assert refused.texts == [OPENING, "Hi", "You said: Hi"]
