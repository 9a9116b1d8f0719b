from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from chatbot.accounts.access import chatting_required, user_of, user_required
from chatbot.accounts.guests import user_or_new_guest
from chatbot.classes.chart import chart_of
from chatbot.classes.models import Classroom, members_by_name
from chatbot.classes.views.base import own_class
from chatbot.conversations import turns
from chatbot.conversations.models import Conversation
from chatbot.conversations.refusals import Refusal
from chatbot.conversations.views import enter
from chatbot.notifications import help_group, notify
from chatbot.tutoring import corrections, estimates, figures
from chatbot.tutoring.models import ClassEstimate

KINDS_FOR_A_LEARNER = 3
KINDS_FOR_A_TEACHER = 8


@require_POST
@chatting_required
def find_level(request: HttpRequest) -> HttpResponse:
    try:
        return enter(turns.open_placement(user_or_new_guest(request)))
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("conversations:start")


@require_safe
@chatting_required
def summary(request: HttpRequest, pk: UUID) -> HttpResponse:
    chat = get_object_or_404(Conversation.objects.owned_by(request.user), pk=pk)
    context = {
        "chat": chat,
        "new_words": figures.new_words_of(chat),
        "corrections_are_on": corrections.are_on(chat),
        "mistakes": corrections.found_in(chat).prefetch_related("message__mistakes"),
        "is_checking": corrections.owed_to(chat.owner_id).filter(message__conversation=chat),
    }
    return render(request, "tutoring/summary.html", context)


@require_safe
@user_required
def progress(request: HttpRequest) -> HttpResponse:
    learner = user_of(request)
    chats, timeline = learner.conversations.all(), figures.own_timeline(learner)
    uncorrected = chats.filter(membership__classroom__gives_corrections=False)
    context = {
        "totals": chats.aggregate(turns=Sum("turn"), words=Sum("learner_words")),
        "estimate": estimates.latest(learner.pk),
        "timeline": timeline,
        "chart": chart_of(timeline),
        "common": figures.commonest_mistakes(
            chats.exclude(pk__in=uncorrected), KINDS_FOR_A_LEARNER
        ),
        "days": figures.RECENT_DAYS,
    }
    return render(request, "tutoring/progress.html", context)


@require_POST
@user_required
def switch_corrections(request: HttpRequest) -> HttpResponse:
    learner = user_of(request)
    learner.wants_corrections = forms.BooleanField(required=False).clean(request.POST.get("on"))
    learner.save(update_fields=["wants_corrections"])
    notify(help_group(learner.pk))
    said = _("Corrections are on.") if learner.wants_corrections else _("Corrections are off.")
    messages.success(request, said)
    return redirect("tutoring:progress")


@require_safe
@own_class
def writing(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    stored = ClassEstimate.objects.filter(member__classroom=classroom).in_bulk()
    chats = Conversation.objects.read_in(classroom)
    context = {
        "classroom": classroom,
        "rows": [(member, stored.get(member.pk)) for member in members_by_name(classroom)],
        "common": figures.commonest_mistakes(chats, KINDS_FOR_A_TEACHER),
        "days": figures.RECENT_DAYS,
    }
    return render(request, "tutoring/writing.html", context)
