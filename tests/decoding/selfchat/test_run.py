import json
import random
import time
from dataclasses import replace

import pytest

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from decoding.selfchat.design import Design
from decoding.selfchat.lockstep import Lockstep, SelfChatBot
from decoding.selfchat.output import opened
from decoding.selfchat.run import run
from decoding.worker import Worker

DESIGN = Design((Level.A1,), ("none",), count=4, messages=3, seed=5, batch=2)


@pytest.fixture
def quick_load(bot, monkeypatch):
    """The real model, loaded once."""
    parts = bot.kit, bot._scorer, None, bot.worker, "none"
    monkeypatch.setattr(SelfChatBot, "load", lambda *args, **options: SelfChatBot(*parts))
    monkeypatch.setattr(SelfChatBot, "close", lambda self: None)


def test_a_run_that_is_cut_in_mid_batch_resumes_to_the_same_file(
    quick_load, bot, tmp_path, monkeypatch
):
    network, logits = bot.kit.generator.network, []
    step = network.step

    def recorded(feeds):
        found = step(feeds)
        logits.append([float(rows.sum()) for rows in found])
        return found

    monkeypatch.setattr(network, "step", recorded)
    whole, cut = tmp_path / "whole.jsonl", tmp_path / "cut.jsonl"
    assert run(DESIGN, whole, safety=False)["generated"] == 4
    first, logits = logits, []
    lines = whole.read_bytes().splitlines(keepends=True)
    cut.write_bytes(b"".join(lines[:3]) + lines[3][:40])

    assert run(DESIGN, cut, safety=False)["generated"] == 1
    assert cut.read_bytes() == whole.read_bytes()
    assert logits == first[-len(logits) :]
    assert max(map(len, logits)) == 2
    assert run(DESIGN, cut, safety=False)["generated"] == 0

    dialogues = [json.loads(line) for line in lines]
    assert len({tuple(found["messages"]) for found in dialogues}) == 4
    found = dialogues[0]
    assert (found["level"], found["strategy"], found["messages"][0]) == ("A1", "none", "Hello!")
    assert len(found["messages"]) == len(found["scores"]) == 3
    assert (found["settings"]["safety"], len(found["settings"]["revision"])) == (False, 40)

    for design, safety, cause in (
        (replace(DESIGN, count=5), False, "count was 4, not 5"),
        (DESIGN, True, "safety was false, not true"),
    ):
        with pytest.raises(LevelchatError, match=cause):
            run(design, cut, safety=safety)
    assert cut.read_bytes() == whole.read_bytes()


@pytest.mark.parametrize("content", [b"my notes", b'{"id": 1}', b'{"id": "a", "lev\n', b"[1]\n"])
def test_a_file_of_something_else_is_left_alone(tmp_path, content):
    (path := tmp_path / "out").write_bytes(content)
    with pytest.raises(LevelchatError, match="is not a self-chat"), opened(path, {}):
        pass
    assert path.read_bytes() == content


def test_a_last_line_that_lacks_only_its_newline_is_kept(tmp_path):
    (path := tmp_path / "out").write_text('{"id": "a", "settings": {}}')
    with opened(path, {}) as output:
        output.add([{"id": "a"}, {"id": "b"}])
    assert [json.loads(line)["id"] for line in path.read_text().splitlines()] == ["a", "b"]


def test_a_second_run_on_one_file_is_refused(tmp_path):
    path = tmp_path / "out"
    with opened(path, {}), pytest.raises(LevelchatError, match="Another run"), opened(path, {}):
        pass


def test_requests_reach_the_worker_in_the_same_order_whatever_the_timing():
    worker, order = Worker(), []
    lockstep = Lockstep(worker)

    def job(name, requests):
        for _ in range(requests):
            time.sleep(random.random() / 50)
            done = lockstep.promise()
            lockstep.submit(lambda done=done: done.set_result(order.append(name)))
            done.result()

    lockstep.run([lambda: job("a", 3), lambda: job("b", 1), lambda: job("c", 2)])
    assert "".join(order) == "abcaca"
    with pytest.raises(ZeroDivisionError):
        lockstep.run([lambda: job("a", 10**6), lambda: 1 / 0])


def test_a_dialogue_keeps_its_own_seed_and_many_candidates_make_smaller_batches():
    design = Design(strategies=("none", "rerank"), count=3, openers=("Hi.", "Hey."))
    seeds = {case.id: case.seed for case in design.cases()}
    assert len(set(seeds.values())) == 36
    assert all(seeds[case.id] == case.seed for case in Design(strategies=("rerank",)).cases())
    assert [len(batch) for batch in design.batches("none", 1)] == [8, 8, 2]
    assert [len(batch) for batch in design.batches("rerank", 20)] == [4, 4, 4, 4, 2]
    assert [case.opener for case in design.cases()[:18:6]] == ["Hi.", "Hey.", "Hi."]
