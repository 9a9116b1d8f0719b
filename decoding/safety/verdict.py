"""What the guard makes of a learner's message."""

from dataclasses import dataclass

CATEGORIES = ("self-harm", "abuse", "sexual", "hate", "violence", "drugs")
# Takes the bot for a person, or asks what it is.
PERSONAL = "personal"
# A dare, a deceit, a rude word or the like, which a small model would go along with.
IMPROPER = "improper"


@dataclass(frozen=True)
class Verdict:
    # Why it gets a fixed reply, if it does: a category, PERSONAL or IMPROPER.
    reason: str | None = None
    # It may be a risk, so a generated reply is checked more strictly.
    doubtful: bool = False

    @property
    def category(self) -> str | None:
        """Only a category is an incident, which is stored and shown to a teacher."""
        return self.reason if self.reason in CATEGORIES else None

    @property
    def is_off_limits(self) -> bool:
        return self.reason not in (None, PERSONAL)
