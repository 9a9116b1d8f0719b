import os
import sys
from typing import Any
from urllib.parse import urljoin

from django.core.management import BaseCommand, CommandParser, call_command

from cefr_models.errors import LevelchatError
from chatbot.accounts.invitations import first_invitation
from chatbot.checks import register_slow_checks
from chatbot.conversations.replier import replier


class Command(BaseCommand):
    help = "Serve Levelchat on this computer."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free port")

    def handle(self, *args: str, port: int, **options: Any) -> None:
        if not 0 <= port <= 65535:
            raise LevelchatError(f"{port} is not a port: use a number from 0 to 65535")
        call_command("migrate", interactive=False, verbosity=0)
        register_slow_checks()
        self.check()
        self.invitation = first_invitation()

        # Importing Daphne installs Twisted's reactor, which is slow and not for `help serve`.
        from chatbot.server import serve

        serve(port, on_listening=self.begin)
        # A download or a forward pass cannot be interrupted, and Python would wait for it.
        # Nothing is lost: unanswered turns are in the database for the next start.
        sys.stderr.flush()
        os._exit(0)

    def begin(self, address: str) -> None:
        self.stderr.write(f"Levelchat is at {address} (Ctrl-C stops it)", style_func=str)
        if self.invitation:
            link = urljoin(address, self.invitation.get_absolute_url())
            self.stderr.write(f"To become its first teacher, open {link}", style_func=str)
        replier.start()
