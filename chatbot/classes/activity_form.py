import re
from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from cefr_models.text import is_word, spelling
from chatbot.classes.forms import level_field
from chatbot.classes.models import GRAMMAR_NAMES, Activity

MOST_TARGET_WORDS = 12
LONGEST_TARGET_WORD = 40
MOST_TURNS = 50


class WordsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        parts = re.split(r"[,;\t\r\n，、،]", super().clean(value))
        typed = [" ".join(part.split()).strip(".!?") for part in parts]
        words = list({spelling(word): word for word in typed if word}.values())
        for word in words:
            if len(word) > LONGEST_TARGET_WORD or not all(map(is_word, word.split())):
                raise forms.ValidationError(
                    _("“%(word)s” is not a word or a short phrase. Put commas between words."),
                    params={"word": word},
                )
        if len(words) > MOST_TARGET_WORDS:
            raise forms.ValidationError(
                _("Please give at most %(most)d words."), params={"most": MOST_TARGET_WORDS}
            )
        return words


class ActivityForm(forms.ModelForm):
    level = level_field(_("Each learner’s own"))
    target_words = WordsField(
        label=_("Target words"),
        help_text=_("With commas between. The bot works in one a turn, even above the level."),
        widget=forms.Textarea({"rows": 2, "lang": "en"}),
        max_length=1000,
        required=False,
    )
    grammar = forms.ChoiceField(
        label=_("Grammar focus"),
        help_text=_("The bot asks questions that draw it out."),
        choices=[("", _("None")), *GRAMMAR_NAMES.items()],
        required=False,
    )
    turns = forms.IntegerField(
        label=_("Turns"),
        help_text=_("How many messages a learner writes."),
        min_value=1,
        max_value=MOST_TURNS,
    )

    class Meta:
        model = Activity
        fields = ["title", "topic", "scene", "target_words", "grammar", "level", "turns", "due_on"]
        labels = {
            "title": _("Title"),
            "topic": _("A topic"),
            "scene": _("Or a role-play"),
            "due_on": _("Due date"),
        }
        help_texts = {
            "topic": _("Finish the sentence “Let’s talk about …”."),
            "scene": _(
                "Short, and in the learner’s voice: “You are a waiter in a cafe. I am a customer.”"
            ),
            "due_on": _("Optional. Later work is marked as late."),
        }
        widgets = {
            "scene": forms.Textarea({"rows": 2, "lang": "en"}),
            "due_on": forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        }

    def clean_topic(self) -> str:
        return self.cleaned_data["topic"].rstrip(".!? ")

    def clean_due_on(self) -> date | None:
        due_on = self.cleaned_data["due_on"]
        if due_on and "due_on" in self.changed_data and due_on < self.instance.classroom.today:
            raise forms.ValidationError(_("This day has passed."))
        return due_on

    def clean(self) -> None:
        super().clean()
        given = [name for name in ("topic", "scene") if self.cleaned_data.get(name)]
        if len(given) != 1 and not self.errors.keys() & {"topic", "scene"}:
            self.add_error("topic", _("Please give either a topic or a role-play."))
