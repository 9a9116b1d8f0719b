"""Garbage in every address, form and upload. A new field needs a good value in `forms`."""

import json
import re
from urllib.parse import urlencode

import pytest
from django.apps import apps
from django.core import signing
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.db.models import CharField
from django.test import Client
from django.urls import NoReverseMatch
from hypothesis import given
from hypothesis import strategies as st

from chatbot.classes.lists.entries import Entry
from chatbot.classes.lists.forms import sealed
from chatbot.classes.spreadsheets import as_csv, as_xlsx
from chatbot.studies.models import Assignment
from decoding.studies.ratings import Rating
from decoding.studies.sheets import sheet_rows
from tests.chatbot.garbage import making
from tests.chatbot.garbage.making import UNSTORABLE, altered, spliced, texts, tries
from tests.chatbot.harness import PASSWORD
from tests.chatbot.test_routes import PAGES, ROUTES, RULES, address, world  # noqa: F401
from tests.dialogues import as_file, made_up

ROLES = ["guest", "learner", "own teacher"]
CLASS_LIST = [["Name", "Email", "Level"], ["José Ruiz", "j@example.com", "B1"]]


@pytest.fixture
def site(world, monkeypatch):  # noqa: F811
    monkeypatch.setattr("chatbot.workers.here.Here.start", lambda self: None)
    with connection.execute_wrapper(refusing_nul):
        yield world


def refusing_nul(execute, sql, parameters, many, context):
    """As PostgreSQL does, in text and in JSON."""
    for value in () if many else parameters or ():
        assert not isinstance(value, str) or not re.search(r"\0|(?<!\\)\\u0000", value), sql
    return execute(sql, parameters, many, context)


def assert_columns_fit():
    """SQLite stores any length, where PostgreSQL would raise."""
    for model in apps.get_models():
        limits = {f.name: f.max_length for f in model._meta.fields if isinstance(f, CharField)}
        for row in model.objects.values(*limits) if limits else ():
            assert all(len(row[name] or "") <= most for name, most in limits.items()), model


def send(site, name, fields=None, method="POST", path=None, **options):
    """As someone who may, following the answer to its page. Any change is then undone."""
    role = next(role for role in ROLES if role in RULES[name])
    client = Client()
    client.cookies.load({key: kept.value for key, kept in site.clients[role].cookies.items()})
    path = path or address(name, site.arguments)
    with transaction.atomic():
        data = {key: as_upload(value) for key, value in (fields or {}).items()}
        response = getattr(client, method.lower())(path, data, **options)
        if response.status_code == 302 and fields and method == "POST":
            assert_columns_fit()
            assert client.get(response.url).status_code < 500
        transaction.set_rollback(True)
    assert response.status_code < 500
    return response


def as_upload(value):
    return SimpleUploadedFile("upload", value) if isinstance(value, bytes) else value


@pytest.fixture
def sheet(site):
    assignment = Assignment.objects.filter(rater=site.arguments["rater"]).first()
    rating = Rating(2, {1: [], 2: []})
    return list(sheet_rows([(assignment.code, assignment.item.dialogue, rating)]))


@pytest.fixture
def forms(site, sheet, classroom):
    """A good way to fill in each."""
    learner = classroom.memberships.get(pk=site.arguments["learner"]).learner
    entrance = {"guest_chats": "keep", "stay": "on"}
    level = {"level": "1", "learners_choose_level": "on"}
    new_class = level | {"name": "8C", "time_zone": "Asia/Tokyo"}
    strategies = dict.fromkeys(["A1", "A2", "B1", "B2", "C1", "C2"], "")
    activity = {"title": "Tea", "topic": "tea", "scene": "", "target_words": "cup", "grammar": ""}
    activity |= {"level": "", "turns": "3", "due_on": "", "open": "", "try": ""}
    new = "one more long password"
    card = {"word": "tea", "headword": "tea", "sentence": "Tea?", "level": 0, "definition": ""}
    guest = site.clients["guest"].session["_auth_user_id"]
    signed = signing.Signer(salt=f"word card of {guest}").sign_object([None, card])
    return {
        "accounts:sign_in": entrance | {"code": learner.sign_in_code},
        "accounts:teacher_sign_in": entrance
        | {"username": classroom.teacher.username, "password": PASSWORD},
        "accounts:sign_up": entrance | {"name": "Ana"},
        "accounts:invitation": entrance
        | {"name": "Ms Li", "username": "li", "password1": new, "password2": new},
        "accounts:password": {"old_password": PASSWORD, "new_password1": new, "new_password2": new},
        "accounts:school": {"guests_allowed": "on"},
        "classes:join": entrance | {"name": "Ana"},
        "classes:new": new_class,
        "classes:level": level,
        "classes:settings": new_class
        | strategies
        | {"is_open": "on", "gives_corrections": "on", "help_message": "Call 116 111"},
        "classes:list": {"pasted": "Ann Lee", "surname_first": "", "encoding": "", "file": ""},
        "classes:save_list": {"entries": sealed([Entry("Ann Lee")])},
        "classes:learner": {"name": "Zofia K", "level": "2"},
        "classes:remove": {"delete_chats": "on"},
        "classes:new_activity": activity,
        "classes:edit_activity": activity,
        "classes:activity": {"open": ""},
        "conversations:start": {"level": "A2", "topic": "food"},
        "studies:lab": {"compare-text": "Hi", "compare-level": "A2", "compare-strategies": "none"},
        "studies:lab grade": {"grade": "", "grade-text": "Hi"},
        "studies:new": {"name": "Pilot", "dialogues": as_file(made_up(1)[:2]), "raters": "Ada"}
        | {"each": "1", "source": "human"},
        "studies:add_rater": {"name": "Di", "source": "human", "relieved": ""},
        "studies:upload": {"sheet": as_csv(sheet)},
        "studies:own_upload": {"sheet": as_csv(sheet)},
        "studies:rate": {"level": "B1", "m1": "none", "m2": "none", "next": ""},
        "tutoring:switch_corrections": {"on": "on"},
        "vocabulary:save": {"card": signed, "explanation": "A drink."},
        "vocabulary:rate": {"rating": "3"},
    }


