"""Making a study, and giving its raters their dialogues."""

from collections.abc import Sequence
from random import SystemRandom

from django.db import transaction

from chatbot.accounts.models import User
from chatbot.studies.models import Assignment, Item, Rater, Study
from decoding.studies.assignment import deal
from decoding.studies.dialogues import Dialogue


@transaction.atomic
def create_study(
    owner: User,
    name: str,
    dialogues: Sequence[Dialogue],
    raters: Sequence[str],
    each: int,
    source: str,
) -> Study:
    study = Study.objects.create(owner=owner, name=name)
    items = Item.objects.bulk_create(Item(study=study, line=d.model_dump_json()) for d in dialogues)
    for rater, hand in zip(raters, deal(dialogues, len(raters), each, SystemRandom()), strict=True):
        _assign(study.raters.create(name=rater, source=source), [items[n].pk for n in hand])
    return study


@transaction.atomic
def add_rater(study: Study, name: str, source: str, relieved: Rater | None) -> Rater:
    """They get every dialogue, or else those that `relieved` has not begun."""
    if relieved:
        untouched = relieved.assignments.filter(level=None, marks={})
        items = [assignment.item_id for assignment in untouched.select_for_update()]
        untouched.delete()
    else:
        items = list(study.items.values_list("pk", flat=True))
    SystemRandom().shuffle(items)
    rater = study.raters.create(name=name, source=source)
    _assign(rater, items)
    return rater


def _assign(rater: Rater, items: Sequence[int]) -> None:
    Assignment.objects.bulk_create(
        Assignment(rater=rater, item_id=item, place=place) for place, item in enumerate(items, 1)
    )
