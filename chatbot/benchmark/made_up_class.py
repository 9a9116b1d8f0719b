"""A class of any size, part-way through a term and in the middle of a lesson."""

from datetime import timedelta
from itertools import product
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from cefr_models.levels import Level
from cefr_models.text import spellings
from chatbot.accounts.models import User
from chatbot.classes.library import shipped_activities
from chatbot.classes.lists import importing
from chatbot.classes.lists.entries import Entry
from chatbot.classes.models import Activity, Classroom, Membership
from chatbot.conversations.models import Alert, Conversation, Message

TURNS_A_CHAT = 10
_SAID = "I went to the park with my dog, and then we had lunch."
_REPLY = "That sounds like a good day. What did you eat, and who cooked it?"


@transaction.atomic
def make_class(learners: int, chats_each: int) -> Classroom:
    """Each learner has a chat a day, up to now. Every fourth has an alert and a report."""
    teacher = User.objects.create_user(uuid4().hex, name="Teacher", is_teacher=True)
    classroom = teacher.classrooms.create(name="Benchmark")
    importing.save(classroom, [Entry(f"Learner {number}") for number in range(learners)])
    activities = list(shipped_activities().values())[:chats_each]
    for activity in activities:
        activity.classroom, activity.is_open = classroom, True
        activity.save()
    by_day = dict(enumerate(reversed(activities)))
    for number, member in enumerate(classroom.memberships.all()):
        chats = [_chat(member, by_day.get(day), day) for day in range(chats_each)]
        Conversation.objects.bulk_create(chats)
        Message.objects.bulk_create(message for chat in chats for message in _messages(chat))
        if number % 4 == 0:
            chats[0].messages.filter(turn=1, role=Message.Role.BOT).update(reported=True)
            Alert.objects.create(
                classroom=classroom, learner_id=member.pk, conversation=chats[0], category="hate"
            )
    return classroom


def _chat(member: Membership, activity: Activity | None, days_ago: int) -> Conversation:
    time = timezone.now() - timedelta(days_ago)
    return Conversation(
        owner_id=member.pk,
        membership=member,
        activity=activity,
        level=Level.A2,
        turn=TURNS_A_CHAT,
        learner_words=TURNS_A_CHAT * len(spellings(_SAID)),
        bot_words=TURNS_A_CHAT * len(spellings(_REPLY)),
        created_at=time,
        active_at=time,
    )


def _messages(chat: Conversation) -> list[Message]:
    said: dict[str, object] = {"role": Message.Role.LEARNER, "text": _SAID}
    reply = {"role": Message.Role.BOT, "text": _REPLY, "target_level": 1, "measured_level": 1.2}
    return [
        Message(conversation=chat, turn=turn + 1, created_at=chat.created_at, **fields)
        for turn, fields in product(range(TURNS_A_CHAT), (said, reply))
    ]
