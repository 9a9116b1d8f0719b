import json
from typing import Any

from django.core.management import BaseCommand


class JsonCommand(BaseCommand):
    """A command that needs no database and prints its results as JSON Lines."""

    requires_system_checks = []

    def emit(self, **result: Any) -> None:
        self.stdout.write(json.dumps(result))
        self.stdout.flush()


def comma_separated(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]
