from typing import Any, cast

from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UserCreationForm
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from chatbot.accounts import codes, guessing
from chatbot.accounts.learners import learner_with
from chatbot.accounts.models import School, User
from chatbot.accounts.names import MAX_NAME_CHARACTERS, tidy_name

PASSWORD_ADVICE = _("At least 10 characters. Three or four words in a row work well.")


class NameField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"max_length": MAX_NAME_CHARACTERS, **options})

    def to_python(self, value: Any) -> str:
        return tidy_name(super().to_python(value) or "")


class CodeField(forms.CharField):
    # A shared computer must not offer the last learner's code to the next.
    widget = forms.TextInput(
        {"class": "code", "autocomplete": "off", "autocapitalize": "characters"}
        | {"autocorrect": "off", "spellcheck": "false", "dir": "ltr"}
    )

    def to_python(self, value: Any) -> str:
        return codes.as_meant(super().to_python(value) or "")


class SignInForm(forms.Form):
    code = CodeField(label=_("Your sign-in code"), help_text=_("It has 12 letters."), max_length=40)

    def __init__(self, request: HttpRequest, data: Any) -> None:
        super().__init__(data)
        self.request = request

    def clean_code(self) -> User:
        with guessing.attempt(self.request, "code"):
            if learner := learner_with(self.cleaned_data["code"]):
                return learner
            raise forms.ValidationError(
                _("This code does not work. Look at the letters again, or ask your teacher.")
            )


class SignUpForm(forms.Form):
    name = NameField(label=_("Your name"), widget=forms.TextInput({"autocomplete": "off"}))


class TeacherSignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        return self.cleaned_data["username"].lower()

    def clean(self) -> dict[str, Any]:
        request = cast(HttpRequest, self.request)
        with guessing.attempt(request, "password"):
            return super().clean()

    def confirm_login_allowed(self, user: Any) -> None:
        if not user.is_teacher:
            raise self.get_invalid_login_error()


class NewTeacherForm(UserCreationForm):
    name = NameField(label=_("Your name"), help_text=_("As your learners know you."))

    class Meta(UserCreationForm.Meta):
        model = User
        fields = ("name", "username")
        help_texts = {"username": _("To sign in with: one word, or your e-mail address.")}

    def __init__(self, data: Any) -> None:
        super().__init__(data, instance=User(is_teacher=True))
        self.fields["username"].widget.attrs["autofocus"] = False
        self.fields["password1"].help_text = PASSWORD_ADVICE
        self.fields["password2"].help_text = ""

    def clean_username(self) -> str:
        return self.cleaned_data["username"].lower()


class NewPasswordForm(PasswordChangeForm):
    def __init__(self, user: User, data: Any) -> None:
        super().__init__(user, data)
        self.fields["new_password1"].help_text = PASSWORD_ADVICE
        self.fields["new_password2"].help_text = ""


class SchoolForm(forms.ModelForm):
    class Meta:
        model = School
        fields = ["guests_allowed"]
        labels = {"guests_allowed": _("Anyone may chat, as a guest")}
        help_texts = {
            "guests_allowed": _(
                "No teacher sees a guest’s chats or safety alerts. "
                "If this is off, only teachers and learners in a class can chat."
            )
        }
