"""Signing up, in and out."""

from uuid import UUID

from django.contrib.auth import logout
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from chatbot.accounts import invitations
from chatbot.accounts.access import chatting_required, has_account, may_chat
from chatbot.accounts.entrance import Entrance
from chatbot.accounts.forms import NewTeacherForm, SignInForm, SignUpForm, TeacherSignInForm
from chatbot.accounts.learners import create_learner
from chatbot.notifications import notify, user_group
from chatbot.pages import form_page, posted, render_form


@form_page
def sign_in(request: HttpRequest) -> HttpResponse:
    form, entrance = SignInForm(request, posted(request)), Entrance(request)
    if form.is_valid() and entrance.is_valid():
        entrance.admit(form.cleaned_data["code"])
        return redirect("conversations:start")
    context = {"entrance": entrance, "may_sign_up": may_chat(request.user)}
    return render_form(request, "accounts/sign_in.html", form, **context)


@form_page
def teacher_sign_in(request: HttpRequest) -> HttpResponse:
    form, entrance = TeacherSignInForm(request, posted(request)), Entrance(request)
    if form.is_valid() and entrance.is_valid():
        entrance.admit(form.get_user())
        return _onward(request, "classes:all")
    return render_form(request, "accounts/teacher_sign_in.html", form, entrance=entrance)


@form_page
@chatting_required
def sign_up(request: HttpRequest) -> HttpResponse:
    if has_account(request.user):
        return redirect("accounts:account")
    # No teacher can let this learner back in, so they stay signed in unless they say otherwise.
    form, entrance = SignUpForm(posted(request)), Entrance(request, stay=True)
    if form.is_valid() and entrance.is_valid():
        entrance.admit(create_learner(form.cleaned_data["name"]))
        return redirect("accounts:code")
    return render_form(request, "accounts/sign_up.html", form, entrance=entrance)


@form_page
def invitation(request: HttpRequest, invitation: UUID) -> HttpResponse:
    if found := invitations.open_invitations().filter(pk=invitation).first():
        form, entrance = NewTeacherForm(posted(request)), Entrance(request)
        if not (form.is_valid() and entrance.is_valid()):
            return render_form(request, "accounts/new_teacher.html", form, entrance=entrance)
        # Hashing the password is slow, and must not hold the database's lock.
        teacher = form.save(commit=False)
        with transaction.atomic():
            if invitations.use_up(found):
                teacher.save()
                entrance.admit(teacher)
                return redirect("classes:new")
    return render(request, "accounts/used_invitation.html", status=404)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    sockets = user_group(request.user.pk)
    logout(request)
    notify(sockets)
    return _onward(request, "accounts:sign_in")


@require_safe
def closed(request: HttpRequest) -> HttpResponse:
    if may_chat(request.user):
        return redirect("conversations:start")
    return render(request, "accounts/closed.html")


def _onward(request: HttpRequest, default: str) -> HttpResponse:
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return redirect(wanted if is_ours else default)
