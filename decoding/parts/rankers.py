"""Ways to put candidates in order, the best first."""

from collections.abc import Sequence

from cefr_models.levels import Level
from cefr_models.vocabulary import Vocabulary
from decoding.candidates import Candidate
from decoding.parts.word_steering import own_words
from decoding.strategies.base import Ranker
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
    return [likeliest[rank] for rank in sorted(ranks, key=lambda r: r + w * nearest.index(r))]


def by_merit(vocabulary: Vocabulary) -> Ranker:
    """Weighs the level, words above it, likelihood, and whether there is something to answer."""

    def rank(turn: Turn, candidates: Sequence[Candidate]) -> list[Candidate]:
        spared = own_words(turn)

        def cost(candidate: Candidate) -> float:
            hard_words = len(vocabulary.above(candidate.text, turn.level, spared))
            surprise = -candidate.log_likelihood / (candidate.token_count + 1)
            return (
                abs(candidate.level - turn.level)
                + 0.4 * hard_words * (turn.level < Level.C1)
                + surprise
                + 0.3 * ("?" not in candidate.text)
            )

        return sorted(candidates, key=cost)

    return rank
