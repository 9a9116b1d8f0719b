from http import HTTPStatus
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from chatbot.accounts.guests import user_or_new_guest
from chatbot.conversations import turns
from chatbot.conversations.forms import StartForm
from chatbot.conversations.levels import LEVEL_GUIDES
from chatbot.conversations.models import Conversation, ConversationQuerySet, Message
from chatbot.conversations.notifications import group_of, notify
from chatbot.conversations.refusals import Refusal, explanations
from chatbot.conversations.replier import replier
from chatbot.conversations.topics import TOPICS
from chatbot.conversations.updates import update_for
from decoding.turns import MAX_MESSAGE_CHARACTERS

CHATS_PER_PAGE = 20

form_page = require_http_methods(["GET", "HEAD", "POST"])


@never_cache
@form_page
def start(request: HttpRequest) -> HttpResponse:
    latest = _with_previews(request).first()
    form = StartForm(
        request.POST if request.method == "POST" else None,
        initial={"level": latest.level_code if latest else "A1", "topic": ""},
    )
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    if form.is_valid():
        try:
            conversation = turns.open_conversation(user_or_new_guest(request), **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
            status = HTTPStatus.TOO_MANY_REQUESTS
        else:
            replier.wake()
            return redirect(conversation)
    context = {"form": form, "levels": LEVEL_GUIDES, "topics": TOPICS, "latest": latest}
    return render(request, "conversations/start.html", context, status=status)


@never_cache
@require_safe
def history(request: HttpRequest) -> HttpResponse:
    page = Paginator(_with_previews(request), CHATS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "conversations/history.html", {"page": page})


@never_cache
@require_safe
def chat(request: HttpRequest, pk: UUID) -> HttpResponse:
    conversation = get_object_or_404(Conversation.objects.owned_by(request.user), pk=pk)
    setup = {
        "socket": f"/ws/chats/{pk}/",
        "update": update_for(conversation),
        "maxCharacters": MAX_MESSAGE_CHARACTERS,
        "refusals": explanations(),
    }
    context = {"conversation": conversation, "levels": LEVEL_GUIDES, "setup": setup}
    return render(request, "conversations/chat.html", context)


@never_cache
@form_page
def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    conversation = get_object_or_404(_with_previews(request), pk=pk)
    if request.method != "POST":
        return render(request, "conversations/delete.html", {"conversation": conversation})
    conversation.delete()
    replier.forget(pk)
    notify(group_of(pk))
    return redirect("conversations:history")


def _with_previews(request: HttpRequest) -> ConversationQuerySet:
    newest = Message.objects.filter(conversation=OuterRef("pk")).order_by("-id").values("text")
    return Conversation.objects.owned_by(request.user).annotate(preview=Subquery(newest[:1]))
