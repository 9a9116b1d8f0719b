import csv
import io
from datetime import UTC, date, datetime, timedelta

import openpyxl
import pytest
from django.utils import timezone
from hypothesis import example, given
from hypothesis import strategies as st

from chatbot.benchmark.class_page import time_pages
from chatbot.benchmark.made_up_class import make_class as make_full_class
from chatbot.classes.board import Board
from chatbot.classes.chart import chart_of
from chatbot.classes.exports import TABLES
from chatbot.classes.overview import rows_of
from chatbot.classes.spreadsheets import as_csv, as_xlsx
from chatbot.classes.timeline import timeline_of
from chatbot.conversations.models import Conversation, Message
from tests.chatbot.school import chat_of, make_class, make_learner, say, signed_in, url

TEXTS = st.text(" \t\r\n\"';,=+-@#＝a1(\x0b\uffff", min_size=1, max_size=10)


def csv_rows(content, separator=","):
    return list(
        csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=separator)
    )


def test_no_pages_number_of_queries_grows_with_the_class(db):
    small, large = ([*time_pages(make_full_class(size, 2))] for size in (2, 12))
    assert (small[0]["messages"], large[0]["messages"]) == (80, 480)
    assert [row["queries"] for row in small] == [row["queries"] for row in large]
    assert all(row["queries"] for row in small)


def test_a_row_tells_today_from_the_whole_term(classroom):
    learner = make_learner(classroom)
    say(chat_of(learner), "one two three", "four")
    Conversation.objects.update(active_at=timezone.now() - timedelta(days=2))
    Message.objects.update(created_at=timezone.now() - timedelta(days=2))
    assert rows_of(classroom)[0].talking is None
    say(chat_of(learner, topic="food"), "five", "six")
    (row,) = rows_of(classroom)
    assert (row.turns_today, row.turns, row.words, row.share) == (1, 2, 4, 50)
    assert row.talking.about == "Food"


def test_a_message_redraws_only_its_writers_row(classroom):
    chats = [chat_of(make_learner(classroom, name)) for name in ("Zoe", "Émile", "adam")]
    board = Board()
    assert board.changes(classroom)["order"] == [chat.owner_id for chat in reversed(chats)]
    say(chats[0], "Hi")
    changes = board.changes(classroom)
    assert (list(changes["rows"]), changes["panels"]) == ([chats[0].owner_id], {})


def test_the_chart_counts_days_in_the_classs_zone_and_turns_to_weeks(db, monkeypatch):
    learner = make_learner(make_class(time_zone="Asia/Tokyo"))
    chat = say(chat_of(learner), "one two", level=2.0)
    say(chat, "three", level=5.0, safety="hate")
    evening = datetime(2030, 3, 5, 16, tzinfo=UTC)
    monkeypatch.setattr("django.utils.timezone.now", lambda: evening)
    Message.objects.update(created_at=evening)
    (day,) = timeline_of(learner.membership).periods
    assert (day.start, day.turns, day.words) == (date(2030, 3, 6), 2, 3)
    assert (day.target, day.measured) == (1, 1.5)

    Message.objects.filter(turn=0).update(created_at=evening - timedelta(weeks=9))
    weeks = timeline_of(learner.membership)
    assert [week.start for week in weeks.periods] == [date(2029, 12, 31), date(2030, 3, 4)]
    first, last = chart_of(weeks)["series"]["measured"]["points"]
    assert 0 < first.x < last.x < 100
    assert last.y < first.y


@given(TEXTS)
@example('=HYPERLINK("x")')
@example('hi;"=1+1')
def test_no_text_starts_a_formula_in_csv_whatever_separator_opens_it(text):
    content = as_csv([["x", text, text]])
    for separator in ",;\t":
        for row in csv_rows(content, separator):
            assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in row)
    assert csv_rows(content)[0][1].replace("'", "") == text.replace("'", "")


def test_text_stays_text_in_xlsx():
    texts = ["=1+1", "+1", "@SUM(A1)", "#N/A", "007", "\x0b=2", "a\uffffb"]
    (row,) = openpyxl.load_workbook(io.BytesIO(as_xlsx([texts]))).active.iter_rows()
    assert [cell.value for cell in row] == [*texts[:5], "=2", "ab"]
    assert {cell.data_type for cell in row} == {"s"}


@pytest.mark.parametrize("table", TABLES)
def test_each_table_comes_in_both_formats(db, table):
    classroom = make_class(name='7B "é"\\', time_zone="Asia/Tokyo")
    activity = classroom.activities.create(title="Pets", topic="pets")
    say(chat_of(make_learner(classroom, "=José"), activity=activity), "Hi", safety="hate")
    teacher = signed_in(classroom.teacher)
    text, book = (teacher.get(url("export", classroom, table, kind)) for kind in ("csv", "xlsx"))
    rows, cells = (
        csv_rows(text.content),
        [*openpyxl.load_workbook(io.BytesIO(book.content)).active.values],
    )
    assert (rows[0], len(rows)) == (list(cells[0]), len(cells))
    name = rows[0].index("Name")
    assert (rows[1][name], cells[1][name]) == ("'=José", "=José")
    assert f"-{table}-{classroom.today}.csv" in text.headers["Content-Disposition"]


def test_markup_in_names_and_messages_is_escaped_on_the_teachers_pages(classroom):
    markup = "<b>x"
    learner, teacher = make_learner(classroom, markup), signed_in(classroom.teacher)
    activity = classroom.activities.create(title=markup, scene=markup, is_open=True)
    chat = say(chat_of(learner, activity=activity), markup, markup, safety="hate")
    chat.messages.update(reported=True)
    pages = [(name,) for name in ("class", "cards", "alerts", "activities")]
    pages += [(name, learner.pk) for name in ("learner", "reset", "remove")]
    for name, *parts in [*pages, ("activity", activity.pk), ("transcript", chat.pk)]:
        page = teacher.get(url(name, classroom, *parts)).text
        assert "&lt;b&gt;x" in page and markup not in page, name
