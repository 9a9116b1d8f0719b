"""The `correct` command, on a small real model."""

import io
import json
import subprocess
import sys

import pytest

from cefr_models.files import streamed_lines


def test_correct_answers_a_line_at_once_and_the_rest_in_order():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "manage.py", "correct"], text=True, **pipes) as process:
        process.stdin.write("I goed to scool\n")
        process.stdin.flush()
        first = json.loads(process.stdout.readline())
        rest, errors = process.communicate(f"My freind does n't swim .\n\n{'x' * 4001}\nYes.")
    assert [(edit["start"], edit["end"]) for edit in first["edits"]] == [(2, 6), (10, 15)]
    tokenised, too_long, short = map(json.loads, rest.splitlines())
    assert tokenised["corrected"] == "My friend does n't swim ."
    assert too_long["error"].startswith("Line 4: The text has 4001 characters")
    assert short == {"text": "Yes.", "corrected": "Yes.", "edits": []}
    assert process.returncode == 1
    assert "Traceback" not in errors


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_lines_are_read_however_they_were_saved(encoding, ending):
    lines = ["I’m José.", "", "£5", "Zoë is at the café."]
    saved = io.BytesIO(ending.join(lines).encode(encoding))
    assert list(streamed_lines(saved, "The input")) == lines
