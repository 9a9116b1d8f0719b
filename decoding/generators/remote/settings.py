"""Where the server is. No error quotes a setting, since a key may have been put in any of them."""

import os
import re
from dataclasses import dataclass, field

from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

from cefr_models.errors import LevelchatError

_DEFAULT_SECONDS = 60
_MOST_SECONDS = 3600


@dataclass(frozen=True)
class RemoteSettings:
    url: str
    key: str = field(default="", repr=False)
    seconds: float = _DEFAULT_SECONDS
    tokenizer: str = ""

    @classmethod
    def from_environment(cls) -> "RemoteSettings | None":
        url, key, seconds, tokenizer = (
            os.environ.get(f"LEVELCHAT_REMOTE_{name}", "").strip()
            for name in ("URL", "KEY", "TIMEOUT", "TOKENIZER")
        )
        if not url:
            return None
        if not re.fullmatch(r"[!-~]*", key):
            raise LevelchatError("LEVELCHAT_REMOTE_KEY has a space or a character outside ASCII")
        return cls(_base(url), key, _seconds(seconds) if seconds else _DEFAULT_SECONDS, tokenizer)


def _base(url: str) -> str:
    if re.search(r"[@?#]", url):
        raise LevelchatError(
            "LEVELCHAT_REMOTE_URL may have no user name, password or query: "
            "put the key in LEVELCHAT_REMOTE_KEY"
        )
    try:
        parts = parse_url(url)
        if parts.scheme in ("http", "https") and parts.host:
            return parts.url.rstrip("/")
    except LocationParseError:
        pass
    raise LevelchatError("LEVELCHAT_REMOTE_URL is not an address like http://localhost:8080/v1")


def _seconds(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?", text) or not 0 < float(text) <= _MOST_SECONDS:
        raise LevelchatError(
            f"LEVELCHAT_REMOTE_TIMEOUT is not a number of seconds, over 0 and up to {_MOST_SECONDS}"
        )
    return float(text)
