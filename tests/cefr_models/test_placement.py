import pytest

from cefr_models.ladder import QUESTIONS, next_question
from cefr_models.levels import Level
from cefr_models.placement import Estimate, estimate_level, suggest_step

MESSAGE = "Last week I went to the beach with my family, and we swam all day."


def scoring(level):
    return lambda texts: [level] * len(texts)


def test_the_range_narrows_as_the_learner_writes():
    few, many = (estimate_level([MESSAGE] * count, scoring(2)) for count in (1, 20))
    assert few.level == pytest.approx(many.level)
    assert few.low < many.low < many.level < many.high < few.high
    assert (few.settled, many.settled) == (False, True)


def test_short_answers_and_other_languages_tell_nothing():
    found = estimate_level(["yes", "I do.", "", "我 喜欢 猫 和 狗", "🙂"], scoring(5))
    assert (found.low, found.high, found.words) == (Level.A1, Level.C2, 0)


def test_misspellings_and_much_help_lower_the_estimate():
    plain = estimate_level([MESSAGE] * 10, scoring(2))
    assert estimate_level([MESSAGE] * 10, scoring(2), help_requests=2) == plain
    assert estimate_level([MESSAGE] * 10, scoring(2), help_requests=10).level < plain.level
    assert estimate_level([MESSAGE.replace("family", "famly")], scoring(2)).level < plain.level


@pytest.mark.parametrize(
    ("level", "struggle", "current", "suggested"),
    [
        (4.5, 0, Level.A2, Level.B1),
        (4.5, 0.2, Level.A2, None),
        (5, 0, Level.C2, None),
        (1.4, 0, Level.B1, None),
        (1.4, 1, Level.B1, Level.A2),
        (0.5, 0, Level.C1, Level.B2),
        (0, 1, Level.A1, None),
    ],
)
def test_a_suggestion_is_one_step(level, struggle, current, suggested):
    step = suggest_step(Estimate(level, level - 0.5, level + 0.5, 200, struggle), current)
    assert (step and step.level) == suggested


def test_no_step_is_suggested_too_early_or_against_a_teacher():
    assert suggest_step(Estimate(4, 3.5, 4.5, 20), Level.A1) is None
    assert suggest_step(Estimate(4, 3.5, 4.5, 200), Level.A1, set_by_teacher=True) is None


@pytest.mark.parametrize(("level", "asked"), [(0, 3), (2, 4), (4, 6)])
def test_the_ladder_stops_where_the_learner_does(level, asked):
    questions = [next_question(n, Estimate(level, 0, 5, 30)) for n in range(7)]
    assert questions == [*QUESTIONS[:asked], *[None] * (7 - asked)]
