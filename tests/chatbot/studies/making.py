from django.test import Client
from django.urls import reverse

from chatbot.studies.staffing import create_study
from decoding.studies.ratings import HUMAN
from tests.dialogues import made_up


def make_study(owner, count=2, raters=("Ada", "Ben", "Cy"), each=2):
    return create_study(owner, "hidden-name", made_up(count), raters, each, HUMAN)


def link_of(rater):
    return reverse("studies:enter", args=[rater.pk, rater.key])


def entered(rater):
    client = Client()
    client.get(link_of(rater))
    return client
