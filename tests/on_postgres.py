"""`python -m tests.on_postgres` runs the tests that use Django's database again, on PostgreSQL."""

import os
import subprocess
import sys

from tests.services import Postgres


def pytest_collection_modifyitems(items):
    items[:] = [
        item
        for item in items
        if item.get_closest_marker("django_db") or {"db", "transactional_db"} & {*item.fixturenames}
        # Loading a model again would say nothing more about the database.
        if "bot" not in item.fixturenames
    ]


if __name__ == "__main__":
    with Postgres() as postgres:
        command = [sys.executable, "-m", "pytest", "-p", "tests.on_postgres", "tests/chatbot"]
        environment = os.environ | {"LEVELCHAT_DATABASE_URL": postgres.start().url}
        sys.exit(subprocess.call([*command, *sys.argv[1:]], env=environment))
