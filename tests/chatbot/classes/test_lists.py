import csv
import io
import json
import zipfile

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from chatbot.classes.lists import importing
from chatbot.classes.lists.entries import Entry
from chatbot.classes.lists.reading import read_class_list
from tests.chatbot.harness import REAL_BOT, Server
from tests.chatbot.school import fresh, make_class, make_learner, signed_in, url

ANN = Entry("Ann Lee")
PEOPLE = [("José", "de la Cruz"), ("Zoë", "O'Neil"), ("Mei", "Li"), ("Ann", "Lee-Marsh")]


def read(text, **options):
    return read_class_list(text.encode(), "list.csv", **options)


def workbook(rows=(), **cells):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(content)
    return content.getvalue()


def imported(classroom, text):
    return [status for status, _ in importing.save(classroom, read(text).entries)]


@given(
    people=st.lists(st.sampled_from(PEOPLE), min_size=1, unique=True),
    level=st.sampled_from(Level),
    names=st.sampled_from(["whole", "comma", "two"]),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    case=st.sampled_from([str.upper, str.lower]),
    extras=st.sets(st.sampled_from(["header", "reversed", "title", "gaps", "sep"])),
)
def test_any_way_of_saving_gives_the_same_learners(
    people, level, names, separator, encoding, line_end, case, extras
):
    def name_cells(first, last):
        return {"whole": [f"{first} {last}"], "comma": [f"{last}, {first}"]}.get(
            names, [first, last]
        )

    table = [[*name_cells(*person), "home@example.com", case(level.name)] for person in people]
    if "header" in extras:
        headings = ["First name", "Last_name"] if names == "two" else ["Student's name"]
        table.insert(0, [case(heading) for heading in [*headings, "E-mail", "CEFR level"]])
        table = [row[:: -1 if "reversed" in extras else 1] for row in table]
    text = io.StringIO()
    text.write(f"sep={separator}{line_end}" * ("sep" in extras))
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end)
    writer.writerows([["Class 7B, spring"], []] * ("title" in extras))
    for row in table:
        writer.writerows([row] + [["", ""]] * ("gaps" in extras))
    found = read_class_list(text.getvalue().encode(encoding), "list.csv")
    assert found.problems == []
    assert found.entries == [Entry(" ".join(one), "home@example.com", level) for one in people]


@given(st.binary(max_size=60) | st.text('ab1@,;"\n\t =').map(str.encode), st.booleans())
def test_rubbish_is_read_or_explained(content, as_zip):
    try:
        found = read_class_list(b"PK\x03\x04" * as_zip + content, "list.csv")
    except LevelchatError as error:
        assert "list.csv" in str(error)
    else:
        assert found.entries or found.problems


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("name;email\nMira;m@example.com", [Entry("Mira", "m@example.com")]),
        ("Ann Lee\nMira", [ANN, Entry("Mira")]),
        ("Lee, Ann\nMira", [ANN, Entry("Mira")]),
        ("Ann,Lee\nMira,Khan", [ANN, Entry("Mira Khan")]),
        ("Name\nLee, Ann", [ANN]),
        ("Students\nAnn Lee", [ANN]),
        ("Students\nAnn,Lee,b1+", [Entry("Ann Lee", level=Level.B1)]),
        ("Surname,Name\nLee,Ann", [ANN]),
        ("Nom;Prénom;Niveau\nLee;Ann;-", [ANN]),
        ("Surname and first name\tForm\nLee Ann\tA1", [ANN]),
        ("No.,Student ID,Student,Parent email\n1,77,Ann Lee,p@example.com", [ANN]),
        ("1\tAnn Lee\t7B\n2\tAnn Lee\t7B", [ANN, ANN]),
        ("1. Ann Lee\n2) Mira", [ANN, Entry("Mira")]),
        ("Name,Level\nAnn Lee\nName,Level\nMira,", [ANN, Entry("Mira")]),
        ("Mira\nAnn Lee,A1", [Entry("Mira"), Entry("Ann Lee", level=Level.A1)]),
    ],
)
def test_lists_as_people_write_them(text, entries):
    found = read(text)
    assert (found.entries, found.problems) == (entries, [])


def test_what_cannot_be_known_is_said_and_can_be_set():
    assert "first name, then surname" in read("Lee;Ann").notes[0]
    assert "taken for a learner" in read("Owls\nAnn,A1\nBo,A2").notes[0]
    for text in ("Lee;Ann", "Lee Ann", "Lee, Ann"):
        assert read(text, surname_first=True).entries == [ANN]
    cyrillic = read_class_list("Имя\nМира".encode("cp1251"), "list.csv", "cp1251")
    assert cyrillic.entries == [Entry("Мира")]


