"""The drills behind the figures in docs/operations.md. Each starts its own servers, on loopback."""

import argparse
import json
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from cefr_models import paths
from tests.chatbot.cluster import Cluster
from tests.chatbot.harness import FAKE_BOT, REAL_BOT, Server
from tests.drills.chaos import chaos
from tests.drills.load import load
from tests.drills.memory import memory

parser = argparse.ArgumentParser("python -m tests.drills", description=__doc__)
parser.add_argument("drill", choices=["load", "chaos", "memory"])
parser.add_argument("--real", action="store_true", help="LEVELCHAT_MODEL, not the scripted bot")
parser.add_argument("--cluster", action="store_true", help="PostgreSQL, Redis and a worker")
parser.add_argument("--sockets", type=int, default=500)
parser.add_argument("--active", type=int, default=50)
parser.add_argument("--think", type=float, default=5, help="mean seconds before each message")
parser.add_argument("--seconds", type=int, default=60)
parser.add_argument("--kills", type=int, default=100)
parser.add_argument("--turns", type=int, default=2000)
options = parser.parse_args()

with ExitStack() as stack:
    home = Path(stack.enter_context(TemporaryDirectory()))
    (home / "cache").symlink_to(paths.home() / "cache")
    program = REAL_BOT if options.real else FAKE_BOT
    settings = {"LEVELCHAT_RATE_LIMIT": "100000"}
    if options.cluster or options.drill == "chaos":
        cluster = stack.enter_context(Cluster(home, **settings))
    if options.drill == "chaos":
        result = chaos(cluster, options.kills, learners=10)
    else:
        if options.cluster:
            worker, server = cluster.worker(program), cluster.web(program)
        else:
            worker = server = stack.enter_context(Server(home, program, **settings)).start()
        server.patience = 600
        if options.drill == "memory":
            result = memory(server, worker, options.turns)
        else:
            result = load(server, options.sockets, options.active, options.seconds, options.think)
print(json.dumps(result))
