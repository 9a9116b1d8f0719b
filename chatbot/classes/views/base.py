from functools import wraps
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone

from chatbot.accounts.access import View, teacher_required, user_of


def own_class(view: View) -> View:
    """Gives the view the teacher's class in place of its id, and shows times in its zone."""

    @teacher_required
    @wraps(view)
    def guarded(request: HttpRequest, classroom: UUID, **arguments: Any) -> HttpResponse:
        found = get_object_or_404(user_of(request).classrooms, pk=classroom)
        with timezone.override(found.zone):
            return view(request, found, **arguments)

    return guarded
