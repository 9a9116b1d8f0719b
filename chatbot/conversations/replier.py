"""Works through the queue, in the process that holds the model."""

import logging
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING
from uuid import UUID

from django.conf import settings
from django.db import close_old_connections

from cefr_models.errors import LevelchatError, Unavailable
from chatbot import dispatch
from chatbot.classes.changes import chat_changed
from chatbot.classes.lessons import with_usable_strategy
from chatbot.conversations import claims, turns
from chatbot.conversations.models import Conversation
from chatbot.logs import OUTAGES, without_text
from chatbot.tutoring import follow_up, placement
from chatbot.workers.chores import guarded, repeat

if TYPE_CHECKING:
    from decoding.bot import Bot

logger = logging.getLogger(__name__)

# A turn that is cut short this often may be what kills its workers.
MOST_TRIES = 4
_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_BETWEEN_LOADS = 5


class Replier:
    """`ring` has `answer_next` called soon, on a thread of the queue's."""

    def __init__(self, bot: "Bot", name: str, ring: Callable[[], None]) -> None:
        self._bot = bot
        self._name = name
        self._ring = ring
        self._lock = threading.Lock()
        self._in_hand: set[UUID] = set()

    @classmethod
    def load(cls, name: str, ring: Callable[[], None]) -> "Replier":
        logger.info("Loading the model ...")
        # Here and not at the top, because importing torch takes seconds.
        from decoding.bot import Bot

        while True:
            try:
                bot = Bot.load()
            except Unavailable as error:
                logger.warning("%s. Trying again ...", error)
                time.sleep(_SECONDS_BETWEEN_LOADS)
            else:
                dispatch.work_with(bot)
                return cls(bot, name, ring)

    def start(self) -> None:
        repeat(self._look_at_queue, _SECONDS_BETWEEN_LOOKS)
        follow_up.resume()
        logger.info("The model is ready.")

    def answer_next(self) -> None:
        """Safe to call any number of times, from any thread."""
        guarded(self._answer_next)

    def forget(self, conversations: list[str]) -> None:
        for conversation in conversations:
            self._bot.forget(conversation)

    def _look_at_queue(self) -> None:
        """Finds the turns whose ring was lost, or whose worker is busy or dead."""
        with self._lock:
            is_owed = self._has_room() and claims.open_to(self._name, self._in_hand).exists()
        if is_owed:
            self._ring()

    def _has_room(self) -> bool:
        return len(self._in_hand) < settings.REPLY_THREADS

    def _answer_next(self) -> None:
        with self._lock:
            conversation = claims.claim(self._name, self._in_hand) if self._has_room() else None
            if not conversation:
                return
            self._in_hand.add(conversation.pk)
        try:
            guarded(self._look_at_queue)
            self._answer(conversation)
        finally:
            with self._lock:
                self._in_hand.remove(conversation.pk)
        chat_changed(conversation)
        follow_up.start(conversation.owner_id)
        # If it was deleted in mid-reply, the bot has just cached it again.
        if not Conversation.objects.filter(pk=conversation.pk).exists():
            self.forget([str(conversation.pk)])
        self._look_at_queue()

    def _answer(self, conversation: Conversation) -> None:
        try:
            if conversation.tries > MOST_TRIES:
                raise LevelchatError(f"It was cut short {MOST_TRIES} times")
            # A learner who was waiting in line now sees the bot typing.
            chat_changed(conversation)
            if conversation.is_placing:
                return placement.answer(conversation, self._bot)
            request = with_usable_strategy(turns.request_for(conversation), conversation, self._bot)
            close_old_connections()
            turns.store_reply(conversation, request, self._bot.reply(request))
        except OUTAGES:
            raise  # The turn stays in the queue.
        except Exception as error:
            logger.error("A reply in chat %s failed: %s", conversation.pk, without_text(error))
            turns.store_failure(conversation)
