from typing import Any

from django.core.management import call_command

from chatbot.accounts.models import User
from chatbot.management.base import JsonCommand


class Command(JsonCommand):
    help = "List the teachers. `changepassword USERNAME` gives one a new password."

    def handle(self, *args: str, **options: Any) -> None:
        call_command("migrate", interactive=False, verbosity=0)
        for teacher in User.objects.filter(is_teacher=True).order_by("username"):
            classes = {room.grouped_code: room.name for room in teacher.classrooms.all()}
            self.emit(username=teacher.username, name=teacher.name, classes=classes)
