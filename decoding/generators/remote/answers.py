"""What a server answers, and the draft in each of its choices."""

import re
from functools import partial
from itertools import accumulate
from typing import Annotated

from pydantic import BaseModel, Field

from decoding.generators.source import Drawn, StoppingRule

# Near enough to tokens for the stopping rule.
_PIECE = re.compile(r"\s*(?:\w+|[^\w\s]+)")
# Servers write the logarithm of 0 as null, -9999 or the lowest float.
_LEAST_LOG_PROBABILITY = -30.0


class Token(BaseModel):
    token: str
    logprob: float | None = None
    top_logprobs: list["Token"] | None = None

    @property
    def log_probability(self) -> float:
        """llama-server gives 0 to a token that is not among the top ones, yet it is below them."""
        top = self.top_logprobs or []
        bounds = [self] if any(t.token == self.token for t in top) else [self, *top]
        lowest = min(_LEAST_LOG_PROBABILITY if t.logprob is None else t.logprob for t in bounds)
        return max(_LEAST_LOG_PROBABILITY, lowest)


class LogProbabilities(BaseModel):
    content: list[Token] | None = None


class Said(BaseModel):
    content: str | None = None


class Choice(BaseModel):
    message: Said
    finish_reason: str | None = None
    logprobs: LogProbabilities | None = None

    @property
    def text(self) -> str:
        """A reply is one paragraph."""
        return (self.message.content or "").strip().partition("\n")[0].strip()

    def drawn(self, is_finished: StoppingRule) -> Drawn:
        """Cut where a local generator would have stopped."""
        pieces = _PIECE.findall(self.text)
        for length, piece in enumerate(pieces, 1):
            if is_finished(piece, length, partial(_joined, pieces[:length])):
                del pieces[length:]
                break
        text = _joined(pieces)
        tokens = (self.logprobs and self.logprobs.content) or []
        is_whole = text.split() == (self.message.content or "").split()
        if not is_whole:
            starts = accumulate((len(token.token) for token in tokens), initial=0)
            tokens = [t for t, start in zip(tokens, starts, strict=False) if start < len(text)]
        log_likelihood = sum(token.log_probability for token in tokens)
        ran_out = is_whole and self.finish_reason == "length"
        return Drawn(text, log_likelihood, len(tokens or pieces), ran_out)


class Completion(BaseModel):
    choices: Annotated[list[Choice], Field(min_length=1)]


class Model(BaseModel):
    id: str


class Models(BaseModel):
    data: list[Model]


def _joined(pieces: list[str]) -> str:
    return " ".join("".join(pieces).split())
