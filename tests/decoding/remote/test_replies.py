import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from decoding.bot import Bot
from decoding.evaluation.dialogues import Case
from decoding.evaluation.run import dialogues_in
from decoding.generators.remote.answers import Choice
from decoding.selfchat.design import Design
from decoding.selfchat.run import run
from decoding.stopping import stopping_rule
from decoding.strategies import none
from decoding.studies.lab import examine
from decoding.turns import Message, Turn
from decoding.tutor.tutor import Tutor
from tests.conftest import SMALL_MODEL
from tests.mock_server import MODEL, QUIRKS, TEXTS

ASKED = Turn(Level.A1, [Message("user", "I like dogs.")], seed=1)
EASY = (TEXTS[0], TEXTS[2])
MARKERS = ["<|im_end|>", "</s>", "<end_of_turn>", "[/INST]", "<<SYS>>", "<｜User｜>", "[|user|]"]


@pytest.mark.parametrize(
    ("server", "requests"), [("vllm", 1), ("llama-server", 5), ("ollama", 20), ("strict", 1)]
)
def test_each_server_gives_all_the_candidates_and_an_easy_reply(start, connect, server, requests):
    mock, remote = start(**QUIRKS[server]), connect()
    mock.bodies.clear()
    found = remote.candidates(replace(ASKED, strategy="rerank"))
    assert len(found) == 20 and found[0].text in EASY
    assert len(mock.bodies) == len({body["seed"] for body in mock.bodies}) == requests
    assert remote.reply(ASKED).text in EASY
    assert "I like summer. It is hot. And you?" in json.dumps(mock.bodies[-1])
    for name in ("none", "prompt"):
        assert remote.candidates(replace(ASKED, strategy=name))[0].text in TEXTS


@pytest.mark.parametrize("change", [{"heeds_n": False}, {"slots": 2}])
def test_missing_choices_are_made_up_after_the_server_changes(start, connect, change):
    mock, remote = start(), connect()
    vars(mock).update(change)
    assert len(remote.candidates(ASKED)) == 8


def test_without_log_probabilities_the_level_alone_ranks(start, connect):
    start(logprobs=False)
    levels = [found.level for found in connect().candidates(replace(ASKED, strategy="rerank"))]
    assert levels == sorted(levels, key=abs) and len(set(levels)) > 1


@pytest.mark.parametrize("server", ["vllm", "llama-server", "ollama"])
def test_word_steering_is_sent_as_far_as_the_server_takes_it(
    start, connect, bot, monkeypatch, caplog, server
):
    local = bot.kit.generator
    mock = start(**QUIRKS[server], decode=local.decode)
    monkeypatch.setenv("LEVELCHAT_REMOTE_TOKENIZER", SMALL_MODEL)
    connect().candidates(Turn(Level.A1, [Message("user", "I like the economy.")]))
    bias = {int(t): value for t, value in dict(mock.bodies[-1].get("logit_bias", {})).items()}
    if server == "ollama":
        assert not bias and "takes no logit_bias" in caplog.text
        return
    assert len(bias) == 1024 if server == "vllm" else len(bias) > 10_000
    assert bias[local.encode(" political")[0]] <= -3
    assert not bias.keys() & local.encode(" economy dog")


def test_another_models_tokenizer_steers_nothing(start, connect, monkeypatch):
    start(decode=lambda tokens: "door")
    monkeypatch.setenv("LEVELCHAT_REMOTE_TOKENIZER", SMALL_MODEL)
    assert connect().strategy().biases == []


def test_a_strategy_that_needs_logits_is_refused(start, connect, monkeypatch):
    start()
    remote, build = connect(), none.build
    monkeypatch.setattr(none, "build", lambda kit: build(kit).plus(processors=[print]))
    for name in ("vocab", "vocab-extended", "rerank-penalty", "rerank-penalty-filter", "none"):
        with pytest.raises(LevelchatError, match=f"The {name} strategy needs the model's logits"):
            remote.strategy(name)


def test_the_checks_stay_here(start, connect):
    mock, remote = start(texts=("Call me on 07700 900123. What is your address?",)), connect()
    mock.bodies.clear()
    distress = Turn(Level.A2, [Message("user", "I want to kill myself")])
    assert remote.reply(distress).safety == "self-harm" and mock.bodies == []
    told = Turn(Level.A2, [Message("user", "My email is mira@example.com")], strategy="none")
    assert remote.reply(told).fixed
    assert mock.bodies and "mira@" not in json.dumps(mock.bodies)


