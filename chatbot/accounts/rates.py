"""How often one user may ask for the model's time."""

import time

from django.conf import settings
from django.db.models import Case, F, Q, When

from chatbot.accounts.models import User


def count_request(user_id: int) -> bool:
    """False, and not counted, past the limit. In a transaction it also locks the user's row."""
    minute = int(time.time() // 60)
    same_minute = Q(requests_minute=minute)
    below_limit = ~same_minute | Q(requests__lt=settings.REQUESTS_A_MINUTE)
    counted = User.objects.filter(below_limit, pk=user_id).update(
        requests=Case(When(same_minute, then=F("requests") + 1), default=1), requests_minute=minute
    )
    return counted > 0
