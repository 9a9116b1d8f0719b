"""One learner, as their teacher sees them."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from chatbot.accounts.learners import reset_access
from chatbot.classes import enrolment
from chatbot.classes.changes import class_page_changed
from chatbot.classes.chart import chart_of
from chatbot.classes.forms import LearnerForm, RemovalForm
from chatbot.classes.models import Classroom
from chatbot.classes.progress import goal_of
from chatbot.classes.timeline import timeline_of
from chatbot.classes.views.base import own_class
from chatbot.conversations.models import Conversation
from chatbot.notifications import notify, user_group
from chatbot.pages import form_page, posted, render_form

CHATS_PER_PAGE = 20


@form_page
@own_class
def learner(request: HttpRequest, classroom: Classroom, learner: int) -> HttpResponse:
    member = get_object_or_404(classroom.memberships, pk=learner)
    form = LearnerForm(posted(request), instance=member, initial={"name": member.learner.name})
    if form.is_valid():
        form.save()
        member.learner.name = form.cleaned_data["name"]
        member.learner.save(update_fields=["name"])
        notify(user_group(member.pk))
        class_page_changed(classroom)
        messages.success(request, _("Saved. Open chats follow from their next turn."))
        return redirect(member)
    timeline = timeline_of(member)
    chats = Paginator(member.conversations.with_class(), CHATS_PER_PAGE)
    context = {
        "classroom": classroom,
        "member": member,
        "timeline": timeline,
        "chart": chart_of(timeline),
        "page": chats.get_page(request.GET.get("page")),
    }
    return render_form(request, "classes/learner.html", form, **context)


@require_safe
@own_class
def transcript(request: HttpRequest, classroom: Classroom, chat: UUID) -> HttpResponse:
    found = get_object_or_404(Conversation.objects.read_in(classroom).with_class(), pk=chat)
    context = {"classroom": classroom, "chat": found, "goal": goal_of(found)}
    return render(request, "classes/transcript.html", context)


@form_page
@own_class
def reset(request: HttpRequest, classroom: Classroom, learner: int) -> HttpResponse:
    member = get_object_or_404(classroom.memberships, pk=learner)
    if request.method != "POST":
        return render(request, "classes/reset.html", {"classroom": classroom, "member": member})
    reset_access(member.learner)
    member.learner.teacher_has_code = True
    member.learner.save(update_fields=["teacher_has_code"])
    return redirect(reverse("classes:cards", args=[classroom.pk], query={"learner": learner}))


@form_page
@own_class
def remove(request: HttpRequest, classroom: Classroom, learner: int) -> HttpResponse:
    member = get_object_or_404(classroom.memberships, pk=learner)
    form = RemovalForm(posted(request))
    if not form.is_valid():
        return render_form(request, "classes/remove.html", form, classroom=classroom, member=member)
    messages.success(request, _("%(name)s is removed.") % {"name": member.learner.name})
    enrolment.remove(member, **form.cleaned_data)
    return redirect(classroom)
