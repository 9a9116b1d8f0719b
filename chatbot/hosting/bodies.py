"""Refuses an oversized request as it arrives. Daphne would first store all of it."""

from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from django.conf import settings

from cefr_models.tables import MAX_TABLE_BYTES

# With room to spare, so that a file just past its limit gets its own form's message.
MAX_UPLOAD_BYTES = MAX_TABLE_BYTES + 1_000_000
# A browser that is cut off while it sends shows a network error, and not the answer.
_SECONDS_TO_READ_THE_ANSWER = 10
_REASON = f"That is too large to send. No file may be over {MAX_TABLE_BYTES // 10**6} MB.\n"
_REFUSAL = (
    "HTTP/1.1 413 Content Too Large\r\nConnection: close\r\nContent-Type: text/plain\r\n"
    f"Content-Length: {len(_REASON)}\r\n\r\n{_REASON}"
).encode()


class BoundedRequest(WebRequest):
    is_refused = False

    def __init__(self, *arguments: Any) -> None:
        # Twisted would parse each form for nothing, while every socket waits.
        super().__init__(*arguments, parsePOSTFormSubmission=False)

    def gotLength(self, length: int | None) -> None:
        has_files = (self.getHeader(b"Content-Type") or b"").lower().startswith(b"multipart/")
        self.room = MAX_UPLOAD_BYTES if has_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        super().gotLength(length)
        if length and length > self.room:
            self.requestHeaders.removeHeader(b"Expect")
            self.refuse()

    def handleContentChunk(self, data: bytes) -> None:
        if self.is_refused:
            return
        self.room -= len(data)
        if self.room < 0:
            self.refuse()
        else:
            super().handleContentChunk(data)

    def requestReceived(self, *request_line: bytes) -> None:
        if self.is_refused:
            self.channel.loseConnection()
        else:
            super().requestReceived(*request_line)

    def refuse(self) -> None:
        self.is_refused = True
        self.channel.write(_REFUSAL)
        self.channel.callLater(_SECONDS_TO_READ_THE_ANSWER, self.transport.abortConnection)


def bound_requests(factory: HTTPFactory) -> None:
    build = factory.buildProtocol

    def build_bounded(address: Any) -> Any:
        protocol = build(address)
        protocol.requestFactory = BoundedRequest
        return protocol

    factory.buildProtocol = build_bounded
