"""A conversation's socket. It stores and reads; the replier does the slow work."""

import re
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qs
from uuid import UUID

from channels.db import database_sync_to_async

from cefr_models.levels import Level
from chatbot.accounts.access import may_chat
from chatbot.classes.changes import chat_changed
from chatbot.conversations import turns
from chatbot.conversations.frames import (
    Frame,
    Report,
    Retry,
    Say,
    SetLevel,
    clean_text,
    parse_frame,
)
from chatbot.conversations.models import Conversation, Message
from chatbot.conversations.refusals import Refusal
from chatbot.conversations.updates import update_for
from chatbot.notifications import EVERYONE, chat_group
from chatbot.sockets import NOT_FOUND, SignedInConsumer
from chatbot.workers.crew import crew


class OwnChatConsumer(SignedInConsumer):
    """A socket for the chat's owner, which gets an update on connecting and on every change."""

    read_update: Callable[[], Awaitable[dict[str, Any]]]

    @property
    def conversation_id(self) -> UUID:
        return self.scope["url_route"]["kwargs"]["pk"]

    async def websocket_connect(self, message: dict[str, Any]) -> None:
        # `serve` has done this already; another ASGI server has not.
        crew().start()
        await super().websocket_connect(message)
        await self.send_update()

    async def changed(self, event: dict[str, Any]) -> None:
        await self.send_update()

    async def send_update(self) -> None:
        try:
            await self.send_json(await self.read_update())
        except Conversation.DoesNotExist:
            await self.close(NOT_FOUND)

    def conversation(self) -> Conversation:
        """Raises if it is out of the user's reach. Every read and write asks again."""
        user = self.current_user()
        if not may_chat(user):
            raise Conversation.DoesNotExist
        return Conversation.objects.owned_by(user).get(pk=self.conversation_id)


class ChatConsumer(OwnChatConsumer):
    async def websocket_connect(self, message: dict[str, Any]) -> None:
        self.last_message_id = _already_seen(self.scope["query_string"])
        self.listen_to(chat_group(self.conversation_id), EVERYONE)
        await super().websocket_connect(message)

    async def receive(self, text_data: str | None = None, **kwargs: Any) -> None:
        client_id = None
        try:
            frame = parse_frame(text_data)
            client_id = frame.id if isinstance(frame, Say) else None
            await self.obey(frame)
        except Refusal as refusal:
            await self.send_json(refusal.frame(client_id))
        except Conversation.DoesNotExist:
            pass  # The update below closes the socket.
        else:
            if client_id:
                await self.send_json({"type": "ack", "id": client_id})
        await self.send_update()

    @database_sync_to_async
    def read_update(self) -> dict[str, Any]:
        update = update_for(self.conversation(), after=self.last_message_id)
        if update["messages"]:
            self.last_message_id = update["messages"][-1]["id"]
        return update

    @database_sync_to_async
    def obey(self, frame: Frame) -> None:
        conversation = self.conversation()
        match frame:
            case Say():
                turns.accept_message(conversation.pk, frame.id, clean_text(frame.text))
            case Retry():
                turns.retry(conversation.pk)
            case SetLevel():
                turns.choose_level(conversation, Level[frame.level])
            case Report():
                reply = conversation.messages.filter(pk=frame.message, role=Message.Role.BOT)
                reply.update(reported=frame.reported, report_seen=False)
            case _:
                return
        crew().wake(conversation)
        chat_changed(conversation)


def _already_seen(query_string: bytes) -> int:
    after = parse_qs(query_string.decode("latin-1")).get("after", [""])[0]
    return int(after) if re.fullmatch(r"[0-9]{1,18}", after) else 0
