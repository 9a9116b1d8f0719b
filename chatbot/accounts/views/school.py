"""What any teacher may decide for the whole installation."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from chatbot.accounts.access import teacher_required, user_of
from chatbot.accounts.forms import SchoolForm
from chatbot.accounts.invitations import open_invitations
from chatbot.accounts.models import School, User
from chatbot.hosting.addresses import shared_link
from chatbot.notifications import EVERYONE, notify
from chatbot.pages import form_page, posted, render_form


@form_page
@teacher_required
def school(request: HttpRequest) -> HttpResponse:
    form = SchoolForm(posted(request), instance=School.current())
    if form.is_valid():
        form.save()
        notify(EVERYONE)
        messages.success(request, _("Saved."))
        return redirect("accounts:school")
    invitations = [
        (invitation, shared_link(request, invitation.get_absolute_url()))
        for invitation in open_invitations().filter(sender=user_of(request))
    ]
    teachers = User.objects.filter(is_teacher=True).order_by("name")
    context = {"invitations": invitations, "teachers": teachers}
    return render_form(request, "accounts/school.html", form, **context)


@require_POST
@teacher_required
def invite(request: HttpRequest) -> HttpResponse:
    user_of(request).invitations.create()
    return redirect("accounts:school")


@require_POST
@teacher_required
def withdraw(request: HttpRequest, invitation: UUID) -> HttpResponse:
    get_object_or_404(user_of(request).invitations, pk=invitation).delete()
    return redirect("accounts:school")
