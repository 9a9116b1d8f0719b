from typing import Any
from urllib.parse import urljoin

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from cefr_models.errors import LevelchatError
from chatbot.accounts.invitations import first_invitation
from chatbot.hosting.listening import Listening
from chatbot.retention import purge
from chatbot.startup import prepare, stop_now
from chatbot.workers.chores import repeat
from chatbot.workers.crew import crew

SECONDS_BETWEEN_PURGES = 3600


class Command(BaseCommand):
    help = "Serve Levelchat on this computer, or to its network."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free port")
        parser.add_argument("--lan", action="store_true", help="serve the local network too")
        parser.add_argument("--host", metavar="ADDRESS", help="listen there, such as 0.0.0.0")

    def handle(self, *args: str, port: int, **options: Any) -> None:
        if not 0 <= port <= 65535:
            raise LevelchatError(f"{port} is not a port: use a number from 0 to 65535")
        self.listening = Listening(options["host"], options["lan"])
        prepare(self, loads_model=not settings.REDIS_URL)
        self.invitation = first_invitation()

        # Importing Daphne installs Twisted's reactor, which is slow and not for `help serve`.
        from chatbot.server import serve

        serve(self.listening.host, port, on_listening=self.begin)
        stop_now()

    def begin(self, port: int) -> None:
        address = self.listening.open(port)
        self.stderr.write("\n".join(self.listening.announcement(self.stderr.isatty())), str)
        if self.invitation:
            link = urljoin(address, self.invitation.get_absolute_url())
            self.stderr.write(f"To become its first teacher, open {link}", style_func=str)
        crew().start()
        repeat(purge, SECONDS_BETWEEN_PURGES)
