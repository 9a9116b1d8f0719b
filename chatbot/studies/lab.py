"""The lab's work, away from the request. Pages call `start`, and read the rest from the database.

All trials share one thread and take turns on it, a strategy at a time.
"""

import logging
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from chatbot import dispatch
from chatbot.accounts.models import User
from chatbot.conversations.models import Conversation
from chatbot.logs import without_text
from chatbot.studies.models import Trial
from chatbot.workers.chores import guarded
from chatbot.workers.crew import crew
from decoding.turns import Message, Turn

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.5
_thread = ThreadPoolExecutor(1, "lab")


def start(owner: User, **question: Any) -> None:
    """The new trial ends the owner's last one, so nobody can pile up work."""
    with transaction.atomic():
        User.objects.select_for_update().get(pk=owner.pk)
        Trial.objects.filter(owner=owner).delete()
        trial = Trial.objects.create(owner=owner, **question)
        transaction.on_commit(lambda: enqueue(trial.pk))


def enqueue(trial_id: UUID) -> None:
    crew().start()
    _thread.submit(guarded, _work, trial_id)


def advance(trial_id: UUID) -> bool:
    """Stores the trial's next result. Gives whether another is to come."""
    trials = Trial.objects.filter(pk=trial_id)
    if not (trial := trials.first()) or trial.is_done:
        return False
    try:
        result = _next_result(trial)
    except Exception as error:
        logger.error("A trial in the lab failed: %s", without_text(error))
        result = {"failed": True, "cause": str(error) if isinstance(error, LevelchatError) else ""}
    trial.results.append(result)
    return bool(trials.update(results=trial.results, moved_at=timezone.now())) and not trial.is_done


def _next_result(trial: Trial) -> dict[str, Any]:
    if not trial.strategies:
        return dispatch.submit("grade", text=trial.text).result()
    strategy = trial.strategies[len(trial.results)]
    turn = Turn(Level[trial.level], [Message("user", trial.text)], strategy=strategy)
    return dispatch.submit("examine", turn=asdict(turn)).result()


def _work(trial_id: UUID) -> None:
    if must_wait():
        more = bool(Trial.objects.filter(pk=trial_id).update(moved_at=timezone.now()))
        time.sleep(_POLL_SECONDS * more)
    else:
        more = advance(trial_id)
    if more:
        enqueue(trial_id)


def must_wait() -> bool:
    """Learners come first. Among many workers one is always busy, so there only a line counts."""
    state, waiting = crew().model_state(), Conversation.objects.queued()
    if settings.REDIS_URL:
        waiting = waiting.filter(tries=0)
    return state == "loading" or (state == "ready" and waiting.exists())
