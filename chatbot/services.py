"""Django's settings for the database and the channel layer, on one machine or on many."""

import os
from pathlib import Path
from typing import Any

import dj_database_url

from cefr_models.errors import LevelchatError


def database(default_file: Path) -> dict[str, Any]:
    url = _url("LEVELCHAT_DATABASE_URL", "postgresql://", "postgres://")
    if not url:
        options = {"init_command": "PRAGMA journal_mode=WAL", "transaction_mode": "IMMEDIATE"}
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": default_file,
            "OPTIONS": options | {"timeout": 20},
            # Opening it for each of a socket's reads costs more than the read.
            "CONN_MAX_AGE": None,
        }
    try:
        found: dict[str, Any] = dict(dj_database_url.parse(url, conn_health_checks=True))
    except ValueError:
        # Without the URL, which holds a password.
        raise LevelchatError(
            "LEVELCHAT_DATABASE_URL cannot be read: percent-encode its user name and password"
        ) from None
    # Each page has a thread of its own, and would otherwise open a connection of its own.
    pool = {"min_size": 1, "max_size": 16, "timeout": 5, "reconnect_timeout": 2}
    return found | {"OPTIONS": {"pool": pool, **found.get("OPTIONS", {})}}


def redis_url() -> str:
    url = _url("LEVELCHAT_REDIS_URL", "redis://", "rediss://")
    if url and not os.environ.get("LEVELCHAT_SECRET_KEY"):
        raise LevelchatError(
            "With LEVELCHAT_REDIS_URL, give every process the same LEVELCHAT_SECRET_KEY. "
            "Data made without one needs the text of LEVELCHAT_HOME/secret-key."
        )
    return url


def channel_layer(redis: str) -> dict[str, Any]:
    if not redis:
        return {"BACKEND": "chatbot.notifications.InMemoryLayer"}
    # This layer keeps its groups in the process, so they outlive a restart of Redis.
    layer = "channels_redis.pubsub.RedisPubSubChannelLayer"
    return {"BACKEND": layer, "CONFIG": {"hosts": [redis], "prefix": "levelchat"}}


def _url(name: str, *schemes: str) -> str:
    url = os.environ.get(name, "")
    if url and not url.startswith(schemes):
        raise LevelchatError(f"{name} must begin with {schemes[0]}")
    return url
