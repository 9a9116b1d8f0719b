"""The paper's ways to put candidates in order, the best first."""

from collections.abc import Sequence

from decoding.candidates import Candidate
from decoding.turns import Turn


def likelihood(candidate: Candidate) -> float:
    """With the paper's allowance for length."""
    return candidate.log_likelihood / ((1 + candidate.token_count) / 6) ** 0.65


def by_likelihood(turn: Turn, candidates: Sequence[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=likelihood, reverse=True)


def by_mean_rank(turn: Turn, candidates: Sequence[Candidate], w: float = 1.0) -> list[Candidate]:
    """The paper's: the rank by likelihood, and `w` times the rank by distance from the level."""
    likeliest = by_likelihood(turn, candidates)
    ranks = range(len(likeliest))
    nearest = sorted(ranks, key=lambda rank: abs(likeliest[rank].level - turn.level))
    if not any(candidate.log_likelihood for candidate in candidates):
        # The server gave none, and a rank by likelihood would be noise.
        return [likeliest[rank] for rank in nearest]
    return [likeliest[rank] for rank in sorted(ranks, key=lambda r: r + w * nearest.index(r))]
