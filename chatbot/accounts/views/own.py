"""A user's own account and data."""

import json

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.core.serializers.json import DjangoJSONEncoder
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from chatbot.accounts import personal_data
from chatbot.accounts.access import teacher_required, user_of, user_required
from chatbot.accounts.forms import NewPasswordForm
from chatbot.accounts.learners import reset_access
from chatbot.conversations.models import Conversation
from chatbot.notifications import notify, user_group
from chatbot.pages import download, form_page, posted, render_form


@require_safe
@user_required
def account(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/account.html")


@form_page
@user_required
def code(request: HttpRequest) -> HttpResponse:
    learner = user_of(request)
    if not learner.sign_in_code:
        raise Http404
    if request.method != "POST":
        return render(request, "accounts/code.html")
    reset_access(learner)
    update_session_auth_hash(request, learner)
    messages.success(request, _("This is your new code. The old code does not work now."))
    return redirect("accounts:code")


@form_page
@teacher_required
def password(request: HttpRequest) -> HttpResponse:
    form = NewPasswordForm(user_of(request), posted(request))
    if not form.is_valid():
        return render_form(request, "accounts/password.html", form)
    update_session_auth_hash(request, form.save())
    notify(user_group(request.user.pk))
    messages.success(request, _("Your password is changed, and your other devices are signed out."))
    return redirect("accounts:account")


@require_safe
@user_required
def export(request: HttpRequest) -> HttpResponse:
    data = personal_data.exported(user_of(request))
    text = json.dumps(data, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
    return download(text.encode(), "levelchat.json", "application/json")


@form_page
@user_required
def delete(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    obstacles = {
        "has_classes": user.classrooms.exists(),
        "must_wait": Conversation.objects.owned_by(user).awaiting_check().exists(),
    }
    if request.method != "POST" or any(obstacles.values()):
        return render(request, "accounts/delete.html", obstacles)
    personal_data.erase(user)
    logout(request)
    messages.success(request, _("Your data is deleted."))
    return redirect("conversations:start")
