"""The real settings, read with a throwaway home so that no test touches a user's database."""

import os
from tempfile import TemporaryDirectory
from unittest import mock

_home = TemporaryDirectory(prefix="levelchat-tests-")

with mock.patch.dict(os.environ, LEVELCHAT_HOME=_home.name):
    from chatbot.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
