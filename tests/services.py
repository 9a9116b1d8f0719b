"""A real PostgreSQL and a real Redis of our own, on loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import redis

from chatbot.benchmark.client import wait_for

# Debian keeps the server's programs off the PATH.
_FOLDERS = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
PG_CTL = shutil.which("pg_ctl", path=os.pathsep.join(_FOLDERS))
INSTALLED = bool(PG_CTL and shutil.which("redis-server"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres(ExitStack):
    def start(self):
        self.folder = self.enter_context(TemporaryDirectory(prefix="levelchat-postgres-"))
        # It refuses to run as root.
        self.user = "postgres" if os.getuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        port = free_port()
        self.url = f"postgresql://levelchat@127.0.0.1:{port}/postgres"
        self._control("init", "-o", "--username levelchat --auth trust --encoding UTF8 --no-sync")
        self._control("start", "-o", f"-p {port} -h 127.0.0.1 -k {self.folder}")
        self.callback(self._control, "stop", "--mode", "immediate")
        return self

    def restart(self, mode="immediate"):
        """`immediate` is a crash, from which it has to recover."""
        self._control("restart", "--mode", mode)

    def _control(self, *arguments):
        command = [PG_CTL, "-D", "data", "--log", "log", "--silent", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True)


class Redis(ExitStack):
    def __init__(self):
        super().__init__()
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL)
        self.callback(self.kill)
        wait_for(self._answers)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return client.ping()
