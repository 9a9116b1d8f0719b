"""What the summary, the progress page and the teacher's page count."""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django.db.models import Count, F, QuerySet, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from cefr_models.text import spelling
from chatbot.accounts.models import User
from chatbot.classes.models import zone_of
from chatbot.classes.timeline import Period, Timeline, timeline_of_chats
from chatbot.conversations.models import Conversation
from chatbot.tutoring.models import MISTAKE_NAMES, Mistake
from chatbot.tutoring.passages import Passage, new_passages

RECENT_DAYS = 30
EXAMPLES_EACH = 3


@dataclass(frozen=True)
class CommonMistake:
    name: Any
    count: int
    learners: int
    examples: list[Mistake]


def commonest_mistakes(chats: QuerySet[Conversation], most: int) -> list[CommonMistake]:
    """In four queries, however many there are."""
    since = timezone.now() - timedelta(RECENT_DAYS)
    recent = Mistake.objects.filter(message__conversation__in=chats, message__created_at__gte=since)
    totals = recent.values_list("kind").annotate(
        times=Count("id"), learners=Count("message__conversation__owner", distinct=True)
    )
    ranked = recent.annotate(age=Window(RowNumber(), partition_by=F("kind"), order_by="-id"))
    examples = list(ranked.filter(age__lte=EXAMPLES_EACH).prefetch_related("message__mistakes"))
    return [
        CommonMistake(MISTAKE_NAMES[kind], times, learners, [m for m in examples if m.kind == kind])
        for kind, times, learners in totals.order_by("-times", "kind")[:most]
    ]


def new_words_of(chat: Conversation) -> list[tuple[int, Passage]]:
    """Each where it first came, with the id of its message. Those that were saved are left out."""
    seen = {spelling(word) for word in chat.saved_words.values_list("word", flat=True)}
    found = []
    for message in chat.messages.all():
        for passage in new_passages(message):
            if spelling(passage.word) not in seen:
                seen.add(spelling(passage.word))
                found.append((message.pk, passage))
    return found


def own_timeline(learner: User) -> Timeline:
    """What is `measured` here is the learner's writing, once its estimate is settled."""
    timeline = timeline_of_chats(learner.conversations.all(), zone_of(learner))
    settled = [stored for stored in learner.estimates.all() if stored.estimate.settled]

    def with_estimate(period: Period) -> Period:
        within = [s.level for s in settled if 0 <= (s.day - period.start).days < timeline.days_each]
        return replace(period, measured=within[-1] if within else None)

    return replace(timeline, periods=[with_estimate(period) for period in timeline.periods])
