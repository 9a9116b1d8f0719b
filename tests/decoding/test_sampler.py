import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import torch

from cefr_models.errors import LevelchatError
from chatbot.benchmark.client import wait_for
from decoding import scheduler
from decoding.networks.base import Network, Prefix
from decoding.parts.processors import NoRepeats, SubtokenPenalty
from decoding.sampler import Processor, Request, Sampling
from decoding.worker import Worker

CHANCES = [0.5, 0.3, 0.15, 0.05]


class FixedChances(Network):
    device = torch.device("cpu")

    def __init__(self):
        self.steps = []

    def open(self, prefix, room):
        return SimpleNamespace(unread=prefix.tokens)

    def step(self, feeds):
        self.steps.append([len(feed.tokens) for feed in feeds])
        rows = [len(feed.parents or [0]) for feed in feeds]
        return [torch.tensor(CHANCES).log().repeat(count, 1) for count in rows]


@pytest.fixture
def engine():
    network, worker = FixedChances(), Worker()
    yield SimpleNamespace(
        network=network, worker=worker, sample=scheduler.Scheduler(network, worker).sample
    )
    worker.close()


def together(engine, requests):
    """Sends them while the worker is held up, so that they arrive at once."""
    holding, released = threading.Event(), threading.Event()
    engine.worker.submit(lambda: (holding.set(), released.wait()))
    holding.wait()
    with ThreadPoolExecutor(len(requests)) as pool:
        futures = [pool.submit(engine.sample, request) for request in requests]
        wait_for(lambda: engine.worker._tasks.qsize() == len(requests))
        released.set()
    return futures


def shares(engine, processors=(), **settings):
    request = Request(Prefix([0]), Sampling(4000, max_tokens=1, **settings), processors, seed=0)
    counts = Counter(draft.tokens[0] for draft in engine.sample(request))
    return pytest.approx([counts[token] / 4000 for token in range(4)], abs=0.02)


def test_tokens_are_drawn_by_their_chances(engine):
    assert shares(engine) == CHANCES
    assert shares(engine, top_k=2) == [0.625, 0.375, 0, 0]
    assert shares(engine, min_p=0.2) == [0.526, 0.316, 0.158, 0]
    assert shares(engine, temperature=0.5) == [0.685, 0.247, 0.062, 0.007]


def test_the_papers_penalty_reweighs_the_top_k_and_brings_in_no_other_token(engine):
    penalty = SubtokenPenalty(torch.tensor([5.0, 0, 0, 0]), target=1)
    weight = 0.5 * 0.1353  # exp(-4² / (2 × 2²))
    assert shares(engine, [penalty], top_k=2) == [
        weight / (weight + 0.3),
        0.3 / (weight + 0.3),
        0,
        0,
    ]


def test_no_three_tokens_come_twice(engine):
    request = Request(Prefix([0]), Sampling(20, max_tokens=10), [NoRepeats(3)], seed=0)
    for draft in engine.sample(request):
        assert len(set(zip(draft.tokens, draft.tokens[1:], draft.tokens[2:], strict=False))) == 8


def test_a_candidate_stops_at_its_end_token_and_knows_its_likelihood(engine):
    for draft in engine.sample(Request(Prefix([0]), Sampling(20), end_tokens={1}, seed=0)):
        assert 1 not in draft.tokens
        chances = torch.tensor(CHANCES)[[*draft.tokens, 1]]
        assert draft.log_likelihood == pytest.approx(chances.log().sum().item(), abs=1e-4)


def test_candidates_that_agree_are_computed_once(engine):
    engine.sample(Request(Prefix([0] * 5), Sampling(20, top_k=1, max_tokens=3)))
    assert engine.network.steps == [[5], [1], [1]]


def test_turns_share_steps_and_a_seed_is_not_affected_by_company(engine):
    sampling = Sampling(4, max_tokens=6, candidates_when_busy=2)
    seeded = Request(Prefix([0]), sampling, seed=5)
    alone = engine.sample(seeded)
    first, *others = together(engine, [seeded] + [Request(Prefix([0]), sampling)] * 5)
    assert first.result() == alone
    assert [len(other.result()) for other in others] == [2] * 5
    assert max(map(len, engine.network.steps)) == 6


def test_a_long_prompt_does_not_hold_up_a_short_turn(engine):
    sampling = Sampling(max_tokens=3)
    together(engine, [Request(Prefix([0] * 2000), sampling), Request(Prefix([0]), sampling)])
    assert [len(step) for step in engine.network.steps[:4]] == [2, 2, 2, 1]


def test_help_gets_no_step_while_a_reply_runs_or_waits(engine):
    help_ = Request(Prefix([0] * 40), Sampling(max_tokens=1), background=True)
    reply = Request(Prefix([0]), Sampling(max_tokens=2))
    together(engine, [help_] + [reply] * (scheduler.MAX_RUNNING + 1))
    assert engine.network.steps == [[1] * 8, [1] * 8, [1], [1], [16], [16], [8]]


def test_a_reply_stops_help_that_has_begun_until_its_last_check(engine, monkeypatch):
    monkeypatch.setattr("decoding.worker._QUIET_SECONDS", 0.5)
    steps = engine.network.steps
    help_ = Request(Prefix([0] * 16 * 5000), Sampling(max_tokens=1), background=True)
    with ThreadPoolExecutor() as pool:
        helped = pool.submit(engine.sample, help_)
        while not steps:
            time.sleep(0.001)
        first_check = engine.worker.call(lambda: len(steps))
        engine.sample(Request(Prefix([0]), Sampling(max_tokens=3)))
        time.sleep(0.02)
        assert engine.worker.call(lambda: steps[first_check:]) == [[1]] * 3
        assert not helped.done()
    assert len(helped.result()[0].tokens) == 1


def test_one_turns_fault_is_its_own(engine):
    class Broken(Processor):
        def restrict(self, logits, drafts):
            raise ZeroDivisionError

    sampling = Sampling(max_tokens=3)
    bad, good = together(engine, [Request(Prefix([0]), sampling, p) for p in ([Broken()], [])])
    assert isinstance(bad.exception(), ZeroDivisionError)
    assert len(good.result()[0].tokens) == 3


def test_the_queue_is_bounded(engine, monkeypatch):
    monkeypatch.setattr(scheduler, "MAX_WAITING", 10)
    futures = together(engine, [Request(Prefix([0]), Sampling(max_tokens=2))] * 12)
    assert sum(isinstance(future.exception(), scheduler.Overloaded) for future in futures) == 2


def test_a_closed_bot_refuses_instead_of_hanging(engine):
    engine.worker.close()
    with pytest.raises(LevelchatError, match="stopped"):
        engine.sample(Request(Prefix([0]), Sampling()))
