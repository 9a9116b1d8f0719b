"""Which of this computer's addresses `serve` listens on, answers to and announces."""

import io
import re
import socket
from collections.abc import Iterator
from ipaddress import ip_address

import psutil
import segno
from django.conf import settings
from django.utils.termcolors import colorize

from cefr_models.errors import LevelchatError
from chatbot.hosting.environment import bracketed

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
# Adapters of containers, virtual machines and VPNs, which no phone in the room can reach.
_VIRTUAL = re.compile(r"docker|br-|bridge|veth|vir|vbox|vm|lx|podman|u?tun|tap|wg|tailscale", re.I)


def own_addresses() -> list[str]:
    """The likeliest to be the room's network comes first."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = sorted(
        (bool(_VIRTUAL.match(name)), address.is_link_local, not address.is_private, str(address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
        if not (address := ip_address(entry.address)).is_loopback
    )
    return [address for *_, address in found]


class Listening:
    def __init__(self, host: str | None, lan: bool) -> None:
        named = LOOPBACK if host == "localhost" else host or (EVERYWHERE if lan else LOOPBACK)
        try:
            address = ip_address(named.strip("[]"))
        except ValueError:
            raise LevelchatError(f"--host needs an address like 0.0.0.0, not {host!r}") from None
        self.host, self.lan = str(address), lan
        self._from_here = LOOPBACK if address.is_unspecified else bracketed(self.host)
        self._from_outside = [] if address.is_loopback else [self._from_here]
        if address.is_unspecified:
            self._from_outside = own_addresses()
        if lan and not self._from_outside:
            raise LevelchatError("--lan found no network. Join one, or start a hotspot.")

    def open(self, port: int) -> str:
        """Call once the port is known. Gives the address for whoever sits at this computer."""
        self._port, self._configured = port, settings.SITE_URL
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, self._from_here, *self._from_outside]
        if self.lan:
            name = socket.gethostname().partition(".")[0]
            settings.ALLOWED_HOSTS += [name, f"{name}.local"]
            settings.SITE_URL = self._configured or self._url(self._from_outside[0])
        return self._configured or self._url(self._from_here)

    def announcement(self, in_colour: bool) -> Iterator[str]:
        here = f"{self._url(self._from_here)}/"
        where = f"{self._configured}/, served from {here}" if self._configured else here
        yield f"Levelchat is at {where} (Ctrl-C stops it)"
        if not self.lan:
            return
        yield f"Learners on this network open {settings.SITE_URL}/ or scan this:"
        for line in _qr_code(f"{settings.SITE_URL}/"):
            # The blocks are the light parts, so a light terminal would show a negative.
            yield colorize(line, fg="white", bg="black") if in_colour else line
        if not self._configured and (others := self._from_outside[1:]):
            yield f"If they cannot, add --host with another address: {', '.join(others)}"

    def _url(self, host: str) -> str:
        return f"http://{host}:{self._port}"


def _qr_code(link: str) -> list[str]:
    drawn = io.StringIO()
    segno.make_qr(link).terminal(drawn, compact=True)
    return drawn.getvalue().splitlines()
