"""The live parts of one open class page."""

from collections.abc import Collection
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone

from chatbot.accounts.names import folded
from chatbot.classes.models import Classroom
from chatbot.classes.overview import Row, needing_attention, rows_of
from chatbot.classes.progress import with_counts

ACTIVITIES_SHOWN = 4


class Board:
    """Remembers what the page shows, so that only what has changed is drawn and sent again."""

    def __init__(self) -> None:
        self.rows: dict[int, Row] = {}
        self.panels: dict[str, str] = {}
        self.order: list[int] | None = None

    def changes(
        self, classroom: Classroom, learners: Collection[int] | None = None
    ) -> dict[str, Any]:
        """Reads the rows of `learners`, or else all. `order` is None unless it has changed."""
        fresh = {row.learner: row for row in rows_of(classroom, learners)}
        changed = [row for row in fresh.values() if row != self.rows.get(row.learner)]
        self.rows = fresh if learners is None else self.rows | fresh
        order = sorted(self.rows, key=lambda learner: (folded(self.rows[learner].name), learner))
        with timezone.override(classroom.zone):
            panels = self._panels(classroom)
            rows = {row.learner: _drawn("row", classroom, row=row) for row in changed}
        changes = {
            "panels": {
                name: html for name, html in panels.items() if html != self.panels.get(name)
            },
            "rows": rows,
            "order": None if order == self.order else order,
        }
        self.panels, self.order = panels, order
        return changes

    def _panels(self, classroom: Classroom) -> dict[str, str]:
        size = len(self.rows)
        talking = sum(row.talking is not None for row in self.rows.values())
        newest = classroom.activities.filter(is_open=True)[:ACTIVITIES_SHOWN]
        activities = with_counts(classroom).filter(pk__in=newest)
        return {
            "attention": _drawn("attention", classroom, **needing_attention(classroom)),
            "activities": _drawn("activities", classroom, activities=activities, size=size),
            "summary": _drawn("summary", classroom, size=size, talking=talking),
        }


def _drawn(part: str, classroom: Classroom, **context: Any) -> str:
    return render_to_string(f"classes/live/{part}.html", {"classroom": classroom, **context})