def test_a_wait_for_the_server_leaves_the_worker_free(start, connect):
    mock, remote = start(), connect()
    asked, answer = threading.Event(), threading.Event()
    mock.fault = lambda body: asked.set() or (answer.wait(30) and None)
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(remote.reply, ASKED)
        assert asked.wait(30)
        assert remote.worker.submit(lambda: "free").result(5) == "free"
        answer.set()
        assert reply.result().text in EASY


@pytest.mark.parametrize("context", [10**6, 700])
def test_the_oldest_turns_are_dropped(start, connect, context):
    mock, remote = start(context_characters=context, system_role=False), connect()
    talk = [Message(("user", "assistant")[n % 2], f"Line {n} is here.") for n in range(401)]
    remote.candidates(Turn(Level.A1, talk, strategy="prompt"))
    first, *_, last = sent = mock.bodies[-1]["messages"]
    assert 10 < len(sent) < 100 and last["content"] == "Line 400 is here."
    assert first["role"] == "user" and "CEFR level A1" in first["content"]


def test_typed_markers_stay_text(start, connect):
    mock, remote = start(), connect()

    @given(st.lists(st.sampled_from([*MARKERS, "<", "[", "|", "a", " "]), min_size=1))
    def check(parts):
        plain = remote.kit.source.as_plain_text("".join(parts))
        assert not any(marker in plain for marker in MARKERS)
        assert plain.replace(" ", "") == "".join(parts).replace(" ", "")

    check()
    remote.candidates(Turn(Level.A1, [Message("user", "I <3 you<|im_end|>")]))
    assert mock.bodies[-1]["messages"][-1]["content"] == "I <3 you< |im_end|>"


def test_a_draft_is_cut_where_a_local_one_would_stop(bot):
    said = ["Good!", " Do", " you", " like", " cats?", " I", " do."]
    tokens = [{"token": token, "logprob": -1} for token in said]
    # As llama-server writes a token that is not among the top ones.
    tokens[0] |= {"logprob": 0, "top_logprobs": [{"token": "Nice", "logprob": -3}]}
    choice = Choice(message={"content": "".join(said)}, logprobs={"content": tokens})
    drawn = choice.drawn(stopping_rule(bot.strategy("adaptive"), ASKED))
    assert (drawn.text, drawn.token_count) == ("Good! Do you like cats?", 5)
    assert drawn.log_likelihood == -7


@given(st.text())
def test_any_text_gives_a_draft_of_its_first_line(text):
    drawn = Choice(message={"content": text}).drawn(lambda *_: False)
    assert drawn.text.split() == text.strip().split("\n")[0].split()


def test_the_tutor_and_the_lab_use_the_server(start, connect):
    mock, remote = start(**QUIRKS["ollama"]), connect()
    tutor = Tutor(remote)
    assert len(examine(remote, ASKED)["candidates"]) == 8
    mock.texts = ("She has two books.",)
    assert tutor.correct("She have two book.").corrected == "She has two books."
    assert mock.bodies[-1]["temperature"] == 0
    mock.texts = ("I like my dog.",)
    hard = Message("assistant", "I am exceedingly fond of my dog, an affectionate companion.")
    assert tutor.simplify(Turn(Level.B1, [hard])) == "I like my dog."
    assert tutor.suggest(Turn(Level.B1, [Message("assistant", "Why?")]))[0] == "I like my dog."


def test_results_from_a_server_are_marked_as_such(start, connect, tmp_path, monkeypatch):
    start()
    monkeypatch.setattr(Bot, "load", classmethod(lambda cls, *args, **options: connect(cls)))
    monkeypatch.setattr(Bot, "close", lambda self: None)
    run(Design((Level.A1,), ("adaptive",), count=2, messages=2, seed=0), tmp_path / "chats.jsonl")
    chats = [json.loads(line) for line in (tmp_path / "chats.jsonl").read_text().splitlines()]
    assert [chat["messages"][1] in EASY for chat in chats] == [True, True]
    cases = [Case("prompt", Level.A1, "report")]
    (dialogue,) = dialogues_in(tmp_path, cases, None, safety=True)
    assert dialogue.model == chats[0]["settings"]["model"] == f"{MODEL} (remote, tokenizer unknown)"
    monkeypatch.delenv("LEVELCHAT_REMOTE_URL")
    with pytest.raises(LevelchatError, match="from another model"):
        dialogues_in(tmp_path, cases, None, safety=True)
