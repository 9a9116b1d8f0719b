"""What keeps other sites' pages and scripts away from a learner's chats."""

import re
from collections.abc import Callable
from typing import Any

from channels.middleware import BaseMiddleware
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port, validate_host

View = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_PARAMETER = re.compile(rb";(?!\s*boundary=)[^;]*", re.IGNORECASE)


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


class PlainContentType(BaseMiddleware):
    """Drops the encodings that a request's type names, so that every form is read as UTF-8.

    Django would use any of Python's codecs. Some raise, and some give text that can't be stored.
    """

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = [
            (name, _PARAMETER.sub(b"", value) if name == b"content-type" else value)
            for name, value in scope["headers"]
        ]
        await self.inner(scope | {"headers": headers}, receive, send)


class SameOriginOnly(BaseMiddleware):
    """Refuses a socket opened by any page but ours.

    Channels' own validator ignores the port, which would let in every other app on localhost.
    """

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        host, origin = (
            headers.get(name, b"").decode("latin-1").lower() for name in (b"host", b"origin")
        )
        domain, _port = split_domain_port(host)
        known_host = validate_host(domain, settings.ALLOWED_HOSTS)
        own = [] if settings.SECURE_SSL_REDIRECT else [f"http://{host}", f"https://{host}"]
        same_origin = origin in {*own, *settings.CSRF_TRUSTED_ORIGINS}
        application = self.inner if known_host and same_origin else WebsocketDenier()
        await application(scope, receive, send)
