"""Run as a script, this is `levelchat` with a scripted bot in place of decoding.bot.

Files in LEVELCHAT_HOME steer it. It echoes the learner, except that "hold NAME" waits, and
"fail NAME" raises, until the file `allow-NAME` exists. `hold-load` and `fail-load` do the same
for loading, and `reply-seconds` slows every reply. It refuses the `prompt` strategy. Each call is
appended to `calls.jsonl`. Its tutor is in fake_tutor.py.
"""

import json
import signal
import sys
import time
from dataclasses import asdict
from types import SimpleNamespace

from cefr_models import word_lists
from cefr_models.errors import LevelchatError, Unavailable
from cefr_models.paths import home
from chatbot.cli import main
from decoding.safety.verdict import Verdict
from decoding.turns import Reply
from tests.chatbot.fake_tutor import Tutor


def record(**call):
    with (home() / "calls.jsonl").open("a") as calls:
        calls.write(json.dumps(call) + "\n")


def risk_of(said):
    return "violence" if said.split(" ")[0] == "unsafe" else None


class Bot:
    @classmethod
    def load(cls):
        while (home() / "hold-load").exists():
            time.sleep(0.02)
        if (home() / "server-down").exists():
            raise Unavailable("The model server can't be reached")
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
        if (delay := home() / "reply-seconds").exists():
            time.sleep(float(delay.read_text()))
        said = turn.messages[-1].content
        order, _, name = said.partition(" ")
        while order in {"hold", "fail"} and not (home() / f"allow-{name}").exists():
            if order == "fail":
                raise RuntimeError(f"cannot answer {said}")
            time.sleep(0.02)
        return Reply(f"You said: {said}", 1.5, 2.5, risk_of(said), [name] * (order == "teach"))

    def verdict(self, turn):
        return Verdict(risk_of(turn.messages[-1].content) if turn.messages else None)

    def score(self, texts):
        return [1.5] * len(texts)

    def forget(self, conversation):
        record(call="forget", conversation=conversation)


def missing_word_list():
    return "The word list is out of reach." if (home() / "no-word-list").exists() else None


def missing_wordnet():
    return "WordNet is out of reach." if (home() / "no-wordnet").exists() else None


if __name__ == "__main__":
    # A test run that was started in the background hands down an ignored Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.modules["decoding.bot"] = SimpleNamespace(Bot=Bot)
    sys.modules["decoding.tutor.tutor"] = SimpleNamespace(Tutor=Tutor)
    sys.modules["cefr_models.wordnet"] = SimpleNamespace(
        missing_wordnet=missing_wordnet, WORDNET_HINT="Connect."
    )
    word_lists.missing_word_list = missing_word_list
    main()
