"""Safety alerts and reported replies."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from chatbot.classes.alerts import mark_seen
from chatbot.classes.changes import class_page_changed
from chatbot.classes.models import Classroom
from chatbot.classes.views.base import own_class
from chatbot.conversations.models import Message

ALERTS_PER_PAGE = 50


@require_safe
@own_class
def alerts(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    newest_first = classroom.alerts.select_related("learner").order_by("-id")
    page = Paginator(newest_first, ALERTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "classes/alerts.html", {"classroom": classroom, "page": page})


@require_POST
@own_class
def alert_seen(request: HttpRequest, classroom: Classroom, alert: int) -> HttpResponse:
    mark_seen(classroom.alerts.filter(pk=alert))
    class_page_changed(classroom)
    return redirect(classroom)


@require_POST
@own_class
def report_seen(request: HttpRequest, classroom: Classroom, reply: int) -> HttpResponse:
    in_class = Message.objects.filter(conversation__membership__classroom=classroom)
    in_class.filter(pk=reply).update(report_seen=True)
    class_page_changed(classroom)
    return redirect(classroom)
