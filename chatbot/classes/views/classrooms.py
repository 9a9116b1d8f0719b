"""Making, running and deleting a class."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from chatbot.accounts.access import teacher_required, user_of
from chatbot.classes import enrolment
from chatbot.classes.board import Board
from chatbot.classes.changes import lesson_changed
from chatbot.classes.forms import LevelForm, NewClassForm, SettingsForm, StrategiesForm
from chatbot.classes.models import Classroom
from chatbot.classes.views.base import own_class
from chatbot.pages import form_page, posted, render_form


@require_safe
@teacher_required
def all_classes(request: HttpRequest) -> HttpResponse:
    classrooms = user_of(request).classrooms.annotate(
        size=Count("memberships", distinct=True),
        unseen=Count("alerts", filter=Q(alerts__seen=False), distinct=True),
    )
    return render(request, "classes/all.html", {"classrooms": classrooms.order_by("name")})


@form_page
@teacher_required
def new(request: HttpRequest) -> HttpResponse:
    form = NewClassForm(posted(request), instance=Classroom(teacher=user_of(request)))
    if form.is_valid():
        return redirect(form.save())
    return render_form(request, "classes/new.html", form)


@require_safe
@own_class
def live(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    shown = Board().changes(classroom)
    rows = [shown["rows"][learner] for learner in shown["order"]]
    context = {"classroom": classroom, "panels": shown["panels"], "rows": rows}
    return render_form(request, "classes/class.html", LevelForm(instance=classroom), **context)


@require_POST
@own_class
def level(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    form = LevelForm(request.POST, instance=classroom)
    if not form.is_valid():
        messages.error(request, _("Please choose a level."))
        return redirect(classroom)
    return _saved(request, form.save())


@form_page
@own_class
def settings(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    form = SettingsForm(posted(request), instance=classroom)
    strategies = StrategiesForm(posted(request), classroom)
    if form.is_valid() and strategies.is_valid():
        if strategies.chosen != classroom.strategies:
            classroom.strategies, classroom.strategy_problem = strategies.chosen, ""
        return _saved(request, form.save())
    context = {"classroom": classroom, "strategies": strategies}
    return render_form(request, "classes/settings.html", form, **context)


@form_page
@own_class
def delete(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    if request.method != "POST":
        unseen = classroom.alerts.filter(seen=False).count()
        return render(request, "classes/delete.html", {"classroom": classroom, "unseen": unseen})
    enrolment.delete_class(classroom)
    messages.success(request, _("The class is deleted."))
    return redirect("classes:all")


def _saved(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    lesson_changed(classroom)
    messages.success(request, _("Saved. Open chats follow from their next turn."))
    return redirect(classroom)