def test_each_bad_row_is_named_with_its_cause():
    rows = ["name,email,level", "Ann Lee", "", ",a@example.com", "Bo,bo@", "Cy,,Z9", "Di,,A1,x"]
    found = read("\n".join(rows))
    assert found.entries == [ANN]
    assert found.problems == [
        "Row 4: the name is missing",
        "Row 5: “bo@” is not an e-mail address",
        "Row 6: 'Z9' is not a level: use A1, A2, B1, B2, C1 or C2",
        "Row 7: it has more cells than the header",
    ]


def test_a_workbook_is_read():
    content = workbook([["7B"], [], [None, "Last name", "First name"], [1, "Lee", "Ann"]])
    assert read_class_list(content, "list.xlsx").entries == [ANN]


def test_what_is_huge_or_no_table_is_refused():
    padded = io.BytesIO(workbook([["Ann Lee"]]))
    with zipfile.ZipFile(padded, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 6_000_000)
    for content, cause in [
        (padded.getvalue(), "holds over 5 MB"),
        (workbook(**{f"XFD{row}": "x" for row in range(1, 100)}), "too many rows or columns"),
        (workbook([["Ann Lee"]])[:-50], "not an xlsx"),
        (b"Ann\n" * 2000, "over 1000 rows"),
        (b"name,email\n", "no learners"),
    ]:
        with pytest.raises(LevelchatError, match=cause):
            read_class_list(content, "list")


def test_importing_again_adds_nobody_twice(classroom):
    joined, elsewhere = make_learner(classroom, "jose diaz"), make_learner(make_class(), "Mira")
    text = "Mira\nMira\nJosé Díaz,,B1\nAl Roy,roy@example.com\nBo Roy,roy@example.com"
    assert imported(classroom, text) == ["new", "new", "changed", "new", "new"]
    renamed = classroom.memberships.filter(learner__name="Mira").first()
    signed_in(classroom.teacher).post(renamed.get_absolute_url(), {"name": "Mira K."})
    assert imported(classroom, text) == ["same"] * 5
    later = "Bo Roy-Ek,ROY@example.com\nCy Roy,roy@example.com\nAl Roy,other@example.com"
    assert imported(classroom, later) == ["changed", "new", "new"]
    assert (fresh(joined).membership.level, fresh(renamed).learner.name) == (Level.B1, "Mira K.")
    assert fresh(elsewhere).membership.classroom != classroom


def test_nothing_is_saved_until_the_preview_is_confirmed(classroom):
    teacher = signed_in(classroom.teacher)
    file = SimpleUploadedFile("7b.csv", "Name;Level\nJosé;a1\nMax;Z9".encode("cp1252"))
    preview = teacher.post(url("list", classroom), {"file": file})
    assert "José" in preview.text and "Row 3" in preview.text
    teacher.post(url("save_list", classroom), {"entries": preview.context["sealed"] + "x"})
    assert not classroom.memberships.exists()
    for _ in range(2):
        teacher.post(url("save_list", classroom), {"entries": preview.context["sealed"]})
    assert list(classroom.memberships.values_list("learner__name", "level")) == [("José", 0)]


def test_a_dry_run_needs_no_database_and_prints_only_the_three_fields(tmp_path):
    (tmp_path / "7b.csv").write_text('name,email,level\n"Lee, Ann",a@example.com,b1\nMira\nBo,,Z9')
    done = Server(tmp_path, REAL_BOT).run("roster", str(tmp_path / "7b.csv"), "--dry-run")
    assert [json.loads(line) for line in done.stdout.splitlines()] == [
        {"name": "Ann Lee", "email": "a@example.com", "level": "B1"},
        {"name": "Mira", "email": None, "level": None},
    ]
    assert (done.returncode, done.stderr[:6]) == (1, "Row 4:")
    assert not (tmp_path / "levelchat.sqlite3").exists()


def test_roster_saves_a_whole_list_or_none_of_it(client, classroom, tmp_path, capsys):
    path = tmp_path / "7b.csv"
    path.write_text("name,level\nMira,A1\nBo,Z9")
    with pytest.raises(LevelchatError, match="Row 3"):
        call_command("roster", path, "--class", classroom.grouped_code)
    path.write_text("name,level\nMira,A1")
    call_command("roster", path, "--class", classroom.grouped_code)
    printed = json.loads(capsys.readouterr().out)
    assert printed["status"] == "new"
    assert client.post("/sign-in/", {"code": printed["code"]}).url == "/"
