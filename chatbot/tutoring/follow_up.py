"""What comes after a reply, on threads of its own: corrections, and then the estimate."""

import threading
from concurrent.futures import ThreadPoolExecutor

from chatbot.accounts.models import User
from chatbot.notifications import help_group, notify
from chatbot.tutoring import corrections, estimates
from chatbot.tutoring.models import OwedCorrection
from chatbot.workers.chores import guarded

_threads = ThreadPoolExecutor(4, "follow-up")
_lock = threading.Lock()
# The learners who are in hand or in line, and whether more has come for each since.
_has_more: dict[int, bool] = {}


def start(learner_id: int) -> None:
    """Returns at once. A learner never has more than one thread."""
    with _lock:
        if learner_id not in _has_more:
            _threads.submit(_work, learner_id)
        _has_more[learner_id] = True


def resume() -> None:
    """Takes up what the last process left."""
    _threads.submit(guarded, _start_all)


def _start_all() -> None:
    owners = OwedCorrection.objects.values_list("message__conversation__owner", flat=True)
    for learner_id in set(owners):
        start(learner_id)


def _work(learner_id: int) -> None:
    with _lock:
        _has_more[learner_id] = False
    guarded(_correct_all, learner_id)
    guarded(_estimate, learner_id)
    with _lock:
        if _has_more[learner_id]:
            _threads.submit(_work, learner_id)
        else:
            del _has_more[learner_id]


def _correct_all(learner_id: int) -> None:
    for owed in corrections.owed_to(learner_id).select_related("message__conversation"):
        guarded(corrections.make, owed.message)
        if owed.message.mistakes.exists():
            notify(help_group(learner_id))


def _estimate(learner_id: int) -> None:
    if learner := User.objects.filter(pk=learner_id).first():
        estimates.refresh(learner)
        notify(help_group(learner_id))
