"""Signing someone in on a computer that other people may have used."""

from django import forms
from django.contrib.auth import login
from django.db import transaction
from django.db.models import Exists, Model, OuterRef
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from chatbot.accounts.models import User
from chatbot.conversations.deletion import delete_conversations
from chatbot.notifications import notify, user_group
from chatbot.pages import posted

TOPICS_NAMED = 3


class Entrance(forms.Form):
    """The questions under every form that signs someone in."""

    guest_chats = forms.ChoiceField(
        choices=[("keep", _("Yes. Keep it all.")), ("delete", _("No. Delete it all."))],
        widget=forms.RadioSelect,
        error_messages={"required": _("Please choose yes or no.")},
    )
    stay = forms.BooleanField(
        label=_("Keep me signed in"),
        help_text=_("Only on your own phone or computer."),
        required=False,
    )

    def __init__(self, request: HttpRequest, *, stay: bool = False) -> None:
        super().__init__(posted(request), initial={"stay": stay})
        self.request = request
        user = request.user
        self.guest = user if isinstance(user, User) and user.is_guest else None
        chats = list(self.guest.conversations.all()) if self.guest else []
        has_words = self.guest is not None and self.guest.saved_words.exists()
        if not chats and not has_words:
            del self.fields["guest_chats"]
            return
        question = self.fields["guest_chats"]
        if not chats:
            question.label = _("This browser has a word book. Is it yours?")
            return
        question.label = ngettext(
            "This browser has %d chat. Is it yours?",
            "This browser has %d chats. Are they yours?",
            len(chats),
        ) % len(chats)
        topics = dict.fromkeys(str(chat.topic_guide.name) for chat in chats[:TOPICS_NAMED])
        question.help_text = _("About: %(topics)s") % {"topics": ", ".join(topics)}

    @transaction.atomic
    def admit(self, user: User) -> None:
        notify(user_group(self.request.user.pk))
        login(self.request, user)
        self.request.session.set_expiry(None if self.cleaned_data["stay"] else 0)
        if self.guest:
            if self.cleaned_data.get("guest_chats") == "keep":
                _hand_over(self.guest, user)
            # The session was the guest's only key, so nobody could reach what is left.
            delete_conversations(self.guest.conversations.all())
            self.guest.delete()


def _hand_over(guest: User, user: User) -> None:
    """Everything that points at the guest, in whichever app."""
    for relation in User._meta.related_objects:
        if relation.one_to_many:
            model, owner = relation.field.model, relation.field.name
            _drop_doubles(model, owner, guest, user)
            model._base_manager.filter(**{owner: guest}).update(**{owner: user})
    if not guest.wants_corrections:
        User.objects.filter(pk=user.pk).update(wants_corrections=False)


def _drop_doubles(model: type[Model], owner: str, guest: User, user: User) -> None:
    """Where only one row is allowed and both have one, the account's own stays."""
    rows = model._base_manager
    for constraint in model._meta.total_unique_constraints:
        if owner in constraint.fields:
            same = {name: OuterRef(name) for name in constraint.fields} | {owner: user}
            rows.filter(Exists(rows.filter(**same)), **{owner: guest}).delete()
