import traceback

import kombu.exceptions
import redis
from django.db import InterfaceError, OperationalError

from cefr_models.errors import LevelchatError

# The database or Redis is out of reach. These say why, and quote no data.
OUTAGES = (
    OperationalError,
    InterfaceError,
    redis.ConnectionError,
    redis.TimeoutError,
    kombu.exceptions.OperationalError,
)


def without_text(error: Exception) -> str:
    """Describes an error for the log. A library's message may quote what the learner wrote."""
    if isinstance(error, LevelchatError):
        return str(error)
    if isinstance(error, OUTAGES):
        return str(error).partition("\n")[0]
    return f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}"
