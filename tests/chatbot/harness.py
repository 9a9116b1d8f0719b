"""The benchmark's server and learners, with what tests need to look behind them."""

import json
import re
import sqlite3
import subprocess
from contextlib import closing

import pytest
from axe_playwright_python.sync_playwright import Axe
from websockets.exceptions import ConnectionClosed

from chatbot.benchmark import client

FAKE_BOT = ["-m", "tests.chatbot.fake_bot"]
REAL_BOT = ["manage.py"]
PATIENCE = 20
PASSWORD = "green tea at four"
INVITATION = re.compile(r"/invitations/[0-9a-f-]{36}/")
SIGN_IN_CODE = re.compile(r"[A-Z]{4}-[A-Z]{4}-[A-Z]{4}")


def close_code(tab):
    with pytest.raises(ConnectionClosed) as closed:
        tab.until(type="never")
    return closed.value.rcvd.code


def assert_fits_and_passes_axe(page, schemes=("light", "dark")):
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width == page.viewport_size["width"], page.url
    for scheme in schemes:
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page)
        assert results.violations_count == 0, (page.url, scheme, results.generate_report())


class Server(client.Server):
    patience = PATIENCE

    def __init__(self, home, program=FAKE_BOT, **environment):
        super().__init__(home, program, **environment)

    def run(self, *arguments):
        return subprocess.run(
            [*self.command, *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def allow(self, name):
        (self.home / f"allow-{name}").touch()

    def calls(self, kind, chat):
        path = self.home / "calls.jsonl"
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        calls = map(json.loads, lines)
        return [call for call in calls if (call["call"], call["conversation"]) == (kind, chat)]

    def wait_for_calls(self, kind, chat, count):
        client.wait_for(lambda: len(self.calls(kind, chat)) >= count)

    def stored(self, chat, columns="text"):
        query = f"SELECT {columns} FROM conversations_message WHERE conversation_id = ? ORDER BY id"
        with closing(sqlite3.connect(self.home / "levelchat.sqlite3")) as database:
            rows = database.execute(query, [chat.replace("-", "")]).fetchall()
        return rows if "," in columns else [value for (value,) in rows]
