"""Learners' accounts, whose only credential is a sign-in code."""

from uuid import uuid4

from django.utils.crypto import constant_time_compare

from chatbot.accounts import codes
from chatbot.accounts.models import User
from chatbot.notifications import notify, user_group


def create_learner(name: str, email: str = "", *, teacher_has_code: bool = False) -> User:
    return User.objects.create_user(
        f"learner-{uuid4().hex}",
        email,
        name=name,
        code_stem=_unused_stem(),
        teacher_has_code=teacher_has_code,
    )


def learner_with(code: str) -> User | None:
    stem = code[: codes.STEM_LETTERS]
    if not constant_time_compare(code, codes.completed(stem)):
        return None
    return User.objects.filter(code_stem=stem, is_active=True).first()


def reset_access(learner: User) -> None:
    """The old code stops working, and whoever had used it is signed out."""
    learner.code_stem = _unused_stem()
    learner.save(update_fields=["code_stem"])
    end_sessions(learner)


def end_sessions(learner: User) -> None:
    # Django ties a session to the password field, and an unusable password is random each time.
    learner.set_unusable_password()
    learner.save(update_fields=["password"])
    notify(user_group(learner.pk))


def _unused_stem() -> str:
    while True:
        stem = codes.random_letters(codes.STEM_LETTERS)
        if not User.objects.filter(code_stem=stem).exists():
            return stem
