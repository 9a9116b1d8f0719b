from django.contrib.sessions.backends import db


class SessionStore(db.SessionStore):
    """Looks up no key that it could not have made: a NUL in a cookie would upset PostgreSQL."""

    def __init__(self, session_key: str | None = None) -> None:
        super().__init__(session_key if session_key and session_key.isalnum() else None)
