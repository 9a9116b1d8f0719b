"""Who may use each page and socket. A new route needs a line in RULES."""

from types import SimpleNamespace

import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.apps import apps
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from chatbot.asgi import application
from chatbot.routing import socket_patterns
from tests.chatbot.school import (
    chat_of,
    guest_with_chat,
    make_class,
    make_learner,
    say,
    signed_in,
)
from tests.chatbot.studies.making import link_of, make_study

OWNER = {"learner"}
OWN_TEACHER = {"own teacher"}
LEARNERS = {"learner", "classmate"}
TEACHERS = {"own teacher", "other teacher"}
USERS = {"guest"} | LEARNERS | TEACHERS
EVERYONE = {"stranger"} | USERS
# The guest has opened a rater's link.
RATER = {"guest"}

RULES = {
    "accounts:sign_in": EVERYONE,
    "accounts:teacher_sign_in": EVERYONE,
    "accounts:sign_up": EVERYONE,
    "accounts:sign_out": EVERYONE,
    "accounts:closed": EVERYONE,
    "accounts:invitation": EVERYONE,
    "accounts:account": USERS,
    "accounts:export": USERS,
    "accounts:delete": USERS,
    "accounts:code": LEARNERS,
    "accounts:password": TEACHERS,
    "accounts:school": TEACHERS,
    "accounts:invite": TEACHERS,
    "accounts:withdraw": OWN_TEACHER,
    "classes:ask_for_code": EVERYONE,
    "classes:join": EVERYONE,
    "classes:all": TEACHERS,
    "classes:new": TEACHERS,
    "classes:class": OWN_TEACHER,
    "classes:level": OWN_TEACHER,
    "classes:settings": OWN_TEACHER,
    "classes:delete": OWN_TEACHER,
    "classes:code": OWN_TEACHER,
    "classes:list": OWN_TEACHER,
    "classes:save_list": OWN_TEACHER,
    "classes:cards": OWN_TEACHER,
    "classes:exports": OWN_TEACHER,
    "classes:export": OWN_TEACHER,
    "classes:learner": OWN_TEACHER,
    "classes:reset": OWN_TEACHER,
    "classes:remove": OWN_TEACHER,
    "classes:transcript": OWN_TEACHER,
    "classes:alerts": OWN_TEACHER,
    "classes:alert_seen": OWN_TEACHER,
    "classes:report_seen": OWN_TEACHER,
    "classes:activities": OWN_TEACHER,
    "classes:new_activity": OWN_TEACHER,
    "classes:activity": OWN_TEACHER,
    "classes:edit_activity": OWN_TEACHER,
    "classes:try_activity": OWN_TEACHER,
    "classes:delete_activity": OWN_TEACHER,
    "conversations:start": EVERYONE,
    "conversations:history": EVERYONE,
    "conversations:start_activity": LEARNERS,
    "conversations:chat": OWNER,
    "conversations:delete": OWNER,
    "studies:lab": TEACHERS,
    "studies:lab_results": TEACHERS,
    "studies:all": TEACHERS,
    "studies:new": TEACHERS,
    "studies:study": OWN_TEACHER,
    "studies:delete": OWN_TEACHER,
    "studies:upload": OWN_TEACHER,
    "studies:add_rater": OWN_TEACHER,
    "studies:new_link": OWN_TEACHER,
    "studies:sheet": OWN_TEACHER,
    "studies:report": OWN_TEACHER,
    "studies:export": OWN_TEACHER,
    "studies:ratings": OWN_TEACHER,
    "studies:plot": OWN_TEACHER,
    "studies:enter": EVERYONE,
    "studies:rating": RATER,
    "studies:rate": RATER,
    "studies:own_sheet": RATER,
    "studies:own_upload": RATER,
    "studies:leave": RATER,
    "tutoring:find_level": EVERYONE,
    "tutoring:summary": OWNER,
    "tutoring:progress": USERS,
    "tutoring:switch_corrections": USERS,
    "tutoring:writing": OWN_TEACHER,
    "vocabulary:book": USERS,
    "vocabulary:save": USERS,
    "vocabulary:review": USERS,
    "vocabulary:export": USERS,
    "vocabulary:rate": OWNER,
    "vocabulary:delete": OWNER,
    "socket:chat": OWNER,
    "socket:help": OWNER,
    "socket:class": OWN_TEACHER,
    "socket:unknown": set(),
}
PAGES = [name for name in RULES if not name.startswith("socket:")]


