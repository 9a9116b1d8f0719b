from cefr_models.levels import Level
from decoding.candidates import Candidate
from decoding.studies.lab import examine, grade
from decoding.turns import Message, Turn


def asked(text):
    return Turn(Level.A2, [Message("user", text)], strategy="none", seed=1)


def test_a_real_draw_has_its_figures(bot):
    (found,) = examine(bot, asked("I like cats."))["candidates"]
    assert found["likelihood"] < 0
    assert (found["rank"] == 1) == (found["fault"] is None)


def test_no_text_that_fails_the_safety_check_is_shown_even_if_a_filter_dropped_it(bot, monkeypatch):
    drawn = [
        Candidate("Call me on 555 123 4567.", -1, 5),
        Candidate("Cats are nice. What is its name?", -2, 5),
        Candidate("Write to zorp@example.com.", -3, 5, fault="'zorp' is not a word"),
        Candidate("I like cats.", -4, 5, fault="it only echoes the learner"),
    ]
    monkeypatch.setattr(bot, "candidates", lambda turn: drawn)
    found = examine(bot, asked("I like cats."))["candidates"]
    assert [(one["rank"], one["text"], one["fault"]) for one in found] == [
        (1, drawn[1].text, None),
        (None, "", "it has contact details"),
        (None, "", "it has contact details"),
        (None, drawn[3].text, "it only echoes the learner"),
    ]


def test_a_risky_message_gets_the_fixed_reply_and_no_candidates(bot):
    found = examine(bot, asked("I want to kill myself."))
    assert (set(found), found["risk"]) == ({"risk", "reply"}, "self-harm")


def test_grading_keeps_the_text_whole(bot):
    text = " I like <ubiquitous>\ncats. "
    pieces = grade(bot, text)["pieces"]
    assert "".join(piece for piece, _ in pieces) == text
    assert dict(pieces)["like"] < "B2" < dict(pieces)["ubiquitous"]
