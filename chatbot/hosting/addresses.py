"""Where a request really comes from, and where a link must lead for someone else to open it."""

from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

from chatbot.hosting.environment import LOOPBACK_HOSTS, bracketed


def shared_link(request: HttpRequest, path: str) -> str:
    return request.build_absolute_uri(settings.SITE_URL + path)


def opens_only_here(link: str) -> bool:
    return bracketed(urlsplit(link).hostname or "") in LOOPBACK_HOSTS


def client_address(request: HttpRequest) -> str:
    """Each proxy adds its caller to X-Forwarded-For. What stands before that may be made up."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    client = _parsed(request.META.get("REMOTE_ADDR", ""))
    while client and forwarded and any(client in proxy for proxy in settings.TRUSTED_PROXIES):
        if not (caller := _parsed(forwarded.pop())):
            break
        client = caller
    return str(client or "")


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
