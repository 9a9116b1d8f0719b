"""Run as a script, this is `levelchat` with a scripted bot in place of decoding.bot.

Files in LEVELCHAT_HOME steer it. It echoes the learner, except that "hold NAME" waits, and
"fail NAME" raises, until the file `allow-NAME` exists. `hold-load` and `fail-load` do the same
for loading. It refuses the `prompt` strategy. Each call is appended to `calls.jsonl`.
"""

import json
import signal
import sys
import time
from dataclasses import asdict
from types import SimpleNamespace

from cefr_models import word_lists
from cefr_models.errors import LevelchatError
from cefr_models.paths import home
from chatbot.cli import main
from decoding.turns import Reply


def record(**call):
    with (home() / "calls.jsonl").open("a") as calls:
        calls.write(json.dumps(call) + "\n")


class Bot:
    @classmethod
    def load(cls):
        while (home() / "hold-load").exists():
            time.sleep(0.02)
        if (home() / "fail-load").exists():
            raise LevelchatError("no model is named nobody/nothing")
        return cls()

    def strategy(self, name):
        if name == "prompt":
            raise LevelchatError("The prompt strategy needs a model that follows instructions")

    def reply(self, turn):
        record(call="reply", **asdict(turn))
        if not turn.messages:
            return Reply(f"Hello! Let's talk about {turn.topic or 'you'}.", 0.25, 0.5)
        said = turn.messages[-1].content
        order, _, name = said.partition(" ")
        while order in {"hold", "fail"} and not (home() / f"allow-{name}").exists():
            if order == "fail":
                raise RuntimeError(f"cannot answer {said}")
            time.sleep(0.02)
        safety = "violence" if order == "unsafe" else None
        return Reply(f"You said: {said}", 1.5, 2.5, safety, [name] * (order == "teach"))

    def forget(self, conversation):
        record(call="forget", conversation=conversation)


def missing_word_list():
    return "The word list is out of reach." if (home() / "no-word-list").exists() else None


if __name__ == "__main__":
    # A test run that was started in the background hands down an ignored Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.modules["decoding.bot"] = SimpleNamespace(Bot=Bot)
    word_lists.missing_word_list = missing_word_list
    main()
