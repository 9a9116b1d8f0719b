from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from chatbot.accounts.access import chatting_required, user_of, user_required
from chatbot.accounts.guests import user_or_new_guest
from chatbot.classes.changes import chat_changed
from chatbot.classes.models import Membership, membership_of
from chatbot.classes.progress import tasks_of
from chatbot.conversations import turns
from chatbot.conversations.deletion import delete_conversations
from chatbot.conversations.forms import StartForm
from chatbot.conversations.levels import LEVEL_GUIDES
from chatbot.conversations.models import Conversation, ConversationQuerySet, Message
from chatbot.conversations.refusals import Refusal, explanations
from chatbot.conversations.topics import TOPICS
from chatbot.conversations.updates import update_for
from chatbot.pages import TOO_MANY, form_page, posted, render_form
from chatbot.tutoring.page import help_setup
from chatbot.workers.crew import crew
from decoding.turns import MAX_MESSAGE_CHARACTERS

CHATS_PER_PAGE = 20


@form_page
@chatting_required
def start(request: HttpRequest) -> HttpResponse:
    latest, membership = _with_previews(request).first(), membership_of(request.user)
    level = membership.target.name if membership else latest.level_code if latest else "A1"
    form = StartForm(posted(request), initial={"level": level, "topic": ""})
    if membership and membership.level_is_fixed:
        del form.fields["level"]
    if form.is_valid():
        try:
            return enter(turns.open_conversation(user_or_new_guest(request), **form.cleaned_data))
        except Refusal as refusal:
            form.add_error(None, ValidationError(str(refusal), TOO_MANY))
    context = {"levels": LEVEL_GUIDES, "topics": TOPICS, "latest": latest}
    tasks = tasks_of(membership) if membership else []
    return render_form(request, "conversations/start.html", form, tasks=tasks, **context)


@require_POST
@user_required
def start_activity(request: HttpRequest, activity: int) -> HttpResponse:
    """A learner has one chat for each activity, and comes back to it."""
    learner = user_of(request)
    try:
        with transaction.atomic():
            membership = get_object_or_404(Membership.objects.select_for_update(), pk=learner.pk)
            chosen = get_object_or_404(membership.classroom.activities, pk=activity, is_open=True)
            begun = membership.conversations.filter(activity=chosen).first()
            conversation = begun or turns.open_conversation(learner, activity=chosen)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("conversations:start")
    return enter(conversation)


@require_safe
@chatting_required
def history(request: HttpRequest) -> HttpResponse:
    page = Paginator(_with_previews(request), CHATS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "kept_days": settings.RETENTION_DAYS}
    return render(request, "conversations/history.html", context)


@require_safe
@chatting_required
def chat(request: HttpRequest, pk: UUID) -> HttpResponse:
    conversation = get_object_or_404(Conversation.objects.owned_by(request.user), pk=pk)
    setup = {
        "socket": f"/ws/chats/{pk}/",
        "update": update_for(conversation),
        "maxCharacters": MAX_MESSAGE_CHARACTERS,
        "refusals": explanations(),
        "help": help_setup(conversation),
    }
    context = {"conversation": conversation, "levels": LEVEL_GUIDES, "setup": setup}
    return render(request, "conversations/chat.html", context)


@form_page
@chatting_required
def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    conversation = get_object_or_404(_with_previews(request), pk=pk)
    doomed = Conversation.objects.filter(pk=pk)
    must_wait = doomed.awaiting_check().exists()
    if request.method != "POST" or must_wait:
        context = {"conversation": conversation, "must_wait": must_wait}
        return render(request, "conversations/delete.html", context)
    delete_conversations(doomed)
    chat_changed(conversation)
    return redirect("conversations:history")


def enter(conversation: Conversation) -> HttpResponse:
    crew().wake(conversation)
    chat_changed(conversation)
    return redirect(conversation)


def _with_previews(request: HttpRequest) -> ConversationQuerySet:
    newest = Message.objects.filter(conversation=OuterRef("pk")).order_by("-id").values("text")
    return Conversation.objects.owned_by(request.user).annotate(preview=Subquery(newest[:1]))
