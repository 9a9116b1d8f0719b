"""The life of a safety alert: nothing that a learner does can hide one from their teacher."""

from django.db.models import QuerySet

from chatbot.classes.models import Classroom, Membership
from chatbot.conversations.models import Alert, Conversation

URGENT = ("self-harm", "abuse")


def raise_alert(asked: Conversation, category: str, text: str) -> None:
    """`asked` is as it was when the bot began: the chat or its owner may have gone since."""
    member = asked.membership
    if member is None or not Classroom.objects.filter(pk=member.classroom_id).exists():
        return
    in_class = Membership.objects.filter(pk=member.pk, classroom=member.classroom_id).exists()
    Alert.objects.create(
        classroom_id=member.classroom_id,
        learner_id=member.pk if in_class else None,
        learner_name=asked.owner.name,
        conversation=Conversation.objects.read_in(member.classroom).filter(pk=asked.pk).first(),
        category=category,
        text=text,
    )


def mark_seen(alerts: QuerySet[Alert]) -> None:
    alerts.filter(learner=None).delete()
    alerts.update(seen=True)


def part_from(member: Membership) -> None:
    """When a learner goes, what the teacher has seen goes too, and the rest once it is seen."""
    alerts = Alert.objects.filter(learner=member.pk)
    alerts.filter(seen=True).delete()
    alerts.update(learner=None, learner_name=member.learner.name, conversation=None)
