import csv
import io
import json
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from openpyxl import load_workbook

from chatbot.studies.models import Assignment, Study
from decoding.studies.ratings import Rating
from tests.chatbot.school import fresh, make_class, signed_in
from tests.chatbot.studies.making import entered, link_of, make_study
from tests.dialogues import as_file, made_up

GOOD = ["grammatical", "sensible", "specific"]


@pytest.fixture
def study(classroom):
    return make_study(classroom.teacher)


@pytest.fixture
def owner(study):
    return signed_in(study.owner)


@pytest.fixture
def ada(study):
    return study.raters.get(name="Ada")


def url(name, *arguments):
    return reverse(f"studies:{name}", args=arguments)


def upload(client, address, content):
    return client.post(address, {"sheet": SimpleUploadedFile("sheet", content)}, follow=True)


def filled(content, level="b1-b2"):
    workbook = load_workbook(io.BytesIO(content))
    for row in workbook.active.iter_rows(min_row=2):
        answers = [level] if row[1].value == 0 else [None, True, 0, "Y"]
        for cell, answer in zip(row[4:], answers, strict=False):
            cell.value = answer
    workbook.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({}, None),
        ({"each": 4}, "more than the raters"),
        ({"raters": "Ada\nAda\nBen"}, "same name"),
        ({"dialogues": SimpleUploadedFile("a.jsonl", b"\n{}")}, "a.jsonl, line 2: id"),
    ],
)
def test_a_study_is_made_whole_or_not_at_all(classroom, change, cause):
    fields = {"name": "Pilot", "raters": "Ada\n\nBen\nCy", "each": 3, "source": "human"}
    fields["dialogues"] = SimpleUploadedFile("a.jsonl", as_file(made_up()))
    response = signed_in(classroom.teacher).post(url("new"), fields | change, follow=True)
    assert (cause or "0 of 12 rated") in response.text
    assert (Study.objects.count(), Assignment.objects.count()) == ((0, 0) if cause else (1, 36))


def test_nothing_that_a_rater_gets_tells_dialogues_apart_but_their_text(study, ada):
    client, pages = entered(ada), set()
    for one in ada.assignments.all():
        page = client.get(one.get_absolute_url()).text
        assert "hidden-" not in page and ada.key not in page and str(study.pk) not in page
        pages.add(
            re.sub(r'I have \d+|Dialogue \d+|name="csrfmiddlewaretoken" value="\w+', "", page)
        )
    assert len(pages) == 1

    response = client.get(url("own_sheet", ada.pk, "xlsx"))
    assert "hidden" not in response["Content-Disposition"]
    with zipfile.ZipFile(io.BytesIO(response.content)) as workbook:
        assert not any(
            re.search(rb"hidden-|_hidden", workbook.read(n)) for n in workbook.namelist()
        )
    assert load_workbook(io.BytesIO(response.content)).active["D4"].data_type == "s"
    sheet = client.get(url("own_sheet", ada.pk, "csv")).text
    assert not re.search("hidden|A1|B1|C2", sheet)


def test_raters_share_neither_an_order_nor_codes(classroom):
    study = make_study(classroom.teacher, count=5, each=3)
    orders = [tuple(r.assignments.values_list("item", flat=True)) for r in study.raters.all()]
    assert len({*orders, tuple(sorted(orders[0]))}) == 4
    assert Assignment.objects.values("code").distinct().count() == 90


def test_a_link_opens_one_raters_work_until_it_is_replaced(study, owner, ada):
    ben, client, old_link = study.raters.get(name="Ben"), entered(ada), link_of(ada)
    assert client.get(url("rating", ada.pk)).status_code == 200
    assert client.get(url("rate", ben.pk, 1)).status_code == 404
    assert client.get(url("enter", ben.pk, ada.key)).status_code == 404
    owner.post(url("new_link", study.pk, ada.pk))
    assert client.get(url("rating", ada.pk)).status_code == 404
    assert Client().get(old_link).status_code == 404
    assert entered(fresh(ada)).get(url("rating", ada.pk)).status_code == 200


def test_another_teacher_cannot_reach_a_rater_through_a_study_of_their_own(ada):
    other = make_study(make_class().teacher)
    client = signed_in(other.owner)
    assert client.get(url("sheet", other.pk, ada.pk, "csv")).status_code == 404
    assert client.post(url("new_link", other.pk, ada.pk)).status_code == 404


