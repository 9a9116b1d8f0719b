"""A real server in a subprocess, and learners who reach it over loopback."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from uuid import uuid4

import requests
from websockets.sync.client import connect

ROOT = Path(__file__).parents[2]
FAKE_BOT = ["-m", "tests.chatbot.fake_bot"]
REAL_BOT = ["manage.py"]
PATIENCE = 20


def wait_for(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return result


class Server(ExitStack):
    def __init__(self, home, program=FAKE_BOT, **environment):
        super().__init__()
        self.home = home
        self.port = 0
        self.command = [sys.executable, *program]
        self.environment = os.environ | {"LEVELCHAT_HOME": str(home)} | environment

    def start(self, seconds=PATIENCE):
        with (self.home / "log").open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port)],
                cwd=ROOT,
                env=self.environment,
                stderr=log,
            )
        self.callback(self.kill)
        self.port = int(wait_for(self._announced_port, seconds)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def _announced_port(self):
        assert self.process.poll() is None, self.log
        return re.search(r"http://127\.0\.0\.1:(\d+)/", self.log)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def run(self, *arguments):
        return subprocess.run(
            [*self.command, *arguments],
            cwd=ROOT,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    @property
    def log(self):
        return (self.home / "log").read_text()

    def allow(self, name):
        (self.home / f"allow-{name}").touch()

    def calls(self, kind, chat):
        path = self.home / "calls.jsonl"
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        calls = map(json.loads, lines)
        return [call for call in calls if (call["call"], call["conversation"]) == (kind, chat)]

    def stored(self, chat, columns="text"):
        query = f"SELECT {columns} FROM conversations_message WHERE conversation_id = ? ORDER BY id"
        with closing(sqlite3.connect(self.home / "levelchat.sqlite3")) as database:
            rows = database.execute(query, [chat.replace("-", "")]).fetchall()
        return rows if "," in columns else [value for (value,) in rows]


class Learner:
    def __init__(self, server):
        self.server = server
        self.http = server.enter_context(requests.Session())
        self.http.trust_env = False
        self.http.get(server.url)

    def post(self, path, **fields):
        token = {"csrfmiddlewaretoken": self.http.cookies["levelchat_csrf"]}
        return self.http.post(self.server.url + path, fields | token)

    def start_chat(self, level="A2", topic=""):
        response = self.post("/", level=level, topic=topic)
        response.raise_for_status()
        return response.url.split("/")[-2]

    def connect(self, chat, query="", **options):
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        socket = connect(
            f"ws://127.0.0.1:{self.server.port}/ws/chats/{chat}/{query}",
            additional_headers={"Cookie": cookies},
            proxy=None,
            close_timeout=0.2,
            **{"origin": self.server.url} | options,
        )
        return Tab(self, chat, self.server.enter_context(socket))

    def open_chat(self, **choices):
        """A tab on a new chat, in which the bot has opened."""
        tab = self.connect(self.start_chat(**choices))
        tab.until(status="idle")
        return tab


class Tab:
    def __init__(self, learner, chat, socket):
        self.learner = learner
        self.chat = chat
        self.socket = socket
        self.messages = []

    @property
    def texts(self):
        return [message["text"] for message in self.messages]

    def send(self, **frame):
        self.socket.send(json.dumps(frame))

    def until(self, **wanted):
        while True:
            frame = json.loads(self.socket.recv(PATIENCE))
            self.messages += frame.get("messages", [])
            if wanted.items() <= frame.items():
                return frame

    def offer(self, text, client_id=None):
        """Sends a message, and returns its ack or its error."""
        client_id = client_id or uuid4().hex
        self.send(type="message", id=client_id, text=text)
        return self.until(id=client_id)

    def say(self, text, client_id=None, then="idle"):
        assert self.offer(text, client_id)["type"] == "ack"
        self.until(status=then)
