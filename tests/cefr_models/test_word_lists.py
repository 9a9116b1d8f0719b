import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cefr_models import corpora
from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from cefr_models.vocabulary import Vocabulary
from cefr_models.word_lists import Entry, import_word_list, missing_word_list, read_word_list

EVP = """#;Base Word;Guideword;Level;Part of Speech;Topic
1;bank;MONEY;A1;noun;money
2;bank;RIVER;B2;noun;
3;put up with sb/sth;;B2;phrasal verb;
4;be/get used to sb/sth;;B1;phrase;
5;café;;a2;noun;
"""


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "list.csv"
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_evp_export_becomes_the_list(own_home, tmp_path, encoding):
    import_word_list(saved(tmp_path, EVP, encoding))
    vocabulary = Vocabulary.load()
    assert [vocabulary.level(w) for w in ("banks", "café", "put up with")] == [0, 1, 3]
    assert vocabulary.level("get used to") == 2
    assert "be" not in vocabulary.listed


@given(
    rows=st.dictionaries(
        st.from_regex(r"[a-zé]{3,9}x", fullmatch=True), st.sampled_from(Level), min_size=1
    ),
    separator=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    title=st.booleans(),
    header=st.booleans(),
    level_first=st.booleans(),
    case=st.sampled_from([str.upper, str.lower]),
)
def test_any_way_of_saving_gives_the_same_list(
    tmp_path_factory, rows, separator, line_end, title, header, level_first, case
):
    table = [["Word", "Level"]] * header + [[word, level.name] for word, level in rows.items()]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end)
    writer.writerows([["My words, this term"], []] * title)
    for row in table:
        writer.writerows([[case(cell) for cell in row[:: -1 if level_first else 1]], ["", ""]])
    path = saved(tmp_path_factory.getbasetemp(), text.getvalue())
    assert read_word_list(path) == sorted(Entry(*row) for row in rows.items())


def test_a_workbook_is_read(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Words"], ["Word", "CEFR"], ["tea", "A1"]):
        workbook.active.append(row)
    workbook.save(tmp_path / "list.xlsx")
    assert read_word_list(tmp_path / "list.xlsx") == [Entry("tea", Level.A1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word,level\ntea,A1\n\njam,D4\n", "row 4: 'D4' is not a level"),
        ("word,level\n,A1\n", "row 2: the word is missing"),
        ("tea,D4\njam,A1\n", "row 1: 'D4' is not a level"),
        ("Guideword,Level,Part of Speech\n,A2,noun\n", "needs a column headed"),
        ("word,level\n", "no rows"),
        ("tea\njam\n", "needs a column headed 'level'"),
        ("", "needs a column"),
    ],
)
def test_a_bad_table_is_named_and_the_old_list_stays(own_home, tmp_path, text, cause):
    import_word_list(saved(tmp_path, "tea,C1"))
    with pytest.raises(LevelchatError, match=cause):
        import_word_list(saved(tmp_path, text))
    assert Vocabulary.load().level("tea") == Level.C1


def test_without_a_list_the_predictions_serve(own_home, tmp_path, monkeypatch):
    monkeypatch.setenv("LEVELCHAT_DATA", str(tmp_path))
    assert corpora.CEFRJ_WORDS.name in missing_word_list()
    vocabulary = Vocabulary.load()
    assert vocabulary.level("dogs") < 0.5 < 3 < vocabulary.level("ubiquitous")


def test_the_published_corpora_have_their_checksums(real_corpora):
    import pooch

    found = [value for value in vars(corpora).values() if isinstance(value, corpora.Corpus)]
    assert [pooch.file_hash(corpus.path()) for corpus in found] == [c.sha256 for c in found]
