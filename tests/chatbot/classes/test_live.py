"""Classes on a real server, over real sockets."""

import re
import time

import pytest

from chatbot.benchmark.client import Learner, wait_for
from tests.chatbot.harness import INVITATION, PASSWORD, SIGN_IN_CODE, close_code

SETTINGS = {"name": "7B", "level": "1", "time_zone": "UTC", "is_open": "on"}


class Class:
    def __init__(self, teacher):
        self.teacher = teacher
        page = teacher.post("/classes/new/", **SETTINGS)
        self.id = page.url.split("/")[-2]
        self.code = re.search(r">([A-Z]{4}-[A-Z]{4})<", page.text)[1]

    def post(self, path, **fields):
        self.teacher.post(f"/classes/{self.id}/{path}/", **fields).raise_for_status()

    def join(self, name):
        learner = Learner(self.teacher.server)
        learner.code = SIGN_IN_CODE.search(learner.post(f"/join/{self.code}/", name=name).text)[0]
        return learner

    def watch(self, teacher=None):
        board = (teacher or self.teacher).connect(self.id, route="classes")
        board.first = board.until(type="update")
        return board


@pytest.fixture
def lesson(first_teacher):
    return Class(first_teacher)


def test_the_link_is_printed_at_each_start_until_a_teacher_exists(own_server):
    def printed_link():
        wait_for(lambda: "The model is ready" in own_server.log)
        return INVITATION.findall(own_server.log)

    own_server.start()
    (link,) = printed_link()
    own_server.kill()
    visitor = Learner(own_server.start())
    assert printed_link() == [link]
    visitor.post(link, name="T", username="t", password1=PASSWORD, password2=PASSWORD)
    own_server.kill()
    own_server.start()
    assert printed_link() == []


def test_a_burst_of_messages_is_a_few_updates_of_one_row(lesson):
    tab = lesson.join("Mira").open_chat()
    lesson.join("Omar")
    board, began = lesson.watch(), time.monotonic()
    assert len(board.first["rows"]) == 2
    for number in range(9):
        tab.say(f"Message {number}")
    tab.say("unsafe words")
    updates = [board.until(type="update")]
    while "unsafe words" not in updates[-1]["panels"].get("attention", ""):
        updates.append(board.until(type="update"))
    assert len(updates) <= time.monotonic() - began + 1
    assert {row for update in updates for row in update["rows"]} == {str(board.first["order"][0])}


def test_a_fixed_level_is_pushed_and_cannot_be_changed_over_the_socket(server, lesson):
    tab = lesson.join("Mira").open_chat(level="C2")
    lesson.post("level", level="3")
    tab.until(level="B2", level_is_fixed=True)
    tab.send(type="level", level="A1")
    assert tab.until(type="error")["code"] == "level_is_fixed"
    tab.say("Hi")
    assert [call["level"] for call in server.calls("reply", tab.chat)] == [1, 3]


def test_a_refused_strategy_gives_way_to_the_default_and_the_teacher_learns_why(server, lesson):
    lesson.post("settings", **SETTINGS, A2="prompt")
    tab = lesson.join("Mira").open_chat()
    assert "needs a model that follows" in lesson.watch().first["panels"]["attention"]
    lesson.post("settings", **SETTINGS, A2="vocab")
    tab.say("Hi")
    assert [call["strategy"] for call in server.calls("reply", tab.chat)] == [None, "vocab"]
    assert "needs a model" not in lesson.watch().first["panels"]["attention"]


@pytest.mark.parametrize("action", ["reset", "remove"])
def test_a_teacher_can_end_a_learners_open_socket(lesson, action):
    tab = lesson.join("Mira").open_chat()
    (learner,) = lesson.watch().first["order"]
    lesson.post(f"learners/{learner}/{action}")
    assert close_code(tab) == 4404


def test_signing_out_ends_the_sockets_of_that_device_only(server, lesson):
    here, there = lesson.join("Mira"), Learner(server)
    there.post("/sign-in/", code=here.code)
    tab = here.open_chat()
    other = there.connect(tab.chat)
    here.post("/sign-out/")
    assert close_code(tab) == 4404
    other.say("Still here")

    laptop = Learner(server)
    laptop.post("/sign-in/teacher/", username="okafor", password=PASSWORD)
    board = lesson.watch(laptop)
    laptop.post("/sign-out/")
    assert close_code(board) == 4404


def test_deleting_a_class_ends_its_sockets(lesson):
    tab, board = lesson.join("Mira").open_chat(), lesson.watch()
    lesson.post("delete")
    assert (close_code(tab), close_code(board)) == (4404, 4404)


def test_turning_guests_off_ends_a_guests_socket_and_no_learners(tab, lesson):
    in_class = lesson.join("Mira").open_chat()
    try:
        lesson.teacher.post("/school/")
        assert close_code(tab) == 4404
        in_class.say("Still here")
    finally:
        lesson.teacher.post("/school/", guests_allowed="on")
