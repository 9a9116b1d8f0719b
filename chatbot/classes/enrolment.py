"""Coming into a class, and going out of it."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from cefr_models.errors import LevelchatError
from chatbot.accounts.learners import end_sessions, reset_access
from chatbot.accounts.models import User
from chatbot.classes import alerts
from chatbot.classes.changes import class_page_changed, lesson_changed
from chatbot.classes.models import MAX_LEARNERS, Classroom, Membership, membership_of
from chatbot.conversations.deletion import delete_conversations
from chatbot.conversations.models import Conversation
from chatbot.notifications import notify, user_group


def lock(classroom: Classroom) -> None:
    """Until the transaction ends, nobody else adds a learner."""
    Classroom.objects.select_for_update().get(pk=classroom.pk)


def ensure_room(classroom: Classroom, newcomers: int) -> None:
    if classroom.memberships.count() + newcomers > MAX_LEARNERS:
        raise LevelchatError(
            _("A class can have at most %(most)d learners.") % {"most": MAX_LEARNERS}
        )


@transaction.atomic
def join(learner: User, classroom: Classroom) -> None:
    if earlier := membership_of(learner):
        leave(earlier)
    if learner.teacher_has_code:
        # The last teacher's card must not open this class's chats.
        reset_access(learner)
    learner.teacher_has_code = not (learner.conversations.exists() or learner.saved_words.exists())
    learner.save(update_fields=["teacher_has_code"])
    classroom.memberships.create(learner=learner)
    class_page_changed(classroom)


@transaction.atomic
def leave(member: Membership) -> None:
    """The learner keeps their class chats, which become private."""
    alerts.part_from(member)
    member.conversations.update(activity=None)
    notify(user_group(member.pk))
    class_page_changed(member.classroom)
    member.delete()


@transaction.atomic
def remove(member: Membership, *, delete_chats: bool) -> None:
    learner = member.learner
    if delete_chats:
        delete_conversations(member.conversations.all())
    leave(member)
    end_sessions(learner)
    if delete_chats or learner.last_login is None:
        _delete_if_empty([learner.pk])


@transaction.atomic
def delete_class(classroom: Classroom) -> None:
    learner_ids = list(classroom.memberships.values_list("pk", flat=True))
    lesson_changed(classroom)
    delete_conversations(Conversation.objects.read_in(classroom))
    delete_conversations(Conversation.objects.filter(activity__classroom=classroom))
    classroom.delete()
    _delete_if_empty(learner_ids)


def _delete_if_empty(learner_ids: Collection[int]) -> None:
    """An account with private chats is the learner's own, and stays."""
    User.objects.filter(pk__in=learner_ids, conversations=None).delete()
