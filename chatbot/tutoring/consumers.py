"""A chat's second socket, for help. It awaits the model, and holds no thread meanwhile."""

import asyncio
import logging
from concurrent.futures import Future
from typing import Any

from channels.db import database_sync_to_async
from django.db import transaction

from chatbot import dispatch
from chatbot.conversations.consumers import OwnChatConsumer
from chatbot.conversations.frames import Sync, parse_with
from chatbot.conversations.models import Conversation
from chatbot.conversations.refusals import Refusal
from chatbot.logs import without_text
from chatbot.notifications import help_group
from chatbot.tutoring import corrections, desk, estimates
from chatbot.tutoring.frames import FRAMES, AboutReply, AboutWord, Audio, Question
from chatbot.tutoring.models import PendingHelp
from chatbot.tutoring.recording import Recording
from chatbot.workers.crew import crew

logger = logging.getLogger(__name__)


class HelpConsumer(OwnChatConsumer):
    async def websocket_connect(self, message: dict[str, Any]) -> None:
        self.recording = Recording()
        self.jobs: dict[asyncio.Task[None], Future[Any]] = {}
        self.is_open = True
        self.listen_to(help_group(self.scope["user"].pk))
        await super().websocket_connect(message)

    async def disconnect(self, code: int) -> None:
        """A job that has begun keeps its place until it ends, so reconnecting wins nothing."""
        self.is_open = False
        for job in self.jobs.values():
            job.cancel()

    async def receive(self, text_data: str | None = None, **kwargs: Any) -> None:
        frame_id = None
        try:
            frame = parse_with(FRAMES, text_data)
            if isinstance(frame, Sync):
                return await self.send_update()
            frame_id = frame.id
            if isinstance(frame, Audio):
                self.recording.add(frame.at, frame.data)
                await self.send_json({"type": "answer", "id": frame.id, "result": None})
            else:
                await self.begin(frame)
        except Refusal as refusal:
            await self.send_json(refusal.frame(frame_id))
        except Conversation.DoesNotExist:
            await self.send_update()

    async def begin(self, frame: Question) -> None:
        order, place = await self.take_order(frame)
        job = dispatch.submit(frame.type, **order.arguments)
        task = asyncio.create_task(self.finish(frame.id, job, order, place))
        self.jobs[task] = job
        task.add_done_callback(self.jobs.pop)
        await self.send_json({"type": "ack", "id": frame.id})

    async def finish(
        self, frame_id: int, job: Future[Any], order: desk.Order, place: PendingHelp
    ) -> None:
        try:
            async with asyncio.timeout(desk.LONGEST_WAIT.total_seconds()):
                result = await asyncio.wrap_future(job)
            answer = {"type": "answer", "id": frame_id, "result": await self.present(order, result)}
        except Conversation.DoesNotExist:
            answer = Refusal("help_failed").frame(frame_id)
        except Exception as error:
            logger.error("Help in chat %s failed: %s", self.conversation_id, without_text(error))
            answer = Refusal("help_failed").frame(frame_id)
        finally:
            await database_sync_to_async(place.delete)()
        if self.is_open:
            await self.send_json(answer)

    @database_sync_to_async
    @transaction.atomic
    def take_order(self, frame: Question) -> tuple[desk.Order, PendingHelp]:
        chat = self.conversation()
        match frame:
            case AboutWord():
                order = desk.about_word(chat, frame)
            case AboutReply():
                order = desk.about_reply(chat, frame)
            case _:
                order = desk.Order({"recording": self.recording.take()})
        if crew().model_state() != "ready":
            raise Refusal("not_ready")
        return order, desk.reserve(chat.owner_id)

    @database_sync_to_async
    def present(self, order: desk.Order, result: Any) -> Any:
        self.conversation()
        return order.present(result)

    @database_sync_to_async
    def read_update(self) -> dict[str, Any]:
        chat = self.conversation()
        fields = ("message", "start", "end", "replacement", "kind", "reason")
        return {
            "type": "update",
            "mistakes": list(corrections.found_in(chat).values(*fields)),
            "step": estimates.step_for(chat),
        }
