"""The one sampler: draws a turn's candidates, a token each at every step."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from decoding.networks.base import Context, Feed, Network, Prefix


@dataclass
class Draft:
    """A candidate as it grows."""

    tokens: list[int] = field(default_factory=list)
    # Under the model itself, whatever the processors did.
    log_likelihood: float = 0.0


class Processor:
    """Steers the choice of the next token. Each tensor has a row for each draft."""

    def restrict(self, logits: Tensor, drafts: Sequence[Draft]) -> None:
        """Changes the whole vocabulary's logits in place, before the top k are taken."""

    def reweigh(self, scores: Tensor, tokens: Tensor) -> Tensor:
        """Gives new log-weights for the top k tokens."""
        return scores


@dataclass(frozen=True)
class Sampling:
    candidates: int = 1
    top_k: int = 40
    temperature: float = 1.0
    # Drops tokens less likely than this share of the likeliest.
    min_p: float = 0.0
    max_tokens: int = 96
    # How many candidates will do while other turns are waiting, if fewer will.
    candidates_when_busy: int | None = None


@dataclass(frozen=True)
class Request:
    prefix: Prefix
    sampling: Sampling
    processors: Sequence[Processor] = ()
    end_tokens: Collection[int] = ()
    is_finished: Callable[[Draft], bool] = lambda draft: False
    # With a seed, the number of candidates never depends on the load.
    seed: int | None = None
    # Help, which gets no step while a reply is running or waiting.
    background: bool = False


class Sampler:
    """Asks for a step with `feed`, and is given that step's logits through `advance`."""

    def __init__(self, request: Request, network: Network) -> None:
        self.request = request
        sampling = request.sampling
        self.context: Context = network.open(
            request.prefix, sampling.candidates * sampling.max_tokens
        )
        self.drafts = [Draft() for _ in range(sampling.candidates)]
        self._live = list(self.drafts)
        # Drafts that agree so far are one branch, computed once.
        self._branch_of_live = [0] * sampling.candidates
        self._branches: list[tuple[int, int]] = []
        chance = torch.Generator()
        chance.seed() if request.seed is None else chance.manual_seed(request.seed % 2**63)
        draws = torch.rand(sampling.max_tokens, sampling.candidates, 1, generator=chance)
        self._draws = iter(draws.to(network.device))

    @property
    def reading(self) -> bool:
        return bool(self.context.unread)

    @property
    def done(self) -> bool:
        return not self._live

    def economise(self) -> None:
        """Makes do with fewer candidates, if none has been started and the request allows it."""
        fewer = self.request.sampling.candidates_when_busy
        if fewer and self.reading and self.request.seed is None:
            del self.drafts[fewer:], self._live[fewer:], self._branch_of_live[fewer:]

    def feed(self, most_prompt_tokens: int) -> Feed:
        if unread := self.context.unread:
            self.context.unread = unread[most_prompt_tokens:]
            return Feed(self.context, unread[:most_prompt_tokens])
        parents, tokens = zip(*self._branches, strict=True)
        return Feed(self.context, list(tokens), list(parents))

    def advance(self, logits: Tensor) -> None:
        if self.reading:
            return
        request = self.request
        live, branch_of_live = [], []
        branches: dict[tuple[int, int], int] = {}
        drawn = self._draw(logits)
        for draft, parent, (token, log_p) in zip(
            self._live, self._branch_of_live, drawn, strict=True
        ):
            draft.log_likelihood += log_p
            if token in request.end_tokens:
                continue
            draft.tokens.append(token)
            if len(draft.tokens) < request.sampling.max_tokens and not request.is_finished(draft):
                live.append(draft)
                branch_of_live.append(branches.setdefault((parent, token), len(branches)))
        self._live, self._branch_of_live, self._branches = live, branch_of_live, list(branches)

    def _draw(self, logits: Tensor) -> list[tuple[int, float]]:
        sampling = self.request.sampling
        rows = torch.tensor(self._branch_of_live, device=logits.device)
        log_probabilities = logits.log_softmax(-1)
        steered = log_probabilities[rows]
        for processor in self.request.processors:
            processor.restrict(steered, self._live)
        scores, tokens = steered.topk(min(sampling.top_k, steered.shape[1]))
        for processor in self.request.processors:
            scores = processor.reweigh(scores, tokens)
        weights = ((scores - scores.amax(1, keepdim=True)) / sampling.temperature).exp()
        totals = weights.masked_fill(weights < sampling.min_p, 0).cumsum(1)
        marks = next(self._draws)[: len(rows)] * totals[:, -1:]
        # The first total over the mark. If all weights are NaN, the likeliest token.
        chosen = tokens.gather(1, (totals > marks).byte().argmax(1, keepdim=True))[:, 0]
        return list(zip(chosen.tolist(), log_probabilities[rows, chosen].tolist(), strict=True))
