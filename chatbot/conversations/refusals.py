"""The ways in which a learner's input can be turned down."""

from typing import Any

from django.utils.translation import gettext as _

from decoding.turns import MAX_MESSAGE_CHARACTERS


def explanations() -> dict[str, str]:
    """What to tell the learner for each code, in the active language."""
    return {
        "malformed": _("I cannot read this message. Please write it again."),
        "empty": _("Please write something first."),
        "too_long": _("Your message is too long. You can write %(limit)d letters.")
        % {"limit": MAX_MESSAGE_CHARACTERS},
        "not_your_turn": _("Please wait for the answer first."),
        "level_is_fixed": _("Your teacher chooses the level."),
        "queue_full": _("Too many people are here now. Please try again in a minute."),
        "too_many_chats": _("Your other chats are waiting for an answer. Please try again soon."),
        "too_fast": _("That is too fast for me. Please try again in a minute."),
        "no_such_word": _("I cannot find this word."),
        "not_the_last_reply": _("I can help only with the last answer."),
        "no_help_here": _("I cannot help with this message."),
        "recording_too_long": _("That was too long. Please say less."),
        "too_much_help": _("I am still working on your other questions. Please try again soon."),
        "not_ready": _("The bot is not ready. Please try again soon."),
        "help_failed": _("Sorry, that did not work. Please try again."),
    }


class Refusal(Exception):
    def __init__(self, code: str) -> None:
        super().__init__(explanations()[code])
        self.code = code

    def frame(self, frame_id: str | int | None) -> dict[str, Any]:
        return {"type": "error", "id": frame_id, "code": self.code, "message": str(self)}
