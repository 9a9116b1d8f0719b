"""LEVELCHAT_URL and LEVELCHAT_PROXIES, as the settings need them."""

import os
import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit

from cefr_models.errors import LevelchatError

LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
_USUAL_PORTS = {"http": 80, "https": 443}


def site_url() -> str:
    """Written as a browser writes an origin, or empty."""
    typed = os.environ.get("LEVELCHAT_URL", "").strip()
    try:
        return typed and _origin(typed)
    except (KeyError, ValueError):
        raise LevelchatError(
            "LEVELCHAT_URL must be like https://chat.example.org, with nothing after the name "
            f"or port, not {typed!r}"
        ) from None


def allowed_hosts(url: str) -> list[str]:
    named = urlsplit(url).hostname
    return [*LOOPBACK_HOSTS, *([bracketed(named)] if named else [])]


def trusted_proxies() -> list[IPv4Network | IPv6Network]:
    listed = os.environ.get("LEVELCHAT_PROXIES") or "127.0.0.1,::1"
    try:
        return [ip_network(part, strict=False) for part in listed.replace(",", " ").split()]
    except ValueError:
        raise LevelchatError(
            f"LEVELCHAT_PROXIES must be addresses or networks like 10.0.0.0/8, not {listed!r}"
        ) from None


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _origin(url: str) -> str:
    parts = urlsplit(url)
    host = (parts.hostname or "").encode("idna").decode()
    extras = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
    if extras or not re.fullmatch(r"[a-z0-9:][a-z0-9.:-]*", host):
        raise ValueError(url)
    port = "" if parts.port in {_USUAL_PORTS[parts.scheme], None} else f":{parts.port}"
    return f"{parts.scheme}://{bracketed(host)}{port}"
