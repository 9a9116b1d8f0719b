import os
import re
import subprocess
import sys
from pathlib import Path

from cefr_models.levels import Level
from decoding.turns import Turn

ROOT = Path(__file__).parents[2]


def examples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


def test_the_library_examples_run_without_django():
    found = examples("library.md")
    assert all(len(list(filter(None, code.splitlines()))) <= 5 for code in found[:2])
    program = "\n".join(["import sys; sys.modules['django'] = None", *found])
    ran = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert len(ran.stdout.splitlines()) >= 3


def test_the_example_strategy_drops_long_replies(bot):
    (code,), module = [c for c in examples("strategies.md") if "def build" in c], {}
    exec(code, module)
    strategy = module["build"](bot.kit)
    faults = [strategy.filters[-1](Turn(Level.A1), "word " * count) for count in (12, 13)]
    assert (faults, strategy.sampling.candidates) == ([None, "over 12 words"], 20)
