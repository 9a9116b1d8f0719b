from django.urls import path

from chatbot.accounts.views import entering, own, school

app_name = "accounts"
urlpatterns = [
    path("sign-in/", entering.sign_in, name="sign_in"),
    path("sign-in/teacher/", entering.teacher_sign_in, name="teacher_sign_in"),
    path("sign-up/", entering.sign_up, name="sign_up"),
    path("sign-out/", entering.sign_out, name="sign_out"),
    path("welcome/", entering.closed, name="closed"),
    path("invitations/<uuid:invitation>/", entering.invitation, name="invitation"),
    path("account/", own.account, name="account"),
    path("account/code/", own.code, name="code"),
    path("account/password/", own.password, name="password"),
    path("account/export/", own.export, name="export"),
    path("account/delete/", own.delete, name="delete"),
    path("school/", school.school, name="school"),
    path("school/invitations/", school.invite, name="invite"),
    path("school/invitations/<uuid:invitation>/withdraw/", school.withdraw, name="withdraw"),
]
