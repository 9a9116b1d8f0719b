"""When each word comes back, in a review or in a chat."""

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from fsrs import Card, Rating, Scheduler

from chatbot.accounts.models import User
from chatbot.vocabulary.models import SavedWord

WORDS_A_CHAT = 5
RATINGS = [
    (Rating.Again.value, _("I forgot")),
    (Rating.Hard.value, _("It was hard")),
    (Rating.Good.value, _("I knew it")),
    (Rating.Easy.value, _("Very easy")),
]


class ReviewForm(forms.Form):
    rating = forms.TypedChoiceField(choices=RATINGS, coerce=lambda text: Rating(int(text)))


def review(word: SavedWord, rating: Rating) -> None:
    """A word that is not due is left alone, so a form that is sent twice counts once."""
    card = Card.from_dict(word.memory) if word.memory else Card(card_id=word.pk)
    card, _log = Scheduler().review_card(card, rating, timezone.now())
    SavedWord.objects.due().filter(pk=word.pk).update(memory=card.to_dict(), due_at=card.due)


def words_for_a_chat(owner: User) -> list[str]:
    """Chosen by chance, or a learner who never reviews would meet the same few for ever."""
    due = SavedWord.objects.filter(owner=owner, bot_may_use=True).due().order_by("?")
    return list(dict.fromkeys(due.values_list("headword", flat=True)[:WORDS_A_CHAT]))
