"""Choosing, writing and trying activities, and seeing how they went."""

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from chatbot.classes.activity_form import ActivityForm
from chatbot.classes.changes import lesson_changed
from chatbot.classes.library import shipped_activities
from chatbot.classes.models import Activity, Classroom
from chatbot.classes.progress import results_of, with_counts
from chatbot.classes.views.base import own_class
from chatbot.conversations import turns
from chatbot.conversations.deletion import delete_conversations
from chatbot.conversations.refusals import Refusal
from chatbot.conversations.views import enter
from chatbot.pages import form_page, posted, render_form

MOST_OFFERED_AGAIN = 30


@require_safe
@own_class
def activities(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    context = {
        "classroom": classroom,
        "activities": with_counts(classroom),
        "size": classroom.memberships.count(),
        "own": _from_other_classes(classroom),
        "shipped": shipped_activities(),
    }
    return render(request, "classes/activities.html", context)


@form_page
@own_class
def new(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    model = (shipped_activities() | _from_other_classes(classroom)).get(request.GET.get("from", ""))
    initial = model_to_dict(model, exclude=["due_on"]) if model else {}
    form = ActivityForm(posted(request), instance=Activity(classroom=classroom), initial=initial)
    return _edit(request, form)


@form_page
@own_class
def edit(request: HttpRequest, classroom: Classroom, activity: int) -> HttpResponse:
    found = get_object_or_404(classroom.activities, pk=activity)
    return _edit(request, ActivityForm(posted(request), instance=found))


@form_page
@own_class
def results(request: HttpRequest, classroom: Classroom, activity: int) -> HttpResponse:
    found = get_object_or_404(classroom.activities, pk=activity)
    if request.method == "POST":
        found.is_open = "open" in request.POST
        found.save(update_fields=["is_open"])
        lesson_changed(classroom)
        return redirect(found)
    context = {"classroom": classroom, "activity": found, "results": results_of(found)}
    return render(request, "classes/activity.html", context)


@require_POST
@own_class
def trial(request: HttpRequest, classroom: Classroom, activity: int) -> HttpResponse:
    return _try(request, get_object_or_404(classroom.activities, pk=activity))


@form_page
@own_class
def delete(request: HttpRequest, classroom: Classroom, activity: int) -> HttpResponse:
    found = get_object_or_404(classroom.activities, pk=activity)
    if request.method != "POST":
        context = {"classroom": classroom, "activity": found}
        return render(request, "classes/delete_activity.html", context)
    _end_trials(found)
    found.delete()
    lesson_changed(classroom)
    return redirect("classes:activities", classroom.pk)


def _edit(request: HttpRequest, form: ActivityForm) -> HttpResponse:
    activity = form.instance
    if not form.is_valid():
        context = {"classroom": activity.classroom, "activity": activity}
        return render_form(request, "classes/edit_activity.html", form, **context)
    activity.is_open |= "open" in request.POST
    form.save()
    lesson_changed(activity.classroom)
    return _try(request, activity) if "try" in request.POST else redirect(activity)


def _try(request: HttpRequest, activity: Activity) -> HttpResponse:
    _end_trials(activity)
    try:
        return enter(turns.open_conversation(activity.classroom.teacher, activity=activity))
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(activity)


def _end_trials(activity: Activity) -> None:
    delete_conversations(activity.conversations.filter(owner=activity.classroom.teacher_id))


def _from_other_classes(classroom: Classroom) -> dict[str, Activity]:
    own = Activity.objects.filter(classroom__teacher=classroom.teacher_id)
    return {str(found.pk): found for found in own.exclude(classroom=classroom)[:MOST_OFFERED_AGAIN]}
