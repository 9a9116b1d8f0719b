"""The engine alone: a 144-token prompt and 20 candidates of 32 tokens."""

from collections.abc import Sequence

import torch
from torch import Tensor

from decoding.benchmark.peers import seconds
from decoding.networks.base import Feed, Network, Prefix
from decoding.parts.processors import NoRepeats, SubtokenPenalty
from decoding.sampler import Request, Sampling
from decoding.scheduler import Scheduler
from decoding.worker import Worker

PROMPT_TOKENS = 144
CANDIDATES = 20
REPLY_TOKENS = 32


def candidates_seconds(
    network: Network, worker: Worker, prompt: list[int], vocabulary_size: int, runs: int
) -> float:
    """With the paper's processors, nothing kept between runs, and no candidate ending early."""
    levels = torch.linspace(0, 5, vocabulary_size, device=network.device)
    request = Request(
        Prefix(prompt),
        Sampling(CANDIDATES, max_tokens=REPLY_TOKENS),
        [NoRepeats(3), SubtokenPenalty(levels, 2)],
    )
    scheduler = Scheduler(network, worker)
    return seconds(lambda: scheduler.sample(request), runs)


@torch.inference_mode()
def forced_logits(network: Network, prompt: list[int], following: Sequence[int]) -> Tensor:
    """The logits after the prompt and after each following token, computed as in a turn."""
    context = network.open(Prefix(prompt), len(following))
    feeds = [Feed(context, context.unread), *(Feed(context, [t], [0]) for t in following)]
    return torch.cat([network.step([feed])[0] for feed in feeds]).cpu()


def mean_kl(reference: Tensor, logits: Tensor) -> float:
    expected, found = reference.float().log_softmax(-1), logits.log_softmax(-1)
    return round((expected.exp() * (expected - found)).sum(-1).mean().item(), 5)
