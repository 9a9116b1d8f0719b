"""A message's correction: owed once the reply is stored, and made when the model is free."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from chatbot import dispatch
from chatbot.conversations.models import Conversation, Message
from chatbot.tutoring.models import Mistake, OwedCorrection

# Past this, a learner's oldest go unchecked.
MOST_OWED = 20
_EARLIER_MESSAGES = 4


def are_on(chat: Conversation) -> bool:
    classroom = chat.classroom
    return chat.owner.wants_corrections and (classroom is None or classroom.gives_corrections)


def owe(answered: Conversation) -> None:
    message = answered.messages.filter(turn=answered.turn, role=Message.Role.LEARNER).first()
    if message and are_on(answered) and not answered.is_placing:
        OwedCorrection.objects.create(message=message)
        too_old = owed_to(answered.owner_id).values_list("pk", flat=True)[MOST_OWED:]
        OwedCorrection.objects.filter(pk__in=list(too_old)).delete()


def owed_to(learner_id: int) -> QuerySet[OwedCorrection]:
    """The newest first, since that is the one on the learner's screen."""
    return OwedCorrection.objects.filter(message__conversation__owner=learner_id).order_by("-pk")


def make(message: Message) -> None:
    """Blocks. If the model fails, the message is not tried again."""
    earlier = message.conversation.messages.unflagged().filter(pk__lt=message.pk).order_by("-id")
    context = [asdict(said.for_the_bot) for said in earlier[:_EARLIER_MESSAGES]][::-1]
    edits = []
    try:
        edits = dispatch.submit("correct", text=message.text, earlier=context).result()
    finally:
        _store(message, edits)


def found_in(chat: Conversation) -> QuerySet[Mistake]:
    mistakes = Mistake.objects.filter(message__conversation=chat).order_by("message", "start", "id")
    return mistakes if are_on(chat) else mistakes.none()


@transaction.atomic
def _store(message: Message, edits: list[dict[str, Any]]) -> None:
    was_owed, _ = OwedCorrection.objects.filter(message=message).delete()
    if was_owed:
        Mistake.objects.bulk_create(Mistake(message=message, **edit) for edit in edits)
