from typing import Any

from django.core.management import call_command
from django.db.models import OuterRef, Subquery

from chatbot.conversations.models import Message
from chatbot.management.base import JsonCommand


class Command(JsonCommand):
    help = "List the replies that learners have reported."

    def handle(self, *args: str, **options: Any) -> None:
        call_command("migrate", interactive=False, verbosity=0)
        asked = Message.objects.filter(
            conversation=OuterRef("conversation"), turn=OuterRef("turn"), role=Message.Role.LEARNER
        )
        replies = Message.objects.filter(reported=True)
        for reply in replies.annotate(asked=Subquery(asked.values("text"))):
            self.emit(time=reply.created_at.isoformat(), learner=reply.asked, reply=reply.text)
