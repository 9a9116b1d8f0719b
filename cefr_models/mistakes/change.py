"""One difference between two sentences, with the words round it."""

from dataclasses import dataclass

Forms = tuple[str, ...]


@dataclass(frozen=True)
class Change:
    before: Forms
    old: Forms
    new: Forms
    after: Forms

    @property
    def previous(self) -> str:
        return self.before[-1] if self.before else ""

    @property
    def following(self) -> str:
        return self.after[0] if self.after else ""

    def widened(self) -> "Change":
        """With the next word on both sides."""
        word = self.after[:1]
        return Change(self.before, self.old + word, self.new + word, self.after[1:])

    def narrowed(self) -> "Change":
        """Without what both sides begin or end with."""
        before, old, new, after = self.before, self.old, self.new, self.after
        while old and new and old[0] == new[0]:
            before, old, new = (*before, old[0]), old[1:], new[1:]
        while old and new and old[-1] == new[-1]:
            old, new, after = old[:-1], new[:-1], (old[-1], *after)
        return Change(before, old, new, after)
