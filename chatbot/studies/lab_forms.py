from django import forms
from django.utils.translation import gettext_lazy as _

from cefr_models.levels import Level
from decoding.strategies import registry
from decoding.turns import MAX_MESSAGE_CHARACTERS


class ComparisonForm(forms.Form):
    prefix = "compare"

    text = forms.CharField(
        label=_("A learner’s message"),
        max_length=MAX_MESSAGE_CHARACTERS,
        widget=forms.Textarea({"rows": 2}),
    )
    level = forms.ChoiceField(
        label=_("Level"), choices=[(level.name, level.name) for level in Level], initial="A2"
    )
    strategies = forms.MultipleChoiceField(
        label=_("Strategies"),
        choices=lambda: [(name, name) for name in registry()],
        initial=["none", "rerank-penalty-filter", "adaptive"],
        widget=forms.CheckboxSelectMultiple,
    )

    def clean_strategies(self) -> list[str]:
        return list(dict.fromkeys(self.cleaned_data["strategies"]))


class GradingForm(forms.Form):
    prefix = "grade"

    text = forms.CharField(
        label=_("A text"), max_length=MAX_MESSAGE_CHARACTERS, widget=forms.Textarea({"rows": 7})
    )
