from base64 import b64encode

from chatbot.benchmark.client import Learner, wait_for
from chatbot.tutoring.desk import MOST_PENDING
from chatbot.tutoring.recording import MAX_BYTES


def help_for(tab):
    return tab.learner.connect(f"{tab.chat}/help")


def ask(line, kind, number=1, **fields):
    line.send(type=kind, id=number, **fields)
    while (frame := line.until(id=number))["type"] == "ack":
        pass
    return frame.get("code") or frame["result"]


def mistakes(line):
    line.send(type="sync")
    return [(m["message"], m["replacement"]) for m in line.until(type="update")["mistakes"]]


def test_help_that_hangs_is_bounded_for_a_learner_and_delays_no_turn_or_page(server, tab):
    tab.say("slow bound")
    word = {"message": tab.messages[-1]["id"], "at": 0}
    first, second = help_for(tab), help_for(tab.learner.open_chat())
    for number in range(MOST_PENDING):
        first.send(type="explain", id=number, **word)
        first.until(type="ack", id=number)
    first.socket.close()
    assert ask(second, "transcribe") == "too_much_help"

    tab.say("Still here?")
    assert tab.texts[-1] == "You said: Still here?"
    assert tab.learner.http.get(f"{server.url}/progress/").ok
    other = Learner(server).open_chat()
    assert ask(help_for(other), "card", message=other.messages[0]["id"], at=0)["word"] == "Hello"

    server.allow("bound")
    again = help_for(tab)
    wait_for(lambda: ask(again, "explain", **word) == "You in A2 words")


def test_a_message_that_got_a_safety_reply_gets_no_help(tab):
    line = help_for(tab)
    tab.say("unsafe I goed")
    for kind in ("simplify", "suggest"):
        assert ask(line, kind, message=tab.messages[-1]["id"]) == "no_help_here"
    tab.say("I goed")
    assert wait_for(lambda: mistakes(line)) == [(tab.messages[3]["id"], "went")]


def test_bad_questions_are_refused_and_the_socket_stays_open(server, tab):
    tab.say("a" * 61)
    line, (opening, long, _) = help_for(tab), (message["id"] for message in tab.messages)
    someone_elses = Learner(server).open_chat().messages[0]["id"]
    for message, at in [(someone_elses, 0), (opening, 5), (opening, 999), (long, 0)]:
        assert ask(line, "card", message=message, at=at) == "no_such_word"
    assert ask(line, "suggest", message=opening) == "not_the_last_reply"
    line.send(type="card", id=1, message=opening, at=-1)
    assert line.until(type="error")["code"] == "malformed"
    assert ask(line, "card", message=opening, at=8)["sentence"] == "Let's talk about you."


def test_a_recording_past_the_limit_or_with_a_gap_is_refused(tab):
    line, size = help_for(tab), 150_000
    piece = b64encode(bytes(size)).decode()
    answers = [ask(line, "audio", at=at, data=piece) for at in range(0, MAX_BYTES, size)]
    assert answers == [None] * 6 + ["recording_too_long"]
    assert ask(line, "audio", at=size, data=piece) == "malformed"


def test_failed_help_is_logged_without_the_learners_text_and_the_next_works(server, tab):
    line = help_for(tab)
    tab.say("broken secret")
    assert ask(line, "simplify", message=tab.messages[-1]["id"]) == "help_failed"
    tab.say("I goed")
    wait_for(lambda: mistakes(line) and "corrections.make failed" in server.log)
    assert "broken secret" not in server.log


def test_a_correction_that_a_crash_cut_short_is_made_after_the_next_start(own_server):
    tab = Learner(own_server.start()).open_chat()
    tab.say("I goed slow restart")
    own_server.kill()
    own_server.allow("restart")
    own_server.start()
    line = help_for(tab)
    assert wait_for(lambda: mistakes(line)) == [(tab.messages[1]["id"], "went")]
