"""The paper's method 3: 20 candidates, ranked by likelihood and by distance from the level."""

from dataclasses import replace

from decoding.parts.rankers import by_mean_rank
from decoding.sampler import Sampling
from decoding.strategies import none
from decoding.strategies.base import Kit, Strategy


def build(kit: Kit) -> Strategy:
    return replace(none.build(kit), sampling=Sampling(candidates=20), ranker=by_mean_rank)
