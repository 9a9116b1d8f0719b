"""Limits on wrong codes and passwords.

A class shares one address, so only failures count, and an address may have many. A browser has
far fewer, so that one child who hammers the keys cannot use up the others' share.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Literal

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from chatbot.accounts.models import FailureCount
from chatbot.hosting.addresses import client_address
from chatbot.pages import TOO_MANY

Secret = Literal["code", "password"]

WINDOW = timedelta(minutes=10)
PER_BROWSER = 15
PER_ADDRESS: dict[Secret, int] = {"code": 500, "password": 60}


@contextmanager
def attempt(request: HttpRequest, secret: Secret) -> Iterator[None]:
    """Counts as a failure if its body raises. Past a limit, the body is not run."""
    get_token(request)
    limits = {
        _source(secret, "address", client_address(request)): PER_ADDRESS[secret],
        _source(secret, "browser", request.META["CSRF_COOKIE"]): PER_BROWSER,
    }
    # Counted first and taken back after, or guesses sent all at once would all get through.
    _count(limits)
    yield
    for source in limits:
        FailureCount.objects.filter(source=source, count__gt=0).update(count=F("count") - 1)


@transaction.atomic
def _count(limits: dict[str, int]) -> None:
    FailureCount.objects.filter(since__lt=timezone.now() - WINDOW).delete()
    for source, limit in limits.items():
        FailureCount.objects.get_or_create(source=source)
        below_limit = FailureCount.objects.filter(source=source, count__lt=limit)
        if not below_limit.update(count=F("count") + 1):
            raise ValidationError(
                _("Too many wrong tries. Please wait %(minutes)d minutes."),
                code=TOO_MANY,
                params={"minutes": WINDOW // timedelta(minutes=1)},
            )


def _source(*parts: str) -> str:
    return salted_hmac("failure count", " ".join(parts), algorithm="sha256").hexdigest()
