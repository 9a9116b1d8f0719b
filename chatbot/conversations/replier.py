"""The threads that load the bot and work through the queue."""

import logging
import threading
import time
from typing import TYPE_CHECKING, Literal
from uuid import UUID

from django.conf import settings
from django.db import close_old_connections

from cefr_models.errors import LevelchatError
from chatbot import dispatch
from chatbot.classes.changes import chat_changed
from chatbot.classes.lessons import with_usable_strategy
from chatbot.conversations import turns
from chatbot.conversations.models import Conversation
from chatbot.logs import without_text
from chatbot.notifications import EVERYONE, notify
from chatbot.tutoring import follow_up, placement

if TYPE_CHECKING:
    from decoding.bot import Bot

logger = logging.getLogger(__name__)

SECONDS_AFTER_DATABASE_FAULT = 2


class Replier:
    def __init__(self) -> None:
        self.model_state: Literal["loading", "ready", "failed"] = "loading"
        self._bot: Bot | None = None
        self._started = threading.Lock()
        self._queue_changed = threading.Condition()
        self._claimed: set[UUID] = set()

    def start(self) -> None:
        """Returns at once. Only the first call does anything."""
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._load, name="load-bot", daemon=True).start()

    def wake(self) -> None:
        """Call after a turn has joined the queue."""
        with self._queue_changed:
            self._queue_changed.notify()

    def forget(self, conversation_id: UUID) -> None:
        if self._bot is not None:
            self._bot.forget(str(conversation_id))

    def _load(self) -> None:
        logger.info("Loading the model ...")
        try:
            # Here and not at the top, because importing torch takes seconds.
            from decoding.bot import Bot

            self._bot = bot = Bot.load()
            dispatch.work_with(bot)
        except Exception as error:
            unexpected = not isinstance(error, LevelchatError)
            logger.error("The model could not be loaded: %s", error, exc_info=unexpected)
            self.model_state = "failed"
        else:
            logger.info("The model is ready.")
            self.model_state = "ready"
            for _ in range(settings.REPLY_THREADS):
                threading.Thread(target=self._work, args=[bot], name="reply", daemon=True).start()
            follow_up.resume()
        notify(EVERYONE)

    def _work(self, bot: "Bot") -> None:
        while True:
            try:
                self._answer_next(bot)
            except Exception as error:
                # Not even the failure could be stored, so the turn is still in the queue.
                logger.error("The queue is stuck: %s", without_text(error))
                time.sleep(SECONDS_AFTER_DATABASE_FAULT)
            close_old_connections()

    def _answer_next(self, bot: "Bot") -> None:
        conversation = self._claim()
        try:
            # A learner who was waiting in line now sees the bot typing.
            chat_changed(conversation)
            if conversation.is_placing:
                placement.answer(conversation, bot)
            else:
                request = with_usable_strategy(turns.request_for(conversation), conversation, bot)
                turns.store_reply(conversation, request, bot.reply(request))
        except Exception as error:
            logger.error("A reply in chat %s failed: %s", conversation.pk, without_text(error))
            turns.store_failure(conversation)
        finally:
            with self._queue_changed:
                self._claimed.remove(conversation.pk)
                self._queue_changed.notify()
        chat_changed(conversation)
        follow_up.start(conversation.owner_id)
        # If it was deleted in mid-reply, the bot has just cached it again.
        if not Conversation.objects.filter(pk=conversation.pk).exists():
            self.forget(conversation.pk)

    def _claim(self) -> Conversation:
        with self._queue_changed:
            while True:
                unclaimed = Conversation.objects.queued().exclude(pk__in=self._claimed)
                if conversation := unclaimed.with_class().select_related("owner").first():
                    self._claimed.add(conversation.pk)
                    return conversation
                self._queue_changed.wait()


replier = Replier()
