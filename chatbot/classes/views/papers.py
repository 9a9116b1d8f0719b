"""What goes into and out of a class as a file or on paper."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from cefr_models.errors import LevelchatError
from chatbot.classes.exports import TABLES
from chatbot.classes.lists import importing
from chatbot.classes.lists.forms import ListForm, sealed, unsealed
from chatbot.classes.models import Classroom, members_by_name
from chatbot.classes.qr import qr_code
from chatbot.classes.spreadsheets import FORMATS
from chatbot.classes.views.base import own_class
from chatbot.hosting.addresses import opens_only_here, shared_link
from chatbot.pages import download, form_page, posted, render_form


@form_page
@own_class
def class_list(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    form = ListForm(posted(request), request.FILES or None)
    if not form.is_valid():
        return render_form(request, "classes/list.html", form, classroom=classroom)
    found = form.class_list
    plan = importing.plan(classroom, found.entries)
    context = {"classroom": classroom, "found": found, "plan": plan}
    return render(request, "classes/preview.html", context | {"sealed": sealed(found.entries)})


@require_POST
@own_class
def save_list(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    try:
        importing.save(classroom, unsealed(request.POST.get("entries", "")))
    except LevelchatError as error:
        messages.error(request, str(error))
        return redirect("classes:list", classroom.pk)
    messages.success(request, _("The list is saved. Each learner signs in with their card."))
    return redirect("classes:cards", classroom.pk)


@require_safe
@own_class
def cards(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    only = request.GET.get("learner")
    members = [m for m in members_by_name(classroom) if only in {None, str(m.pk)}]
    address = shared_link(request, reverse("accounts:sign_in"))
    learners = [member.learner for member in members if member.learner.teacher_has_code]
    context = {
        "classroom": classroom,
        "address": address,
        "only_here": opens_only_here(address),
        # After the #, a code is never sent in an address, and so reaches no log.
        "cards": [(one, qr_code(f"{address}#{one.sign_in_code}")) for one in learners],
        "without_card": [member for member in members if not member.learner.teacher_has_code],
    }
    return render(request, "classes/cards.html", context)


@require_safe
@own_class
def exports(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    return render(request, "classes/exports.html", {"classroom": classroom, "tables": TABLES})


@require_safe
@own_class
def export(request: HttpRequest, classroom: Classroom, table: str, kind: str) -> HttpResponse:
    if table not in TABLES or kind not in FORMATS:
        raise Http404
    (_title, rows), (write, content_type) = TABLES[table], FORMATS[kind]
    name = slugify(f"{classroom.name} {table} {classroom.today}", allow_unicode=True)
    return download(write(rows(classroom)), f"{name}.{kind}", content_type)
