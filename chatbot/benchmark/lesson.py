"""Whole default turns over the websocket, with all checks, in a server of their own."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from cefr_models import paths
from chatbot.benchmark.client import Learner, Server, Tab
from decoding.benchmark.peers import seconds
from decoding.evaluation.dialogues import LEARNERS

LEVEL = "B1"
CLASS_SIZE = 8
# Replies differ in length, so "turn 2" and "turn 40" are each the median of this many.
TURNS_COMPARED = 7
_LINES = [line for script in LEARNERS["report"]["scripts"] for line in script]


@dataclass(frozen=True)
class Lesson:
    figures: dict[str, float]
    # The long conversation, from the bot's opening on.
    texts: list[str]


def time_lesson(model: str, turns: int) -> Lesson:
    with TemporaryDirectory() as folder:
        # A database of its own, but the weights that are already converted.
        home = Path(folder)
        (home / "cache").symlink_to(paths.cache(""), target_is_directory=True)
        with Server(home, LEVELCHAT_MODEL=model) as server:
            started = time.perf_counter()
            tab = Learner(server.start()).open_chat(level=LEVEL)
            figures = {"start_to_first_reply": time.perf_counter() - started}
            times = [seconds(partial(tab.say, line)) for line in _LINES[:TURNS_COMPARED]]
            figures["peak_gb"] = _peak_bytes(server.process.pid) / 1e9
            times += [seconds(partial(tab.say, line)) for line in _LINES[TURNS_COMPARED:turns]]
            figures["early_turn"] = median(times[:TURNS_COMPARED])
            figures["late_turn"] = median(times[-TURNS_COMPARED:])
            figures["slowest_turn"] = max(times)
            figures |= _time_class(server)
    return Lesson({name: round(value, 2) for name, value in figures.items()}, tab.texts)


def _time_class(server: Server) -> dict[str, float]:
    """The same first messages in fresh chats: one after another, and then all at once."""
    lines = _LINES[:: len(_LINES) // CLASS_SIZE][:CLASS_SIZE]

    def wait_of(tab: Tab, line: str) -> float:
        return seconds(lambda: tab.say(line))

    with ThreadPoolExecutor(CLASS_SIZE) as pool:
        learners = [Learner(server) for _ in range(2 * CLASS_SIZE)]
        tabs = list(pool.map(lambda learner: learner.open_chat(level=LEVEL), learners))
        in_a_row = sum(map(wait_of, tabs[:CLASS_SIZE], lines))
        waits = list(pool.map(wait_of, tabs[CLASS_SIZE:], lines))
    return {"class_in_a_row": in_a_row, "class_at_once": max(waits), "class_first": min(waits)}


def _peak_bytes(process: int) -> int:
    """Linux keeps the high-water mark. Elsewhere, this is the size now."""
    if psutil.LINUX:
        status = Path(f"/proc/{process}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024
    return psutil.Process(process).memory_info().rss
