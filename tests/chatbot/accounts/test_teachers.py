import json
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from chatbot.accounts.invitations import first_invitation
from chatbot.accounts.models import Invitation, User
from tests.chatbot.harness import PASSWORD
from tests.chatbot.school import make_learner, signed_in, user_behind

pytestmark = pytest.mark.django_db


def accept(invitation, username, password=PASSWORD):
    fields = {"name": "Ms Lee", "username": username, "password1": password, "password2": password}
    return Client().post(invitation.get_absolute_url(), fields)


def test_the_first_link_stays_the_same_until_it_has_made_one_teacher():
    invitation = first_invitation()
    Invitation.objects.update(created_at=timezone.now() - timedelta(days=90))
    assert accept(invitation, "lee", password="password12").status_code == 400
    assert first_invitation() == invitation
    assert accept(invitation, "Lee").url == "/classes/new/"
    assert accept(invitation, "second").status_code == 404
    assert first_invitation() is None
    assert list(User.objects.values_list("username", "is_teacher")) == [("lee", True)]


def test_an_invitation_works_once_for_a_week_unless_it_is_withdrawn(classroom):
    teacher = signed_in(classroom.teacher)
    for _ in range(3):
        teacher.post("/school/invitations/")
    good, old, withdrawn = Invitation.objects.all()
    assert good.get_absolute_url() in teacher.get("/school/").text
    Invitation.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=8))
    teacher.post(f"/school/invitations/{withdrawn.pk}/withdraw/")
    assert "already exists" in accept(good, classroom.teacher.username.upper()).text
    answers = [accept(link, f"t{n}") for n, link in enumerate([good, good, old, withdrawn])]
    assert [answer.status_code for answer in answers] == [302, 404, 404, 404]


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/school/", "/school/"), ("//example.com/", "/classes/"), ("classes:new", "/classes/")],
)
def test_signing_in_leads_on_only_to_our_own_pages(client, classroom, wanted, reached):
    fields = {"username": classroom.teacher.username.upper(), "password": PASSWORD}
    assert client.post(f"/sign-in/teacher/?next={wanted}", fields).url == reached


def test_no_form_lets_a_learner_make_themselves_a_teacher(client, classroom):
    client.post("/sign-up/", {"name": "Max", "is_teacher": "on"})
    assert not user_behind(client).is_teacher
    fields = {"username": make_learner(classroom).username, "password": "!"}
    assert client.post("/sign-in/teacher/", fields).status_code == 400


def test_a_new_password_signs_out_only_the_other_devices(classroom):
    here, there = signed_in(classroom.teacher), signed_in(classroom.teacher)
    new = {"new_password1": "black coffee at nine", "new_password2": "black coffee at nine"}
    here.post("/account/password/", {"old_password": PASSWORD, **new})
    assert [device.get("/classes/").status_code for device in (here, there)] == [200, 302]


def test_two_commands_bring_back_a_teacher_who_forgot_everything(
    client, classroom, capsys, monkeypatch
):
    call_command("teachers")
    listed = json.loads(capsys.readouterr().out)
    assert listed["classes"] == {classroom.grouped_code: "7B"}
    monkeypatch.setattr("getpass.getpass", lambda prompt: "black coffee at nine")
    call_command("changepassword", listed["username"])
    fields = {"username": listed["username"], "password": "black coffee at nine"}
    assert client.post("/sign-in/teacher/", fields).url == "/classes/"
