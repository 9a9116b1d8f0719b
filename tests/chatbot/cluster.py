"""The mode for many machines, on one: PostgreSQL, Redis, web processes and workers."""

from contextlib import ExitStack
from uuid import uuid4

import psycopg

from chatbot.benchmark.client import wait_for
from tests.chatbot.harness import FAKE_BOT, Server
from tests.services import Postgres, Redis


class Worker(Server):
    def start(self):
        self.launch("worker")
        return self

    def wait(self, seconds=60):
        wait_for(lambda: self.check_running() or "The model is ready" in self.log, seconds)
        return self


class Cluster(ExitStack):
    """Its processes share a home, through which the fake bot is steered."""

    def __init__(self, home, **environment):
        super().__init__()
        self.home = home
        self.postgres = self.enter_context(Postgres()).start()
        self.redis = self.enter_context(Redis()).start()
        self.environment = environment | {
            "LEVELCHAT_DATABASE_URL": self.postgres.url,
            "LEVELCHAT_REDIS_URL": self.redis.url,
            "LEVELCHAT_SECRET_KEY": uuid4().hex,
        }

    def web(self, program=FAKE_BOT):
        return self._started(Server, program)

    def worker(self, program=FAKE_BOT):
        return self._started(Worker, program)

    def rows(self, query, *parameters):
        with psycopg.connect(self.postgres.url) as database:
            return database.execute(query, parameters).fetchall()

    def _started(self, kind, program):
        process = self.enter_context(kind(self.home, program, **self.environment))
        process.log_file = self.home / f"{uuid4().hex}.log"
        return process.start()
