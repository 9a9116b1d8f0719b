"""From a word card to the word book. The page holds the card, signed, so saving needs no model."""

from typing import Any

from django import forms
from django.core import signing
from django.utils.translation import gettext as _

from cefr_models.text import spelling
from chatbot.accounts.models import User
from chatbot.conversations.levels import nearest_code
from chatbot.conversations.models import Message
from chatbot.vocabulary.models import MAX_SAVED_WORDS

MAX_EXPLANATION_CHARACTERS = 1000


def offer(card: dict[str, Any], sentence: str, message: Message) -> dict[str, Any]:
    """What the page shows of a `WordCard`, and what it sends back to save it."""
    sense, owner = card["sense"] or {}, message.conversation.owner
    entry = {
        "word": card["word"],
        "headword": spelling(sense.get("headword") or card["word"]),
        "sentence": sentence,
        "level": card["level"],
        "pronunciation": ", ".join(f"/{sounds}/" for sounds in card["pronunciations"]),
        "definition": sense.get("definition", ""),
        "bot_may_use": bool(sense) or message.role == Message.Role.BOT,
    }
    return entry | {
        "level_code": nearest_code(card["level"]),
        "word_class": sense.get("word_class"),
        "is_saved": owner.saved_words.filter(**_identity(entry)).exists(),
        "signed": _signer(owner).sign_object([str(message.conversation_id), entry]),
    }


class SaveForm(forms.Form):
    card = forms.CharField()
    explanation = forms.CharField(max_length=MAX_EXPLANATION_CHARACTERS, required=False)

    def __init__(self, owner: User, data: Any) -> None:
        super().__init__(data)
        self.owner = owner

    def clean_card(self) -> dict[str, Any]:
        try:
            chat, entry = _signer(self.owner).unsign_object(self.cleaned_data["card"])
        except signing.BadSignature:
            raise forms.ValidationError(_("Please tap the word again.")) from None
        if self.owner.saved_words.exclude(**_identity(entry)).count() >= MAX_SAVED_WORDS:
            raise forms.ValidationError(_("Your word book is full. Please delete some words."))
        return entry | {"conversation": self.owner.conversations.filter(pk=chat).first()}

    def save(self) -> None:
        """Saving again only adds an explanation, which may have come after the first time."""
        entry, words = self.cleaned_data["card"], self.owner.saved_words
        saved, _is_new = words.get_or_create(**_identity(entry), defaults=entry)
        unexplained = words.filter(pk=saved.pk, explanation="")
        unexplained.update(explanation=self.cleaned_data["explanation"])


def _identity(entry: dict[str, Any]) -> dict[str, Any]:
    return {"headword": entry["headword"], "definition": entry["definition"]}


def _signer(owner: User) -> signing.Signer:
    return signing.Signer(salt=f"word card of {owner.pk}")
