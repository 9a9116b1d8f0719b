"""The rater's pages. Their templates get texts alone, never a dialogue or its study."""

from http import HTTPStatus
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from chatbot.pages import form_page
from chatbot.studies import guide
from chatbot.studies.forms import RatingForm
from chatbot.studies.models import Assignment, Rater
from chatbot.studies.views import base
from chatbot.studies.views.base import pass_name, rater_required
from decoding.studies.ratings import SCALE, level_name


@require_safe
def enter(request: HttpRequest, rater: UUID, key: str) -> HttpResponse:
    """Trades the link for a session, so that no page's address holds the key."""
    found = Rater.objects.filter(pk=rater).first()
    if not found or not constant_time_compare(key, found.key):
        return base.no_entry(request)
    request.session.cycle_key()
    request.session[pass_name(rater)] = found.link_salt
    return redirect("studies:rating", rater)


@require_POST
@rater_required
def leave(request: HttpRequest, rater: Rater) -> HttpResponse:
    del request.session[pass_name(rater.pk)]
    messages.success(request, _("Your work is saved. Open your link again to go on."))
    return redirect("conversations:start")


@require_safe
@rater_required
def home(request: HttpRequest, rater: Rater) -> HttpResponse:
    places = list(rater.assignments.values("place", "finished"))
    to_do = [one["place"] for one in places if not one["finished"]]
    context = {"places": places, "next": to_do[:1], "done": len(places) - len(to_do)}
    return render(request, "studies/rating.html", context | _common(rater))


@form_page
@rater_required
def rate(request: HttpRequest, rater: Rater, place: int) -> HttpResponse:
    assignment = get_object_or_404(rater.assignments.select_related("item"), place=place)
    if request.method != "POST":
        return _page(request, assignment)
    form = RatingForm(request.POST, assignment.item.dialogue)
    if not form.is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), "text/plain")
    assignment.keep(form.rating)
    if "next" not in request.POST:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    if not assignment.finished:
        return _page(request, assignment, show_gaps=True)
    to_do = rater.assignments.filter(finished=False)
    following = to_do.filter(place__gt=place).first() or to_do.first()
    return redirect(following or reverse("studies:rating", args=[rater.pk]))


@require_safe
@rater_required
def sheet(request: HttpRequest, rater: Rater, kind: str) -> HttpResponse:
    return base.sheet_download(rater, kind)


@require_POST
@rater_required
def upload(request: HttpRequest, rater: Rater) -> HttpResponse:
    back = reverse("studies:rating", args=[rater.pk])
    return base.sheet_upload(request, rater.assignments.all(), back, **_common(rater))


def _page(request: HttpRequest, assignment: Assignment, show_gaps: bool = False) -> HttpResponse:
    rating, (opener, *texts) = assignment.rating, assignment.item.dialogue.messages
    ticked = {number: said or ["none"] for number, said in rating.marks.items()}
    others = assignment.rater.assignments
    context = {
        "place": assignment.place,
        "done": others.filter(finished=True).count(),
        "total": others.count(),
        "opener": opener,
        "lines": [(text, ticked.get(number, [])) for number, text in enumerate(texts, 1)],
        "levels": [(level_name(level), level == rating.level) for level in SCALE],
        "show_gaps": show_gaps,
    }
    return render(request, "studies/rate.html", context | _common(assignment.rater))


def _common(rater: Rater) -> dict[str, object]:
    return {"rater_id": rater.pk, "rater_name": rater.name, "guide": guide}
