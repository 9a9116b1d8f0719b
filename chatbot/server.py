"""Daphne, run inside this process."""

import errno
from collections.abc import Callable
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server
from django.conf import settings

from cefr_models.errors import LevelchatError
from chatbot.asgi import application
from chatbot.hosting.bodies import bound_requests


class ReportingServer(Server):
    """Keeps the reason why it cannot listen, which Daphne would only log."""

    refusal: OSError | None = None

    def listen_error(self, failure: Any) -> None:
        self.refusal = failure.value.socketError
        self.stop()


def serve(host: str, port: int, on_listening: Callable[[int], None]) -> None:
    """Serves until the process is interrupted."""

    def announce() -> None:
        bound_requests(server.http_factory)
        on_listening(server.listening_addresses[0][1])

    server = ReportingServer(
        application,
        endpoints=build_endpoint_description_strings(host, port),
        websocket_max_message_size=settings.MAX_FRAME_BYTES,
        websocket_max_frame_size=settings.MAX_FRAME_BYTES,
        ready_callable=announce,
    )
    server.run()
    if server.refusal and server.refusal.errno == errno.EADDRNOTAVAIL:
        raise LevelchatError(f"{host} is not an address of this computer. Check --host.")
    if server.refusal:
        raise LevelchatError(
            f"Cannot use port {port}: {server.refusal.strerror}. Choose another with --port."
        )
