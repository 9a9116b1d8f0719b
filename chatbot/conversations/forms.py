from django import forms
from django.utils.translation import gettext_lazy as _

from cefr_models.levels import Level
from chatbot.conversations.topics import TOPICS

CHOOSE_A_LEVEL = _("Please choose a level.")


class StartForm(forms.Form):
    level = forms.TypedChoiceField(
        choices=[(level.name, level.name) for level in Level],
        coerce=Level.parse,
        error_messages={"required": CHOOSE_A_LEVEL, "invalid_choice": CHOOSE_A_LEVEL},
    )
    topic = forms.ChoiceField(
        choices=[(phrase, topic.name) for phrase, topic in TOPICS.items()],
        required=False,
        error_messages={"invalid_choice": _("Please choose what to talk about.")},
    )