def test_the_good_forms_are_accepted_and_have_every_field_that_a_page_shows(site, forms):
    for name, fields in forms.items():
        assert send(site, name.split()[0], fields).status_code in {200, 302}, name
    known = {field for fields in forms.values() for field in fields}
    for name in PAGES:
        if "studies:" not in name or name in forms:
            page = send(site, name, method="GET").content.decode(errors="replace")
            shown = re.findall(r'<(?:input|select|textarea)[^>]* name="([^"]+)"', page)
            assert set(shown) <= known | {"csrfmiddlewaretoken"}, name


def test_no_field_lets_through_what_postgresql_cannot_store(site, forms):
    choices = {"guest_chats", "A2", "B1", "B2", "C1", "C2", "open", "try"}
    for name, fields in forms.items():
        for field, good in fields.items():
            for value in [] if good == "on" or field in choices else UNSTORABLE:
                send(site, name.split()[0], fields | {field: value})


@tries(100)
@given(data=st.data())
def test_garbage_in_any_form_is_no_server_error(site, forms, data):
    name = data.draw(st.sampled_from(sorted(forms)))
    values = texts | st.lists(texts, max_size=2) | st.binary(max_size=9)
    send(site, name.split()[0], data.draw(altered(forms[name], values)))


def test_no_part_of_an_address_is_too_large_or_too_odd(site):
    for name in PAGES:
        for part in dict(ROUTES)[name]:
            for value in UNSTORABLE:
                try:
                    path = address(name, site.arguments | {part: value})
                except NoReverseMatch:
                    continue
                for method in ("GET", "POST"):
                    send(site, name, method=method, path=path)


@tries(60)
@given(name=st.sampled_from(PAGES), value=texts, method=st.sampled_from(["GET", "POST"]))
def test_garbage_in_any_query_is_no_server_error(site, name, value, method):
    query = urlencode(dict.fromkeys(["page", "next", "code", "from", "learner"], value))
    path = f"{address(name, site.arguments)}?{query}"
    send(site, name, method=method, path=path.replace(".png", ".none"))


@pytest.mark.parametrize("cookie", ["levelchat_session", "levelchat_csrf", "django_language"])
def test_a_nul_in_a_cookie_is_no_cookie(site, client, cookie):
    assert client.get("/", headers={"Cookie": f'{cookie}="abcd\\000efgh"'}).status_code == 200


@st.composite
def spoiled_tables(draw, table):
    rows = [list(row) for row in table]
    row = draw(st.sampled_from(rows))
    row[draw(st.integers(0, len(row) - 1))] = draw(texts | st.just("_x0000_ _xD83D_"))
    kind = draw(st.sampled_from(["cell", "bytes", "xml"]))
    if kind == "xml":
        parts = making.parts_of(as_xlsx(table))
        name = draw(st.sampled_from(sorted(parts)))
        return making.zipped(parts | {name: draw(spliced(parts[name]))})
    content = draw(st.sampled_from([as_csv, as_xlsx]))(rows)
    if kind == "cell":
        return content
    # Not spliced at a drawn place: a workbook holds the time, and so varies in length.
    noise = draw(st.randoms(use_true_random=True))
    at = noise.randrange(len(content))
    return content[:at] + noise.randbytes(3) + content[at + 3 :]


@tries(40)
@given(content=spoiled_tables(CLASS_LIST))
def test_a_spoiled_class_list_is_explained_or_can_be_saved(site, content):
    preview = send(site, "classes:list", {"file": content})
    if preview.status_code == 200:
        send(site, "classes:save_list", {"entries": preview.context["sealed"]})


@tries(40)
@given(data=st.data(), name=st.sampled_from(["studies:upload", "studies:own_upload"]))
def test_a_spoiled_rating_sheet_is_no_server_error(site, sheet, data, name):
    send(site, name, {"sheet": data.draw(spoiled_tables(sheet))})


def test_a_bad_cell_past_a_spreadsheets_last_column_is_named(site, sheet):
    sheet[1][sheet[0].index("level")] = "Z9"
    content = as_csv([*[""] * 20_000, *row] for row in sheet)
    assert "Z9" in send(site, "studies:upload", {"sheet": content}).text


DIALOGUE = made_up(1)[0].model_dump()


@tries(40)
@given(
    content=altered(DIALOGUE, making.json_values).map(lambda line: json.dumps(line).encode())
    | spliced(json.dumps(DIALOGUE).encode())
)
def test_a_spoiled_file_of_dialogues_is_no_server_error(site, forms, content):
    send(site, "studies:new", forms["studies:new"] | {"dialogues": content})