def test_work_is_kept_as_it_goes_and_counts_as_done_only_when_whole(study, owner, ada):
    client, first = entered(ada), url("rate", ada.pk, 1)
    assert client.post(first, {"m1": GOOD}).status_code == 204
    assert entered(ada).get(first).text.count(" checked") == 3
    assert "Please mark every" in client.post(first, {"m1": GOOD, "level": "A1", "next": ""}).text
    assert client.post(first, {"level": "Z9"}).status_code == 400
    done = client.post(first, {"m1": GOOD, "m2": "none", "level": "A1", "next": ""})
    assert done.url == url("rate", ada.pk, 2)
    assert ada.assignments.first().rating == Rating(0, {1: GOOD, 2: []})
    assert "1 of 8 rated" in owner.get(study.get_absolute_url()).text


def test_a_sheet_imports_once_and_erases_nothing(study, owner, ada):
    blank, address = (
        owner.get(url("sheet", study.pk, ada.pk, "xlsx")).content,
        url("upload", study.pk),
    )
    assert "Changed: 8." in upload(owner, address, filled(blank)).text
    stored = list(Assignment.objects.order_by("pk").values())
    assert ada.assignments.first().rating.marks[2] == ["grammatical", "specific"]
    assert ada.assignments.filter(finished=True, level=2.5).count() == 8
    for again in (filled(blank), blank, owner.get(url("sheet", study.pk, ada.pk, "csv")).content):
        assert "Changed: 0." in upload(owner, address, again).text
    assert "E2 (level)" in upload(owner, address, filled(blank, "hard")).text
    ben = study.raters.get(name="Ben")
    assert (
        "A2 (dialogue)" in upload(entered(ben), url("own_upload", ben.pk), filled(blank, "C2")).text
    )
    assert list(Assignment.objects.order_by("pk").values()) == stored


def test_a_new_rater_takes_over_only_what_was_not_begun(study, owner, ada):
    ada.assignments.first().keep(Rating(level=0))
    owner.post(url("add_rater", study.pk), {"name": "Di", "source": "human", "relieved": ada.pk})
    owner.post(url("add_rater", study.pk), {"name": "Judge", "source": "model-labelled"})
    loads = {rater.name: rater.assignments.count() for rater in study.raters.all()}
    assert loads == {"Ada": 1, "Ben": 8, "Cy": 8, "Di": 7, "Judge": 12}


def test_the_page_the_export_and_the_command_give_the_same_figures(study, owner, monkeypatch):
    for one in Assignment.objects.all():
        one.keep(Rating(abs(one.item.dialogue.target - 1.5), {1: GOOD, 2: ["sensible"]}))
    page = owner.get(url("report", study.pk)).text
    assert "Human ratings" in page and "Automatic scores" in page and "Model-lab" not in page
    assert 'data-label="MAE">1.500<' in page and 'data-label="Grammatical %">50.0<' in page
    monkeypatch.setattr("chatbot.management.commands.report.call_command", lambda *a, **k: None)
    call_command(
        "report", "--study", str(study.pk), "--format", "csv", stdout=(out := io.StringIO())
    )
    exported = owner.get(url("export", study.pk, "csv")).content.decode("utf-8-sig")
    assert exported.splitlines() == out.getvalue().splitlines()
    raw = list(csv.DictReader(io.StringIO(owner.get(url("ratings", study.pk, "csv")).text)))
    assert len(raw) == 24 * 3


def test_sheets_and_the_report_work_on_files_alone(tmp_path):
    (chats := tmp_path / "chats.jsonl").write_bytes(as_file(made_up()))
    sheet, out = tmp_path / "ada.xlsx", io.StringIO()
    call_command("sheet", chats, "--out", sheet, stdout=io.StringIO())
    sheet.write_bytes(filled(sheet.read_bytes()))
    with pytest.raises(Exception, match="File exists"):
        call_command("sheet", chats, "--out", sheet)
    call_command("report", chats, "--model-labelled", sheet, sheet, "--plots", tmp_path, stdout=out)
    found = [json.loads(line) for line in out.getvalue().splitlines()]
    assert {(r["source"], r["table"]) for r in found if r["source"] != "automatic"} == {
        ("model-labelled", "strategies"),
        ("model-labelled", "differences"),
    }
    assert next(r["value"] for r in found if r["measure"] == "mae") == 1.833
    assert (tmp_path / "model-labelled.pdf").exists()
