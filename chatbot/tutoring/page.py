"""What the chat page needs to know of help."""

from typing import Any

from django.utils.translation import gettext as _

from chatbot.conversations.models import Conversation
from chatbot.tutoring import recording
from chatbot.tutoring.models import MISTAKE_NAMES


def help_setup(chat: Conversation) -> dict[str, Any]:
    return {
        "socket": f"/ws/chats/{chat.pk}/help/",
        "sampleRate": recording.SAMPLE_RATE,
        "maxSeconds": recording.MAX_SECONDS,
        "mistakeNames": MISTAKE_NAMES,
        "wordClasses": {
            "noun": _("noun"),
            "verb": _("verb"),
            "adjective": _("adjective"),
            "adverb": _("adverb"),
        },
    }
