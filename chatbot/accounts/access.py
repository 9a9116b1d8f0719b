"""Who may open a page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from chatbot.accounts.models import School, User, Visitor

View = Callable[..., HttpResponse]

# Guests count, since they own chats.
user_required = login_required(redirect_field_name=None)


def user_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def is_teacher(visitor: Visitor) -> bool:
    return isinstance(visitor, User) and visitor.is_teacher


def has_account(visitor: Visitor) -> bool:
    return isinstance(visitor, User) and not visitor.is_guest


def may_chat(visitor: Visitor) -> bool:
    """Anyone can sign up, so with guests turned off an account is not enough."""
    return is_teacher(visitor) or School.current().guests_allowed or hasattr(visitor, "membership")


def teacher_required(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if is_teacher(request.user):
            return view(request, **arguments)
        if has_account(request.user):
            raise PermissionDenied
        back = request.get_full_path() if request.method == "GET" else ""
        return redirect_to_login(back, "accounts:teacher_sign_in")

    return guarded


def chatting_required(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        return view(request, **arguments) if may_chat(request.user) else redirect("accounts:closed")

    return guarded
