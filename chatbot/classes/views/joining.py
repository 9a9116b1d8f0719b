"""Joining by class code, which makes a new learner and never opens an existing one."""

from django.contrib.auth import update_session_auth_hash
from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from cefr_models.errors import LevelchatError
from chatbot.accounts import guessing
from chatbot.accounts.access import has_account, is_teacher, user_of
from chatbot.accounts.entrance import Entrance
from chatbot.accounts.forms import SignUpForm
from chatbot.accounts.learners import create_learner
from chatbot.classes import enrolment
from chatbot.classes.forms import ClassCodeForm
from chatbot.classes.models import Classroom, membership_of, new_class_code
from chatbot.classes.qr import qr_code
from chatbot.classes.views.base import own_class
from chatbot.hosting.addresses import opens_only_here, shared_link
from chatbot.pages import form_page, posted, render_form


@require_safe
def ask_for_code(request: HttpRequest) -> HttpResponse:
    form = ClassCodeForm(request.GET if "code" in request.GET else None)
    if form.is_valid():
        return redirect("classes:join", form.cleaned_data["code"])
    return render_form(request, "classes/ask_for_code.html", form)


@form_page
def join(request: HttpRequest, code: str) -> HttpResponse:
    code_form = ClassCodeForm({"code": code})
    if not (classroom := _class_named_by(code_form, request)):
        return render_form(request, "classes/ask_for_code.html", code_form)
    if is_teacher(request.user):
        return render(request, "classes/not_for_teachers.html", {"classroom": classroom})
    member = membership_of(request.user)
    if member and member.classroom == classroom:
        return render(request, "classes/joined.html", {"classroom": classroom})

    entrance = None if has_account(request.user) else Entrance(request)
    form = SignUpForm(posted(request)) if entrance else Form(posted(request))
    if form.is_valid() and (entrance is None or entrance.is_valid()):
        try:
            with transaction.atomic():
                enrolment.lock(classroom)
                enrolment.ensure_room(classroom, newcomers=1)
                if entrance:
                    entrance.admit(create_learner(form.cleaned_data["name"]))
                enrolment.join(user_of(request), classroom)
        except LevelchatError as error:
            form.add_error(None, str(error))
        else:
            update_session_auth_hash(request, user_of(request))
            return redirect("accounts:code")
    context = {"classroom": classroom, "entrance": entrance, "member": member}
    return render_form(request, "classes/join.html", form, **context)


@form_page
@own_class
def code(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    if request.method == "POST":
        classroom.code = new_class_code()
        classroom.save(update_fields=["code"])
        return redirect("classes:code", classroom.pk)
    link = shared_link(request, reverse("classes:join", args=[classroom.grouped_code]))
    address = shared_link(request, reverse("classes:ask_for_code"))
    context = {"classroom": classroom, "link": link, "address": address, "qr": qr_code(link)}
    return render(request, "classes/code.html", context | {"only_here": opens_only_here(link)})


def _class_named_by(form: ClassCodeForm, request: HttpRequest) -> Classroom | None:
    """If there is none, the form says why."""
    if not form.is_valid():
        return None
    try:
        with guessing.attempt(request, "code"):
            found = Classroom.objects.filter(code=form.cleaned_data["code"]).first()
            if found is None:
                raise ValidationError(_("No class has this code. Look at the letters again."))
    except ValidationError as error:
        form.add_error("code", error)
        return None
    if not found.is_open:
        form.add_error("code", _("This class is closed. Please ask your teacher."))
        return None
    return found
