"""Who may open a study's pages, and the sheets that owners and raters both exchange."""

from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from cefr_models.errors import LevelchatError
from cefr_models.tables import MAX_TABLE_BYTES
from chatbot.accounts.access import View, teacher_required, user_of
from chatbot.classes.spreadsheets import FORMATS
from chatbot.pages import download
from chatbot.studies.models import Assignment, Rater
from chatbot.studies.results import import_sheet
from chatbot.studies.workbook import sheet_file


def own_study(view: View) -> View:
    @teacher_required
    @wraps(view)
    def guarded(request: HttpRequest, study: UUID, **arguments: Any) -> HttpResponse:
        return view(request, get_object_or_404(user_of(request).studies, pk=study), **arguments)

    return guarded


def pass_name(rater: UUID) -> str:
    """Where the session says which of the rater's links it has opened."""
    return f"rater {rater}"


def rater_required(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, rater: UUID, **arguments: Any) -> HttpResponse:
        found = Rater.objects.filter(pk=rater).first()
        held = request.session.get(pass_name(rater), "")
        if not found or not constant_time_compare(held, found.link_salt):
            return no_entry(request)
        return view(request, found, **arguments)

    return guarded


def no_entry(request: HttpRequest) -> HttpResponse:
    return render(request, "studies/no_entry.html", status=404)


def sheet_download(rater: Rater, kind: str) -> HttpResponse:
    if kind not in FORMATS:
        raise Http404
    assignments = rater.assignments.select_related("item")
    content = sheet_file(((one.code, one.item.dialogue, one.rating) for one in assignments), kind)
    return download(content, f"ratings {rater.name}.{kind}", FORMATS[kind][1])


def sheet_upload(
    request: HttpRequest, assignments: QuerySet[Assignment], back: str, **context: Any
) -> HttpResponse:
    try:
        if not (file := request.FILES.get("sheet")):
            raise LevelchatError(_("Please choose a file."))
        rated, changed = import_sheet(assignments, file.read(MAX_TABLE_BYTES + 1), file.name or "")
    except LevelchatError as error:
        cause, *cells = str(error).splitlines()
        context |= {"cause": cause, "cells": cells, "back": back}
        return render(request, "studies/bad_sheet.html", context, status=400)
    counts = {"rated": rated, "changed": changed}
    messages.success(
        request, _("Dialogues rated in the sheet: %(rated)d. Changed: %(changed)d.") % counts
    )
    return redirect(back)
