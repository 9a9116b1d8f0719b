"""Everything that is kept about one user: handing it over, and deleting it."""

from dataclasses import asdict
from typing import Any

from django.db import transaction

from cefr_models.levels import Level
from chatbot.accounts.models import User
from chatbot.classes import enrolment
from chatbot.classes.models import membership_of
from chatbot.conversations.deletion import delete_conversations
from chatbot.conversations.models import Conversation, Message
from chatbot.notifications import notify, user_group
from chatbot.tutoring.models import ClassEstimate
from chatbot.vocabulary.exports import exported as exported_word

_ESTIMATE_FIELDS = ("level", "low", "high", "words", "struggle")


def exported(user: User) -> dict[str, Any]:
    """Without alerts: whoever holds a child's phone must not find a deleted call for help."""
    membership = membership_of(user)
    chats = Conversation.objects.owned_by(user).prefetch_related(
        "messages__mistakes", "messages__help_uses"
    )
    return {
        "name": user.name,
        "email": user.email,
        "since": user.date_joined,
        "class": membership and membership.classroom.name,
        "level": membership and membership.target.name,
        "wants_corrections": user.wants_corrections,
        "words": [exported_word(word) for word in user.saved_words.order_by("id")],
        "estimates": list(user.estimates.values("day", *_ESTIMATE_FIELDS)),
        "estimate_for_teacher": (
            ClassEstimate.objects.filter(member=user.pk).values(*_ESTIMATE_FIELDS).first()
        ),
        "chats": [
            {
                "about": str(chat.topic_guide.name),
                "level": chat.level_code,
                "teacher_can_read": chat.membership is not None,
                "review_words": chat.review_words,
                "messages": [_exported_message(message) for message in chat.messages.all()],
            }
            for chat in chats.order_by("created_at")
        ],
    }


@transaction.atomic
def erase(user: User) -> None:
    if membership := membership_of(user):
        enrolment.leave(membership)
    delete_conversations(user.conversations.all())
    notify(user_group(user.pk))
    user.delete()


def _exported_message(message: Message) -> dict[str, Any]:
    said = {"time": message.created_at, "role": message.role, "text": message.text}
    if message.target_level is None:
        return said | {"corrections": [asdict(m.edit) for m in message.mistakes.all()]}
    return said | {
        "target_level": Level(message.target_level).name,
        "measured_level": message.measured_level,
        "safety": message.safety or None,
        "reported": message.reported,
        "help_asked": sorted(use.kind for use in message.help_uses.all()),
    }
