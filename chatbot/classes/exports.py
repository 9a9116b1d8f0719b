"""A class's data as tables. Times are in the class's time zone."""

from datetime import datetime

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from chatbot.accounts.names import folded
from chatbot.classes.models import Classroom
from chatbot.classes.overview import rows_of
from chatbot.classes.progress import results_of
from chatbot.classes.spreadsheets import Table
from chatbot.conversations.levels import nearest_code
from chatbot.conversations.models import Conversation, Message


def learners(classroom: Classroom) -> Table:
    yield (
        *(_("ID"), _("Name"), _("E-mail"), _("Level"), _("Last active")),
        *(_("Turns"), _("Words"), _("Share of the talk (%)")),
    )
    for row in sorted(rows_of(classroom), key=lambda row: folded(row.name)):
        who = (row.learner, row.name, row.email, row.level)
        yield *who, _local(row.active_at, classroom), row.turns, row.words, row.share


def activities(classroom: Classroom) -> Table:
    yield (
        *(_("Activity"), _("Due"), _("ID"), _("Name"), _("Done"), _("Late"), _("Turns")),
        *(_("Words"), _("Share of the talk (%)"), _("Target words met"), _("Target words used")),
    )
    for activity in classroom.activities.reverse():
        for result in results_of(activity):
            chat, member = result.chat, result.member
            if chat or activity.is_open:
                yield (
                    *(activity.title, activity.due_on, member.pk, member.learner.name),
                    *(result.is_done, result.was_late),
                    *((chat.turn, chat.learner_words, chat.share) if chat else (0, 0, None)),
                    *(", ".join(result.met), ", ".join(result.used)),
                )


def messages(classroom: Classroom) -> Table:
    yield (
        *(_("ID"), _("Name"), _("Chat"), _("About"), _("Time"), _("Speaker"), _("Text")),
        *(_("Target level"), _("Measured level (A1 = 0)"), _("Safety"), _("Reported")),
    )
    readable = Conversation.objects.read_in(classroom)
    chats = {
        chat.pk: (chat.owner_id, chat.owner.name, chat.pk.hex[:8], str(chat.topic_guide.name))
        for chat in readable.select_related("owner", "activity")
    }
    speakers = {Message.Role.LEARNER.value: _("learner"), Message.Role.BOT.value: _("bot")}
    said = Message.objects.filter(conversation__in=readable).order_by(
        "conversation__owner", "conversation__created_at", "id"
    )
    for chat, time, role, text, target, measured, safety, reported in said.values_list(
        *("conversation", "created_at", "role", "text"),
        *("target_level", "measured_level", "safety", "reported"),
    ):
        # A chat may have begun since the first query.
        if chat in chats:
            levels = (nearest_code(target) or None, measured and round(measured, 2))
            spoken = (_local(time, classroom), speakers[role], text)
            yield *chats[chat], *spoken, *levels, safety or None, reported or None


def alerts(classroom: Classroom) -> Table:
    yield _("Time"), _("ID"), _("Name"), _("Category"), _("Text"), _("Seen")
    for alert in classroom.alerts.select_related("learner").order_by("id"):
        time = _local(alert.created_at, classroom)
        yield time, alert.learner_id, alert.name, alert.category_name, alert.text, alert.seen


def _local(time: datetime | None, classroom: Classroom) -> datetime | None:
    return time and time.astimezone(classroom.zone).replace(tzinfo=None, microsecond=0)


TABLES = {
    "learners": (gettext_lazy("Learners"), learners),
    "activities": (gettext_lazy("Activity results"), activities),
    "messages": (gettext_lazy("Transcripts"), messages),
    "alerts": (gettext_lazy("Safety alerts"), alerts),
}
