from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _

from cefr_models.levels import Level
from chatbot.accounts.forms import CodeField, NameField
from chatbot.classes.models import Classroom, Membership
from chatbot.conversations.levels import LEVEL_CHOICES
from decoding.strategies import registry


def level_field(blank: Any = None, **options: Any) -> forms.TypedChoiceField:
    """`blank` names what applies if no level is chosen. Without it, one must be."""
    choices = [("", blank), *LEVEL_CHOICES] if blank else LEVEL_CHOICES
    options = {"label": _("Level"), "required": not blank, **options}
    return forms.TypedChoiceField(choices=choices, coerce=int, empty_value=None, **options)


@cache
def _time_zones() -> list[tuple[str, str]]:
    places = sorted(name for name in available_timezones() if "/" in name)
    return [(name, name.replace("_", " ")) for name in ["UTC", *places]]


class LevelForm(forms.ModelForm):
    level = level_field()

    class Meta:
        model = Classroom
        fields = ["level", "learners_choose_level"]
        labels = {"learners_choose_level": _("Learners may change it")}


class NewClassForm(LevelForm):
    name = NameField(label=_("Name of the class"))
    time_zone = forms.ChoiceField(
        label=_("Time zone"), help_text=_("For due dates and charts."), choices=_time_zones
    )

    class Meta(LevelForm.Meta):
        fields = ["name", "level", "learners_choose_level", "time_zone"]


class SettingsForm(NewClassForm):
    class Meta(NewClassForm.Meta):
        fields = [*NewClassForm.Meta.fields, "is_open", "gives_corrections", "help_message"]
        widgets = {"help_message": forms.Textarea({"rows": 3, "dir": "auto"})}
        labels = NewClassForm.Meta.labels | {
            "is_open": _("New learners may join with the class code"),
            "gives_corrections": _("Correct learners’ messages"),
            "help_message": _("Help message, in your learners’ own language"),
        }
        help_texts = {
            "help_message": _(
                "Added to the bot’s answer when a learner writes of distress or abuse. "
                "Say whom to talk to, or give a helpline."
            )
        }


class StrategiesForm(forms.Form):
    def __init__(self, data: Any, classroom: Classroom) -> None:
        super().__init__(data, initial=classroom.strategies)
        choices = [("", _("Default")), *((name, name) for name in registry())]
        for level in Level:
            field = forms.ChoiceField(label=level.name, choices=choices, required=False)
            self.fields[level.name] = field

    @property
    def chosen(self) -> dict[str, str]:
        return {level: name for level, name in self.cleaned_data.items() if name}


class LearnerForm(forms.ModelForm):
    name = NameField(label=_("Name"))
    level = level_field(_("The class’s level"))

    class Meta:
        model = Membership
        fields = ["level"]

    field_order = ["name", "level"]


class RemovalForm(forms.Form):
    delete_chats = forms.BooleanField(
        label=_("Also delete their class chats"),
        help_text=_("The account goes too, unless it has private chats."),
        required=False,
    )


class ClassCodeForm(forms.Form):
    code = CodeField(label=_("Class code"), help_text=_("It has 8 letters."), max_length=40)
