"""The ways in which a learner's input can be turned down."""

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
    }


class Refusal(Exception):
    def __init__(self, code: str) -> None:
        super().__init__(explanations()[code])
        self.code = code
