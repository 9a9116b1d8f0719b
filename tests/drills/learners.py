"""Learners who behave as the chat page does, whatever happens to the server."""

import random
import time
from contextlib import suppress
from uuid import uuid4

import numpy as np
from websockets.exceptions import WebSocketException

from cefr_models.levels import Level
from chatbot.benchmark.client import Learner
from decoding.dialogues import example_dialogues

SYNC_SECONDS = 20
LINES = [
    message.content
    for level in (Level.A1, Level.A2, Level.B1)
    for dialogue in example_dialogues(level)
    for message in dialogue.messages
    if message.role == "user"
]


def percentiles(values, unit=1):
    figures = np.percentile(values, [50, 95, 100]) * unit
    return dict(zip(["median", "p95", "max"], figures.round(1).tolist(), strict=True))


class Page:
    def __init__(self, server, seed):
        self.chance = random.Random(seed)
        self.learner = Learner(server)
        self.acknowledged, self.ack_seconds, self.reply_seconds = [], [], []
        self.retries = 0
        self.tab = None

    def new_chat(self):
        self._hang_up()
        self.chat = self.learner.start_chat(level=self.chance.choice(["A1", "A2", "B1", "B2"]))
        self.learner.http.close()
        self._persist(self._await_reply)
        return self

    def talk(self, is_over, think_seconds):
        while not is_over():
            time.sleep(self.chance.uniform(0, 2 * think_seconds))
            self.say()

    def say(self):
        client_id, text, started = uuid4().hex, self.chance.choice(LINES), time.perf_counter()
        answer = self._persist(lambda: self.tab.offer(text, client_id))
        assert answer["type"] == "ack", answer
        self.acknowledged.append(client_id)
        self.ack_seconds.append(time.perf_counter() - started)
        self._persist(self._await_reply)
        self.reply_seconds.append(time.perf_counter() - started)

    def sync(self):
        self.tab.send(type="sync")
        self.tab.until(type="update")

    def _await_reply(self):
        while True:
            try:
                status = self.tab.until(SYNC_SECONDS, type="update")["status"]
            except TimeoutError:
                self.tab.send(type="sync")
                continue
            if status == "idle":
                return
            if status == "failed":
                self.retries += 1
                self.tab.send(type="retry")

    def _persist(self, action):
        deadline = time.monotonic() + 120
        while True:
            try:
                self.tab = self.tab or self.learner.connect(self.chat)
                return action()
            except (OSError, WebSocketException):
                if time.monotonic() > deadline:
                    raise
                self._hang_up()
                time.sleep(0.3)

    def _hang_up(self):
        if self.tab:
            with suppress(OSError):
                self.tab.socket.close()
        self.tab = None
