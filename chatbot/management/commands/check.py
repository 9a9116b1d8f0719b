from typing import Any

from django.core.management.commands import check

from chatbot.checks import register_slow_checks


class Command(check.Command):
    def handle(self, *app_labels: Any, **options: Any) -> None:
        register_slow_checks()
        super().handle(*app_labels, **options)