@pytest.fixture
def world(classroom):
    learner, other_class, guest = make_learner(classroom, "Zofia"), make_class(), Client()
    guest_with_chat(guest)
    activity = classroom.activities.create(title="Pets", topic="pets", is_open=True)
    chat = say(chat_of(learner, activity=activity), "said in class", safety="abuse")
    chat.messages.update(reported=True)
    private = say(chat_of(learner), "said in private")
    private.membership = None
    private.save()
    for each in (chat, private):
        each.messages.get(role="user").mistakes.create(start=0, end=0, kind="missing-word")
    word = learner.saved_words.create(word="said", sentence="said in private", level=0)
    study = make_study(classroom.teacher, count=1)
    rater = study.raters.first()
    guest.get(link_of(rater))
    return SimpleNamespace(
        other_class=other_class,
        clients={
            "stranger": Client(),
            "guest": guest,
            "learner": signed_in(learner),
            "classmate": signed_in(make_learner(classroom, "Omar")),
            "own teacher": signed_in(classroom.teacher),
            "other teacher": signed_in(other_class.teacher),
        },
        # What fills each part of an address, by its name.
        arguments={
            "classroom": classroom.pk,
            "code": classroom.code,
            "learner": learner.pk,
            "activity": activity.pk,
            "pk": chat.pk,
            "chat": chat.pk,
            "alert": classroom.alerts.get().pk,
            "reply": chat.messages.last().pk,
            "invitation": classroom.teacher.invitations.create().pk,
            "table": "messages",
            "kind": "csv",
            "study": study.pk,
            "rater": rater.pk,
            "key": rater.key,
            "place": 1,
            "word": word.pk,
            "source": "automatic",
            "picture": "png",
        },
        # Who may ever be shown each text.
        secrets={
            "said in private": OWNER,
            "said in class": OWNER | OWN_TEACHER,
            "Zofia": OWNER | OWN_TEACHER,
            learner.sign_in_code: OWNER | OWN_TEACHER,
            "a guest's secret": {"guest"},
            rater.key: OWN_TEACHER,
            "hidden-strategy": OWN_TEACHER,
        },
    )


def routes(patterns, namespace=None, parts=()):
    for pattern in patterns:
        all_parts = (*parts, *pattern.pattern.converters)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, pattern.namespace or namespace, all_parts)
        else:
            yield f"{namespace}:{pattern.name}", all_parts


ROUTES = [*routes(get_resolver().url_patterns), *routes(socket_patterns, "socket")]


def address(name, arguments):
    return reverse(name, kwargs={part: arguments[part] for part in dict(ROUTES)[name]})


def everything_stored():
    models = [model for model in apps.get_models() if model.__module__.startswith("chatbot.")]
    return [list(model.objects.order_by("pk").values()) for model in models]


def visit(client, method, path):
    """The answer, and whether anything was changed. The change is then undone."""
    visitor = Client()
    visitor.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    with transaction.atomic():
        before = method == "POST" and everything_stored()
        response = visitor.generic(method, path)
        changed = method == "POST" and everything_stored() != before
        transaction.set_rollback(True)
    return response, changed


def is_refusal(response, name):
    if response.status_code == 302:
        return response.url.startswith("/sign-in/") and name != "accounts:sign_out"
    return response.status_code in {403, 404, 405}


def test_every_route_has_exactly_one_rule():
    assert sorted(name for name, _ in ROUTES) == sorted(RULES)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_serves_only_those_whom_its_rule_names(world, name):
    served = set()
    for role, client in world.clients.items():
        for method in ("GET", "POST"):
            response, changed = visit(client, method, address(name, world.arguments))
            if changed or not is_refusal(response, name):
                served.add(role)
            for secret, readers in world.secrets.items():
                assert role in readers or secret.encode() not in response.content, (role, method)
    assert served == RULES[name]


def test_a_teacher_reaches_nothing_of_another_class_through_their_own(world):
    arguments = world.arguments | {"classroom": world.other_class.pk}
    foreign = {"learner", "activity", "chat", "alert", "reply"}
    names = [name for name in PAGES if foreign & set(dict(ROUTES)[name])]
    assert len(names) >= 10
    for name in names:
        for method in ("GET", "POST"):
            path = address(name, arguments)
            response, changed = visit(world.clients["other teacher"], method, path)
            assert (changed, response.status_code == 200) == (False, False), path


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("pattern", socket_patterns, ids=lambda pattern: pattern.name)
def test_a_socket_serves_only_those_whom_its_rule_names(world, pattern, monkeypatch):
    monkeypatch.setattr("chatbot.workers.here.Here.start", lambda self: None)
    monkeypatch.setattr("chatbot.notifications.deliver_on_running_loop", lambda: None)
    parts = {part: world.arguments[part] for part in pattern.pattern.converters}
    path = reverse(pattern.name, tuple(socket_patterns), kwargs=parts)

    @async_to_sync
    async def is_served(client):
        cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())
        headers = {"host": "localhost", "origin": "http://localhost", "cookie": cookies}
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        socket = WebsocketCommunicator(application, path, encoded)
        connected, _ = await socket.connect(timeout=20)
        served = connected and (await socket.receive_output(20))["type"] == "websocket.send"
        await socket.disconnect(timeout=20)
        return served

    served = {role for role, client in world.clients.items() if is_served(client)}
    assert served == RULES[f"socket:{pattern.name}"]
