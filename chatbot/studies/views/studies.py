"""The owner's pages."""

from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from chatbot.accounts.access import teacher_required, user_of
from chatbot.hosting.addresses import shared_link
from chatbot.pages import form_page, posted, render_form
from chatbot.studies import staffing
from chatbot.studies.forms import RaterForm, StudyForm
from chatbot.studies.models import Assignment, Study, new_code
from chatbot.studies.views.base import own_study, sheet_download, sheet_upload


@require_safe
@teacher_required
def all_studies(request: HttpRequest) -> HttpResponse:
    studies = user_of(request).studies.annotate(**_progress("raters__assignments"))
    return render(request, "studies/all.html", {"studies": studies.order_by("-created_at")})


@form_page
@teacher_required
def new(request: HttpRequest) -> HttpResponse:
    form = StudyForm(posted(request), request.FILES or None)
    if not form.is_valid():
        return render_form(request, "studies/new.html", form)
    return redirect(staffing.create_study(user_of(request), **form.cleaned_data))


@require_safe
@own_study
def study(request: HttpRequest, study: Study) -> HttpResponse:
    raters = [
        (one, shared_link(request, reverse("studies:enter", args=[one.pk, one.key])))
        for one in study.raters.annotate(**_progress("assignments")).order_by("name")
    ]
    made_with = study.items.all()[0].dialogue.settings
    context = {"study": study, "raters": raters, "made_with": made_with.items()}
    return render(request, "studies/study.html", context | {"size": study.items.count()})


@form_page
@own_study
def add_rater(request: HttpRequest, study: Study) -> HttpResponse:
    form = RaterForm(posted(request), study)
    if not form.is_valid():
        return render_form(request, "studies/add_rater.html", form, study=study)
    staffing.add_rater(study, **form.cleaned_data)
    return redirect(study)


@require_POST
@own_study
def new_link(request: HttpRequest, study: Study, rater: UUID) -> HttpResponse:
    found = get_object_or_404(study.raters, pk=rater)
    found.link_salt = new_code()
    found.save(update_fields=["link_salt"])
    messages.success(request, _("%s has a new link. The old one no longer works.") % found.name)
    return redirect(study)


@require_safe
@own_study
def sheet(request: HttpRequest, study: Study, rater: UUID, kind: str) -> HttpResponse:
    return sheet_download(get_object_or_404(study.raters, pk=rater), kind)


@require_POST
@own_study
def upload(request: HttpRequest, study: Study) -> HttpResponse:
    assignments = Assignment.objects.filter(rater__study=study)
    return sheet_upload(request, assignments, study.get_absolute_url())


@form_page
@own_study
def delete(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method != "POST":
        return render(request, "studies/delete.html", {"study": study})
    study.delete()
    return redirect("studies:all")


def _progress(path: str) -> dict[str, Count]:
    return {"total": Count(path), "done": Count(path, filter=Q(**{f"{path}__finished": True}))}
