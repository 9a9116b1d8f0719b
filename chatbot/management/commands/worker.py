from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from cefr_models.errors import LevelchatError
from chatbot.startup import prepare, stop_now


class Command(BaseCommand):
    help = "Load the model and answer for the web processes, on this machine or others."
    requires_system_checks = []

    def handle(self, *args: str, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise LevelchatError("A worker needs LEVELCHAT_REDIS_URL: see docs/operations.md")
        prepare(self)
        from chatbot.workers.worker import work

        work()
        stop_now()
