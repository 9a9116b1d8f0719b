"""One machine: the web process loads the model, and threads are its queue."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings

from cefr_models.errors import LevelchatError
from chatbot.conversations.models import Conversation
from chatbot.conversations.replier import Replier
from chatbot.notifications import EVERYONE, notify
from chatbot.workers.crew import ModelState

logger = logging.getLogger(__name__)

# The same at every start, so that a new process takes up the last one's turns at once.
NAME = "web"


class Here:
    def __init__(self) -> None:
        self._state: ModelState = "loading"
        self._started = threading.Lock()
        self._replier: Replier | None = None
        self._threads = ThreadPoolExecutor(settings.REPLY_THREADS, "reply")

    def start(self) -> None:
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._load, name="load-bot", daemon=True).start()

    def model_state(self) -> ModelState:
        return self._state

    def wake(self, conversation: Conversation | None = None) -> None:
        if self._replier:
            self._threads.submit(self._replier.answer_next)

    def forget(self, conversations: list[str]) -> None:
        if self._replier:
            self._replier.forget(conversations)

    def _load(self) -> None:
        try:
            self._replier = Replier.load(NAME, self.wake)
        except Exception as error:
            unexpected = not isinstance(error, LevelchatError)
            logger.error("The model could not be loaded: %s", error, exc_info=unexpected)
            self._state = "failed"
        else:
            self._state = "ready"
            self._replier.start()
        notify(EVERYONE)
