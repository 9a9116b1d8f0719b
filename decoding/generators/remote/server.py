"""Requests to the server. No error quotes an answer, which may echo a learner's text or the key."""

import re
from typing import Any, TypeVar

import requests
from pydantic import BaseModel, ValidationError
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ReadTimeoutError
from urllib3.util import Retry

from cefr_models.errors import LevelchatError, Unavailable
from decoding.generators.remote.answers import Choice, Completion, Models
from decoding.generators.remote.settings import RemoteSettings

Answer = TypeVar("Answer", bound=BaseModel)

_CONNECT_SECONDS = 5
_KEPT_CONNECTIONS = 256
_MOST_ANSWER_BYTES = 16 * 10**6
_BUSY = (408, 429, 502, 503, 504)
_RETRY = Retry(
    total=2,
    # Each of these may have cost the server a whole answer, and the learner a whole time-out.
    read=1,
    allowed_methods=None,
    status_forcelist=(*_BUSY, 500),
    backoff_factor=0.5,
    backoff_jitter=0.5,
    # A learner is waiting.
    respect_retry_after_header=False,
    raise_on_status=False,
)
_TOO_LONG = re.compile(rb"context[ _](?:size|length|window)|too long", re.I)


class Refused(LevelchatError):
    """The server objects to something in the request, so another request may do."""


class TooLong(Refused):
    pass


class BadAnswer(LevelchatError):
    pass


class Server:
    def __init__(self, settings: RemoteSettings, model: str) -> None:
        self.model = model
        self.title = f"The model server at {settings.url}"
        self._settings = settings
        self._session = requests.Session()
        # As `auth`, because a .netrc file would win over a plain header.
        self._session.auth = self._signed
        adapter = HTTPAdapter(pool_maxsize=_KEPT_CONNECTIONS, max_retries=_RETRY)
        self._session.mount("http://", adapter)
        self._session.mount("https://", adapter)

    def complete(self, body: dict[str, Any]) -> list[Choice]:
        """At least one choice."""
        return self._ask("chat/completions", Completion, {"model": self.model, **body}).choices

    def models(self) -> list[str]:
        """Empty, if it does not list them."""
        try:
            return [model.id for model in self._ask("models", Models).data]
        except (Refused, BadAnswer):
            return []

    def _signed(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._settings.key:
            request.headers["Authorization"] = f"Bearer {self._settings.key}"
        return request

    def _ask(self, path: str, kind: type[Answer], body: dict[str, Any] | None = None) -> Answer:
        seconds, content = self._settings.seconds, bytearray()
        try:
            with self._session.request(
                "POST" if body else "GET",
                f"{self._settings.url}/{path}",
                json=body,
                timeout=(min(seconds, _CONNECT_SECONDS), seconds),
                allow_redirects=False,
                stream=True,
            ) as response:
                for chunk in response.iter_content(2**16):
                    content += chunk
                    if len(content) > _MOST_ANSWER_BYTES:
                        raise BadAnswer(f"{self.title} gave an answer that is far too large")
        except requests.RequestException as error:
            raise Unavailable(f"{self.title} {self._failure(error)}") from None
        if response.status_code != 200:
            raise self._objection(response.status_code, content)
        try:
            return kind.model_validate_json(content)
        except ValidationError:
            raise BadAnswer(f"{self.title} gave an answer that is not in OpenAI's format") from None

    def _failure(self, error: requests.RequestException) -> str:
        cause = error.args[0] if error.args else None
        if isinstance(getattr(cause, "reason", cause), ReadTimeoutError):
            return f"did not answer in {self._settings.seconds:g} s (LEVELCHAT_REMOTE_TIMEOUT)"
        if isinstance(error, requests.exceptions.SSLError):
            return "does not speak HTTPS, or its certificate is not trusted"
        return "can't be reached, or broke off: check that it runs, and LEVELCHAT_REMOTE_URL"

    def _objection(self, status: int, content: bytearray) -> LevelchatError:
        def saying(what: str) -> str:
            return f"{self.title} {what} (HTTP {status})"

        if status in (401, 403):
            fault = "refused the key in" if self._settings.key else "wants a key in"
            return LevelchatError(saying(f"{fault} LEVELCHAT_REMOTE_KEY"))
        if 300 <= status < 400:
            return LevelchatError(saying("redirects: put the new address in LEVELCHAT_REMOTE_URL"))
        if status in _BUSY:
            return Unavailable(saying("is busy, or not ready"))
        if status in (404, 405):
            return Refused(saying(f"has no model {self.model!r}, or the address lacks its /v1"))
        if status == 413 or _TOO_LONG.search(content):
            return TooLong(saying("has too small a context for the message"))
        # A chat template that raises is a 500 on llama-server.
        return Refused(saying("could not answer the request: see its log"))
