from contextlib import ExitStack

import pytest

from decoding.bot import Bot
from decoding.generators.loading import load_source
from decoding.generators.remote import server
from decoding.strategies.base import Kit
from tests.mock_server import KEY, MODEL, Mock, serving


@pytest.fixture
def start(monkeypatch):
    """Starts a mock, and points the settings at it."""
    monkeypatch.setattr(server, "_RETRY", server._RETRY.new(backoff_max=0))
    with ExitStack() as stack:

        def start(**quirks):
            mock = stack.enter_context(serving(Mock(**quirks)))
            monkeypatch.setenv("LEVELCHAT_REMOTE_URL", mock.url)
            monkeypatch.setenv("LEVELCHAT_REMOTE_KEY", KEY)
            monkeypatch.setenv("LEVELCHAT_MODEL", MODEL)
            return mock

        yield start


@pytest.fixture
def connect(bot):
    """A bot on the server, with the real scorer and checks that are already loaded."""

    def connect(kind=Bot):
        kit = Kit(load_source(MODEL, None, bot.worker, 0), bot.kit.vocabulary)
        return kind(kit, bot._scorer, bot.guard, bot.worker, "adaptive")

    return connect
