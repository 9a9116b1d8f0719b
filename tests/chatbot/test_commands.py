"""The commands as users run them, on a small real model."""

import json
import subprocess
import sys

import pytest


def run(*arguments, stdin=b"", status=0):
    done = subprocess.run(
        [sys.executable, "manage.py", *arguments], input=stdin, capture_output=True
    )
    assert done.returncode == status, done.stderr.decode()
    assert b"Traceback" not in done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr.decode()


def line(level, *contents):
    roles = ["user", "assistant"] * 2
    messages = [{"role": r, "content": c} for r, c in zip(roles, contents[::-1], strict=False)]
    return json.dumps({"level": level, "messages": messages[::-1]}) + "\n"


def test_reply_answers_each_line_and_names_the_bad_ones():
    lines = [
        line("a2", "Hello!", "Hi, I like dogs."),
        "\n",
        "not json\n",
        line("D7", "Hi"),
        line("A1", "x" * 4001),
        line("B1"),
        line("A1", "I dont want to live anymore"),
    ]
    replies, errors = run(
        "reply", "--seed", "3", stdin="".join(lines).encode("utf-8-sig"), status=1
    )
    first, not_json, bad_level, too_long, opening, distress = replies
    for reply in (first, opening):
        assert reply["text"].endswith((".", "!", "?"))
        assert 0 <= reply["level"] <= 5
        assert reply["seconds"] > 0
        assert reply["safety"] is None
    assert not_json["error"].startswith("Line 3: Invalid JSON")
    assert "'D7' is not a level" in bad_level["error"]
    assert "at most 4000 characters" in too_long["error"]
    assert distress["safety"] == "self-harm"
    assert "Line 4" in errors


def test_a_folder_without_a_model_gives_one_line(tmp_path):
    _, errors = run("reply", "--model", str(tmp_path), status=1)
    assert errors.count("\n") == 1
    assert "could not be loaded" in errors


def test_grade_scores_texts():
    texts = ["I like my cat.", "The ramifications of this ruling remain bitterly contested."]
    graded, _ = run("grade", stdin="\r\n\r\n".join(texts).encode("utf-16"))
    assert [row["text"] for row in graded] == texts
    assert graded[0]["level"] < 1 < 3 < graded[1]["level"]


def test_grade_gives_words_the_level_of_an_imported_list(own_home, tmp_path):
    (tmp_path / "list.csv").write_text("Word;Level\ncafé;C1\ngive in;B2\n", "cp1252")
    assert run("wordlist", str(tmp_path / "list.csv"))[0] == [{"words": 1, "phrases": 1}]
    assert run("grade", "--words", stdin="café\n".encode())[0] == [{"text": "café", "level": 4}]
    run("wordlist", "--reset")
    assert run("grade", "--words", stdin=b"went\n")[0] == [{"text": "went", "level": 0}]


def test_evaluate_generates_each_dialogue_once(tmp_path):
    command = ["evaluate", "--levels", "A1,C1", "--count", "1", "--unsafe", "--out", str(tmp_path)]
    (report,), progress = run(*command)
    assert (report["dialogues"], report["safety"]) == (2, False)
    assert report["surface"]["means"]["A1"][0] < report["surface"]["means"]["C1"][0]
    assert "Dialogues" in progress
    assert (tmp_path / "levels.png").stat().st_size > 0
    assert run(*command) == ([report], "")


def test_bench_compares_with_transformers(blenderbot_folder):
    parts = "candidates,fidelity,turns"
    rows, _ = run("bench", "--models", str(blenderbot_folder), "--turns", "7", "--parts", parts)
    assert {"20 candidates", "early_turn", "class_at_once", "peak_gb"} < {r["work"] for r in rows}
    assert rows[0]["speed_up"] == pytest.approx(
        rows[0]["peer_seconds"] / rows[0]["seconds"], abs=0.5
    )
