import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cefr_models.errors import LevelchatError
from decoding.studies.dialogues import read_dialogues
from decoding.studies.ratings import QUALITIES, SCALE, Rating, level_name, parse_level
from decoding.studies.sheets import code_of, read_sheet, sheet_rows
from tests.dialogues import as_file, made_up

DIALOGUE = made_up()[0]
CODE = code_of(DIALOGUE)
HEADER = "dialogue,message,level,grammatical,sensible,specific,inappropriate\n"
MARKS = st.just(["inappropriate"]) | st.sets(st.sampled_from(QUALITIES)).map(sorted)


def read(text, encoding="utf-8"):
    return read_sheet(text.encode(encoding), "sheet.csv", {CODE: DIALOGUE})


@given(
    st.builds(Rating, st.sampled_from(SCALE), st.dictionaries(st.sampled_from([1, 2]), MARKS)),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([str, str.upper, str.lower]),
    st.randoms(),
)
def test_a_sheet_reads_the_same_however_it_is_saved(rating, separator, encoding, case, chance):
    header, *rows = sheet_rows([(CODE, DIALOGUE, rating)])
    chance.shuffle(rows)
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["My ratings"], [], header, [], *rows])
    assert read(case(text.getvalue()), encoding) == {CODE: rating}


def test_each_bad_cell_is_named():
    rows = [f"{CODE},0,B1", f"{CODE},1,B2,y,maybe,,", f"{CODE},7,3,1,1,1", "NOSUCH,1,A1"]
    with pytest.raises(LevelchatError) as raised:
        read(HEADER + "\n".join(rows))
    cells = [line.partition(":")[0] for line in str(raised.value).splitlines()[1:]]
    assert cells == [
        "C3 (level)",
        "E3 (sensible)",
        "F3 (specific)",
        "C4 (level)",
        "B4 (message)",
        "A5 (dialogue)",
    ]


def test_inappropriate_needs_no_other_mark():
    assert read(f"{HEADER}{CODE},1,,,,,TRUE")[CODE] == Rating(None, {1: ["inappropriate"]})


@pytest.mark.parametrize("text", ["b1/b2", "B1 – B2", "B2-B1", "B1+", "b1 to b2"])
def test_a_level_may_lie_between_two(text):
    assert level_name(parse_level(text)) == "B1/B2"


@pytest.mark.parametrize("text", ["2", "A1/C1", "C2+", "B3", "B1-"])
def test_an_unclear_level_is_refused(text):
    with pytest.raises(LevelchatError, match="is not a level"):
        parse_level(text)


def test_dialogues_are_read_as_windows_saves_them_and_a_repeated_line_counts_once():
    text = as_file(made_up() * 2).decode().replace("\n", "\r\n\r\n")
    assert read_dialogues(text.encode("utf-16"), "f") == made_up()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"A1"', '"D1"', "'D1' is not a level"),
        ('"messages"', '"texts"', "messages: Field required"),
        ("Hello", "Hi", "another dialogue has the id"),
        ("}}", "", "not a dialogue on one line"),
    ],
)
def test_a_bad_line_is_named(old, new, cause):
    line = as_file([DIALOGUE]).decode()
    with pytest.raises(LevelchatError, match=f"f, line 2: {cause}"):
        read_dialogues((line + line.replace(old, new)).encode(), "f")


@given(st.text() | st.text(f'{CODE},;"\n012ynB').map(f"{HEADER}{CODE},".__add__))
def test_any_text_is_read_or_refused_with_a_reason(text):
    with suppress(LevelchatError):
        assert set(read(text)) <= {CODE}
    with pytest.raises(LevelchatError):
        read_dialogues(text.encode(), "f")
