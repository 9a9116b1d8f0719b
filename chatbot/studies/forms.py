from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from cefr_models.errors import LevelchatError
from chatbot.accounts.names import MAX_NAME_CHARACTERS, tidy_name
from chatbot.studies.guide import MARK_GUIDES
from chatbot.studies.models import Rater, Study
from decoding.studies.dialogues import MAX_FILE_BYTES, Dialogue, read_dialogues
from decoding.studies.ratings import (
    HUMAN,
    INAPPROPRIATE,
    MODEL,
    QUALITIES,
    SCALE,
    Rating,
    level_name,
)

MAX_RATERS = 100
MAX_RATERS_A_DIALOGUE = 20
_KINDS = [(HUMAN, _("Human")), (MODEL, _("A model"))]
_NEVER_POOLED = _("The report keeps human and model-labelled ratings apart.")
_LEVELS = {level_name(level): level for level in SCALE}


class StudyForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), help_text=_("Raters never see it."), max_length=MAX_NAME_CHARACTERS
    )
    dialogues = forms.FileField(
        label=_("Dialogues"), help_text=_("The file that the selfchat command wrote.")
    )
    raters = forms.CharField(
        label=_("Raters"),
        help_text=_("One name on each line. Each gets a personal link."),
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
    )
    each = forms.IntegerField(
        label=_("Raters for each dialogue"), initial=3, min_value=1, max_value=MAX_RATERS_A_DIALOGUE
    )
    source = forms.ChoiceField(label=_("Kind of rater"), help_text=_NEVER_POOLED, choices=_KINDS)

    def clean_dialogues(self) -> list[Dialogue]:
        file = self.cleaned_data["dialogues"]
        try:
            return read_dialogues(file.read(MAX_FILE_BYTES + 1), file.name)
        except LevelchatError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_raters(self) -> list[str]:
        names = list(filter(None, map(tidy_name, self.cleaned_data["raters"].splitlines())))
        if not 0 < len(names) <= MAX_RATERS or max(map(len, names)) > MAX_NAME_CHARACTERS:
            limits = {"most": MAX_RATERS, "length": MAX_NAME_CHARACTERS}
            message = _("Give 1 to %(most)d names, of at most %(length)d characters each.")
            raise forms.ValidationError(message % limits)
        if len(set(names)) < len(names):
            raise forms.ValidationError(_("Two raters have the same name."))
        return names

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["each"] > len(self.cleaned_data["raters"]):
            self.add_error("each", _("That is more than the raters whom you have named."))


class RaterForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=MAX_NAME_CHARACTERS)
    source = forms.ChoiceField(label=_("Kind of rater"), help_text=_NEVER_POOLED, choices=_KINDS)
    relieved = forms.ModelChoiceField(
        Rater.objects.none(),
        label=_("Takes over from"),
        help_text=_("The dialogues that this rater has not begun move to the new one."),
        empty_label=_("Nobody: rates every dialogue"),
        required=False,
    )

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data)
        self.raters = study.raters.order_by("name")
        self.fields["relieved"].queryset = self.raters  # type: ignore[attr-defined]

    def clean_name(self) -> str:
        name = tidy_name(self.cleaned_data["name"])
        if not name or self.raters.filter(name=name).exists():
            raise forms.ValidationError(_("Please give a name that no other rater has."))
        if self.raters.count() >= MAX_RATERS:
            raise forms.ValidationError(_("A study has at most %d raters.") % MAX_RATERS)
        return name


class RatingForm(forms.Form):
    """Anything may be left out, since it is saved as the rater goes."""

    level = forms.ChoiceField(choices=[(name, name) for name in _LEVELS], required=False)

    def __init__(self, data: Any, dialogue: Dialogue) -> None:
        super().__init__(data)
        self._numbers = dialogue.numbers
        for number in self._numbers:
            choices = [(mark, mark) for mark in MARK_GUIDES]
            self.fields[f"m{number}"] = forms.MultipleChoiceField(choices=choices, required=False)

    @property
    def rating(self) -> Rating:
        marks = {
            number: [INAPPROPRIATE]
            if INAPPROPRIATE in said
            else [q for q in QUALITIES if q in said]
            for number in self._numbers
            if (said := self.cleaned_data[f"m{number}"])
        }
        return Rating(_LEVELS.get(self.cleaned_data["level"]), marks)
