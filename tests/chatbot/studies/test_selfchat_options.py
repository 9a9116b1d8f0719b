from collections import Counter

import pytest

from cefr_models.errors import LevelchatError
from chatbot.management.commands.selfchat import Command, design_from


def design(*arguments):
    parser = Command().create_parser("levelchat", "selfchat")
    return design_from(vars(parser.parse_args(["--out", "file", *arguments])))


def test_the_preset_is_the_papers_design():
    cells = Counter((case.strategy, case.level) for case in design("--preset", "paper").cases())
    assert cells.pop(("none", None)) == 100
    assert (len(cells), set(cells.values())) == (30, {50})
    assert len(design("--preset", "paper", "--count", "1").cases()) == 32


def test_levels_and_openers_are_read_as_typed(tmp_path):
    (openers := tmp_path / "openers.txt").write_text("Hi, José!\r\n\r\n Hey. ", "cp1252")
    found = design("--levels", "a2, B2,A2", "--count", "2", "--openers", str(openers))
    assert [case.opener for case in found.cases()] == ["Hi, José!"] * 2 + ["Hey."] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--count", "0"], "--count must be from 1"),
        (["--messages", "1"], "--messages must be from 2"),
        (["--levels", ""], "no levels"),
        (["--strategies", "best"], "'best' is not a strategy"),
    ],
)
def test_a_bad_option_is_named(arguments, cause):
    with pytest.raises(LevelchatError, match=cause):
        design(*arguments)
