from collections.abc import Sequence
from dataclasses import astuple

from django import forms
from django.core import signing
from django.utils.translation import gettext_lazy as _

from cefr_models.errors import LevelchatError
from cefr_models.levels import Level
from chatbot.classes.lists.entries import Entry
from chatbot.classes.lists.reading import MAX_LIST_BYTES, read_class_list

ENCODINGS = {
    "": _("The usual ones"),
    "cp1250": _("Central European"),
    "cp1251": _("Cyrillic"),
    "cp1253": _("Greek"),
    "cp1254": _("Turkish"),
    "cp1255": _("Hebrew"),
    "cp1256": _("Arabic"),
    "cp1257": _("Baltic"),
    "cp1258": _("Vietnamese"),
    "cp874": _("Thai"),
    "cp932": _("Japanese"),
    "cp949": _("Korean"),
    "gb18030": _("Chinese, simplified"),
    "cp950": _("Chinese, traditional"),
    "mac_roman": _("Western, from an old Mac"),
}


class ListForm(forms.Form):
    file = forms.FileField(
        label=_("A file"),
        help_text=_("Excel (xlsx), CSV or TSV."),
        widget=forms.FileInput({"accept": ".xlsx,.csv,.tsv,.txt"}),
        required=False,
    )
    pasted = forms.CharField(
        label=_("Or paste the list"),
        help_text=_("One learner on each line."),
        widget=forms.Textarea({"rows": 7, "dir": "auto", "spellcheck": "false"}),
        required=False,
        # A first row may begin with an empty cell.
        strip=False,
    )
    surname_first = forms.BooleanField(
        label=_("Surnames come first"),
        help_text=_("Not needed for “Lee, Ann”, or for columns with headings."),
        required=False,
    )
    encoding = forms.ChoiceField(
        label=_("The file’s alphabet"),
        help_text=_("Change this only if names look wrong in the preview."),
        choices=list(ENCODINGS.items()),
        required=False,
    )

    def clean(self) -> None:
        if self.errors:
            return
        file, pasted = self.cleaned_data["file"], self.cleaned_data["pasted"]
        if bool(file) == bool(pasted.strip()):
            raise forms.ValidationError(_("Please either choose a file or paste a list."))
        if file:
            source = file.read(MAX_LIST_BYTES + 1), file.name, self.cleaned_data["encoding"]
        else:
            source = pasted.encode(), str(_("The list")), "utf_8"
        try:
            self.class_list = read_class_list(*source, self.cleaned_data["surname_first"])
        except LevelchatError as error:
            raise forms.ValidationError(str(error)) from None


def sealed(entries: Sequence[Entry]) -> str:
    """What the preview showed, for its page to send back. Nothing is stored meanwhile."""
    return signing.dumps([astuple(entry) for entry in entries], salt=__name__, compress=True)


def unsealed(text: str) -> list[Entry]:
    try:
        rows = signing.loads(text, salt=__name__)
    except signing.BadSignature:
        raise LevelchatError(_("The preview could not be read. Please start again.")) from None
    return [Entry(name, email, None if n is None else Level(n)) for name, email, n in rows]
