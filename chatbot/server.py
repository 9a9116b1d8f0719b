"""Daphne, run inside this process."""

from collections.abc import Callable
from typing import Any

from daphne.server import Server
from django.conf import settings

from cefr_models.errors import LevelchatError
from chatbot.asgi import application

LOOPBACK = "127.0.0.1"


class ReportingServer(Server):
    """Keeps the reason why it cannot listen, which Daphne would only log."""

    refusal: OSError | None = None

    def listen_error(self, failure: Any) -> None:
        self.refusal = failure.value.socketError
        self.stop()


def serve(port: int, on_listening: Callable[[str], None]) -> None:
    """Serves until the process is interrupted."""

    def announce() -> None:
        host, bound_port = server.listening_addresses[0]
        on_listening(f"http://{host}:{bound_port}/")

    server = ReportingServer(
        application,
        endpoints=[f"tcp:port={port}:interface={LOOPBACK}"],
        websocket_max_message_size=settings.MAX_FRAME_BYTES,
        websocket_max_frame_size=settings.MAX_FRAME_BYTES,
        ready_callable=announce,
    )
    server.run()
    if server.refusal:
        raise LevelchatError(
            f"Cannot use port {port}: {server.refusal.strerror}. Choose another with --port."
        )
