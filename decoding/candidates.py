from dataclasses import dataclass


@dataclass
class Candidate:
    """A finished reply that may be chosen."""

    text: str
    log_likelihood: float
    token_count: int
    # The scorer's number, once it has passed the filters.
    level: float = 0.0
    # Why a filter dropped it.
    fault: str | None = None
