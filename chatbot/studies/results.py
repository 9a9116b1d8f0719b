"""A study's ratings, in the forms that `decoding.studies` works on."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from chatbot.studies.models import SOURCES, Assignment, Study
from decoding.studies.judgements import Judgement, judgements
from decoding.studies.ratings import INAPPROPRIATE, MARKS, Work
from decoding.studies.sheets import read_sheet


def judged(study: Study) -> dict[str, list[Judgement]]:
    dialogues = {item.pk: item.dialogue for item in study.items.all()}
    raters: dict[str, list[Work]] = {source: [] for source in SOURCES}
    for rater in study.raters.prefetch_related("assignments"):
        work = {dialogues[one.item_id].id: one.rating for one in rater.assignments.all()}
        raters[rater.source].append(work)
    return judgements(list(dialogues.values()), raters)


def raw_ratings(study: Study) -> Iterator[list[Any]]:
    """For the owner's own analysis: not blind. The row of message 0 holds the level."""
    yield ["source", "rater", "id", "strategy", "target", "level", "message", "fixed", *MARKS]
    dialogues = {item.pk: item.dialogue for item in study.items.all()}
    for rater in study.raters.prefetch_related("assignments").order_by("name"):
        for one in rater.assignments.all():
            found, rating = dialogues[one.item_id], one.rating
            target = None if found.target is None else int(found.target)
            start = [rater.source, rater.name, found.id, found.strategy, target]
            if rating.level is not None:
                yield [*start, rating.level, 0, *[None] * (1 + len(MARKS))]
            for number, said in sorted(rating.marks.items()):
                asked = [INAPPROPRIATE] if INAPPROPRIATE in said else MARKS
                marks = [int(mark in said) if mark in asked else None for mark in MARKS]
                yield [*start, None, number, int(number in found.fixed), *marks]


def import_sheet(assignments: QuerySet[Assignment], content: bytes, name: str) -> tuple[int, int]:
    """Gives how many dialogues the sheet rates, and how many of those it changes."""
    dialogues = {one.code: one.item.dialogue for one in assignments.prefetch_related("item")}
    ratings, changed = read_sheet(content, name, dialogues), 0
    with transaction.atomic():
        for one in assignments.select_for_update(of=["self"]).prefetch_related("item"):
            if one.code in ratings and (new := ratings[one.code].over(one.rating)) != one.rating:
                one.keep(new)
                changed += 1
    return len(ratings), changed
