"""A server in a subprocess, and learners who reach it over loopback."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import requests
from websockets.sync.client import ClientConnection, connect

from cefr_models.errors import LevelchatError

LEVELCHAT = ("-c", "from chatbot.cli import main; main()")


def wait_for(condition: Callable[[], Any], seconds: float = 20) -> Any:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"It did not happen in {seconds} s")
        time.sleep(0.02)
    return result


class Server(ExitStack):
    patience: float = 600

    def __init__(self, home: Path, program: Sequence[str] = LEVELCHAT, **environment: str) -> None:
        super().__init__()
        self.home = home
        self.log_file = home / "log"
        self.port = 0
        self.command = [sys.executable, *program]
        self.folder = Path(__file__).parents[2]
        self.environment = os.environ | {"LEVELCHAT_HOME": str(home)} | environment

    def launch(self, *arguments: str) -> None:
        with self.log_file.open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, *arguments], cwd=self.folder, env=self.environment, stderr=log
            )
        self.callback(self.kill)

    def start(self, *options: str) -> Self:
        self.launch("serve", "--port", str(self.port), *options)
        self.port = int(wait_for(self._announced_port, self.patience)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    @property
    def log(self) -> str:
        return self.log_file.read_text()

    def check_running(self) -> None:
        if self.process.poll() is not None:
            raise LevelchatError(f"The server stopped: {self.log}")

    def _announced_port(self) -> re.Match[str] | None:
        self.check_running()
        return re.search(r"http://127\.0\.0\.1:(\d+)/", self.log)


class Learner:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.http = server.enter_context(requests.Session())
        self.http.trust_env = False
        self.http.get(server.url)

    def post(self, path: str, **fields: str) -> requests.Response:
        token = {"csrfmiddlewaretoken": self.http.cookies["levelchat_csrf"]}
        return self.http.post(self.server.url + path, {**fields, **token})

    def start_chat(self, level: str = "A2", topic: str = "") -> str:
        response = self.post("/", level=level, topic=topic)
        response.raise_for_status()
        return response.url.split("/")[-2]

    def connect(self, chat: str, query: str = "", route: str = "chats", **options: Any) -> "Tab":
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        socket = connect(
            f"ws://127.0.0.1:{self.server.port}/ws/{route}/{chat}/{query}",
            additional_headers={"Cookie": cookies},
            proxy=None,
            close_timeout=0.2,
            **{"origin": self.server.url, **options},
        )
        return Tab(self, chat, self.server.enter_context(socket))

    def open_chat(self, **choices: str) -> "Tab":
        """A tab on a new chat, in which the bot has opened."""
        tab = self.connect(self.start_chat(**choices))
        tab.until(status="idle")
        return tab


class Tab:
    def __init__(self, learner: Learner, chat: str, socket: ClientConnection) -> None:
        self.learner = learner
        self.chat = chat
        self.socket = socket
        self.messages: list[dict[str, Any]] = []

    @property
    def texts(self) -> list[str]:
        return [message["text"] for message in self.messages]

    def send(self, **frame: Any) -> None:
        self.socket.send(json.dumps(frame))

    def until(self, seconds: float | None = None, /, **wanted: Any) -> dict[str, Any]:
        while True:
            frame = json.loads(self.socket.recv(seconds or self.learner.server.patience))
            self.messages += frame.get("messages", [])
            if wanted.items() <= frame.items():
                return frame

    def offer(self, text: str, client_id: str | None = None) -> dict[str, Any]:
        """Sends a message, and returns its ack or its error."""
        client_id = client_id or uuid4().hex
        self.send(type="message", id=client_id, text=text)
        return self.until(id=client_id)

    def say(self, text: str, client_id: str | None = None, then: str = "idle") -> None:
        answer = self.offer(text, client_id)
        if answer["type"] != "ack":
            raise LevelchatError(f"The message was refused: {answer['message']}")
        self.until(status=then)
