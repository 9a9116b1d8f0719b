from typing import Any

from django.core.management import call_command

from chatbot.management.base import JsonCommand
from chatbot.retention import purge


class Command(JsonCommand):
    help = "Delete what is older than LEVELCHAT_RETENTION_DAYS, and expired sessions."

    def handle(self, *args: str, **options: Any) -> None:
        call_command("migrate", interactive=False, verbosity=0)
        self.emit(**purge())
