"""What every socket shares: it lasts only as long as its user's access does."""

import logging
from importlib import import_module
from typing import Any

from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest

from chatbot import notifications
from chatbot.accounts.models import Visitor
from chatbot.logs import OUTAGES, without_text

logger = logging.getLogger(__name__)

# The same for a thing that is deleted and for one that is someone else's.
NOT_FOUND = 4404
TRY_AGAIN = 4503


class SignedInConsumer(AsyncJsonWebsocketConsumer):
    async def dispatch(self, message: dict[str, Any]) -> None:
        try:
            await super().dispatch(message)
        except OUTAGES as error:
            logger.error("A socket was closed: %s", without_text(error))
            if message["type"] == "websocket.disconnect":
                raise StopConsumer from None
            # The page comes back, and sends again whatever was not acknowledged.
            await self.close(TRY_AGAIN)

    def listen_to(self, *groups: str) -> None:
        """Call before connecting, so that no change falls between that and the first read."""
        self.groups = [*groups, notifications.user_group(self.scope["user"].pk)]
        notifications.deliver_on_running_loop()

    def current_user(self) -> Visitor:
        """Read afresh, because the scope's user is whoever was signed in at the handshake."""
        request = HttpRequest()
        store = import_module(settings.SESSION_ENGINE).SessionStore
        request.session = store(self.scope["session"].session_key)
        return get_user(request)
