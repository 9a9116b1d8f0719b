"""Which open pages a change concerns."""

from chatbot.classes.models import Classroom
from chatbot.conversations.models import Conversation
from chatbot.notifications import chat_group, class_group, notify, user_group


def chat_changed(conversation: Conversation) -> None:
    notify(chat_group(conversation.pk))
    if member := conversation.membership:
        notify(class_group(member.classroom_id), learner=member.pk)


def class_page_changed(classroom: Classroom) -> None:
    notify(class_group(classroom.pk))


def lesson_changed(classroom: Classroom) -> None:
    """Reaches the class's open chats too, and the teacher's trials."""
    for user_id in [classroom.teacher_id, *classroom.memberships.values_list("pk", flat=True)]:
        notify(user_group(user_id))
