import json
import signal
import subprocess
import time

import psutil
import pytest

from chatbot.benchmark.client import Learner, wait_for
from tests import services
from tests.chatbot.cluster import Cluster
from tests.chatbot.harness import REAL_BOT, Server
from tests.drills.chaos import chaos

pytestmark = pytest.mark.skipif(not services.INSTALLED, reason="PostgreSQL or Redis is missing")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Its processes all start at once, on an empty database."""
    with Cluster(tmp_path_factory.mktemp("cluster"), LEVELCHAT_METRICS_TOKEN="t") as cluster:
        cluster.workers = [cluster.worker(), cluster.worker()]
        cluster.webs = [cluster.web(), cluster.web()]
        for worker in cluster.workers:
            worker.wait()
        # Opened first, so that it idles while the other tests run.
        cluster.idle_tab = Learner(cluster.webs[0]).open_chat()
        cluster.idle_since = time.monotonic()
        yield cluster


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path) as own:
        yield own


def worker_of(cluster, tab):
    query = "SELECT worker FROM conversations_conversation WHERE id = %s"
    return cluster.rows(query, tab.chat)[0][0]


def test_a_reply_reaches_a_tab_on_another_web_process(shared):
    learner = Learner(shared.webs[0])
    first = learner.open_chat()
    learner.server = shared.webs[1]
    second = learner.connect(first.chat)
    second.until(status="idle")
    first.say("I like cats")
    while len(second.texts) < 3:
        second.until(type="update")
    assert second.texts == first.texts
    assert first.texts[-1] == "You said: I like cats"


def test_a_chat_stays_with_the_worker_that_has_read_it(shared):
    tab = Learner(shared.webs[0]).open_chat()
    first = worker_of(shared, tab)
    for text in ("one", "two", "three", "four"):
        tab.say(text)
        assert worker_of(shared, tab) == first


def test_help_comes_from_a_worker_and_no_log_has_the_learners_text(shared):
    tab = Learner(shared.webs[0]).open_chat()
    help_tab = tab.learner.connect(f"{tab.chat}/help")
    tab.say("I goed home")
    while not (mistakes := help_tab.until(type="update")["mistakes"]):
        pass
    assert mistakes[0]["replacement"] == "went"
    help_tab.send(type="simplify", id=1, message=tab.messages[-1]["id"])
    assert help_tab.until(type="answer")["result"] == "Simply: You said: I goed home"
    tab.say("my broken secret")
    help_tab.send(type="simplify", id=2, message=tab.messages[-1]["id"])
    assert help_tab.until(type="error")["code"] == "help_failed"
    tab.say("fail secret", then="failed")
    logs = "".join(process.log for process in shared.workers + shared.webs)
    assert "RuntimeError" in logs and "secret" not in logs


def test_every_worker_forgets_a_deleted_chat(shared):
    tab = Learner(shared.webs[0]).open_chat()
    tab.learner.post(f"/chats/{tab.chat}/delete/")
    shared.webs[0].wait_for_calls("forget", tab.chat, 2)
    assert not shared.rows("SELECT 1 FROM conversations_conversation WHERE id = %s", tab.chat)


def test_any_web_process_gives_the_metrics_of_all(shared):
    web = shared.webs[1]
    response = Learner(web).http.get(f"{web.url}/metrics", headers={"Authorization": "Bearer t"})
    assert "levelchat_workers 2.0" in response.text
    assert 'levelchat_level_error{level="A2"}' in response.text


def test_a_backup_of_postgresql_is_restored_under_running_servers(shared, tmp_path):
    web, backup = shared.webs[1], str(tmp_path / "backup.zip")
    tab = Learner(web).open_chat()
    tab.say("before")
    assert web.run("backup", backup).returncode == 0
    tab.say("after")
    assert web.run("restore", backup).returncode == 0
    again = tab.learner.connect(tab.chat)
    again.until(status="idle")
    again.say("again")
    assert again.texts[1:] == ["before", "You said: before", "again", "You said: again"]


def test_readiness_names_what_is_missing_and_a_turn_waits_for_a_worker(cluster):
    web = cluster.web()
    learner = Learner(web)

    def ready():
        response = learner.http.get(f"{web.url}/ready")
        return response.status_code, response.json()

    assert ready() == (503, {"database": "ready", "model": "loading", "redis": "ready"})
    tab = learner.connect(learner.start_chat())
    tab.until(model="loading")
    worker = cluster.worker()
    tab.until(status="idle")
    assert ready()[0] == 200

    cluster.redis.kill()
    assert ready()[1]["redis"] == "unreachable"
    assert tab.offer("Redis is down")["type"] == "ack"
    cluster.redis.start()
    replies = "SELECT text FROM conversations_message WHERE turn = 1 AND role = 'assistant'"
    assert wait_for(lambda: cluster.rows(replies)) == [("You said: Redis is down",)]

    worker.process.send_signal(signal.SIGTERM)
    assert worker.process.wait(timeout=20) == 0


def test_every_acknowledged_message_has_one_reply_whatever_is_killed(cluster):
    result = chaos(cluster, kills=4, learners=4)
    assert len(result["kills"]) == 4
    assert result["acknowledged"] == result["stored"] == result["with_exactly_one_reply"] > 4


def test_a_real_worker_serves_a_learner_and_a_self_chat_run(cluster, shared_home):
    (shared_home / "cache").mkdir(exist_ok=True)
    (cluster.home / "cache").symlink_to(shared_home / "cache")
    worker, web = cluster.worker(REAL_BOT), cluster.web(REAL_BOT)
    web.patience = 120
    worker.wait(240)
    out = cluster.home / "dialogues.jsonl"
    options = ["--workers", "--levels", "A1,B2", "--messages", "4", "--out", out]
    command = [*web.command, "selfchat", *options]
    with subprocess.Popen(command, cwd=web.folder, env=web.environment) as run:
        tab = Learner(web).open_chat()
        tab.say("I like cats")
        assert run.wait(timeout=240) == 0
    assert len(tab.texts) == 3
    dialogues = [json.loads(line) for line in out.read_text().splitlines()]
    assert sorted((d["level"], len(d["messages"])) for d in dialogues) == [("A1", 4), ("B2", 4)]
    assert not any("libtorch" in m.path for m in psutil.Process(web.process.pid).memory_maps())


def test_a_socket_that_has_idled_for_30_seconds_still_gets_replies(shared):
    time.sleep(max(shared.idle_since + 30 - time.monotonic(), 0))
    shared.idle_tab.say("Are you there?")
    assert shared.idle_tab.texts[-1] == "You said: Are you there?"


@pytest.mark.parametrize(
    ("command", "settings", "cause"),
    [
        ("worker", {}, "needs LEVELCHAT_REDIS_URL"),
        ("serve", {"LEVELCHAT_REDIS_URL": "redis://127.0.0.1:1"}, "same LEVELCHAT_SECRET_KEY"),
        ("serve", {"LEVELCHAT_DATABASE_URL": "mysql://a:hush@b/c"}, "begin with postgresql://"),
        ("serve", {"LEVELCHAT_DATABASE_URL": "postgres://a:hush/#@b/c"}, "percent-encode"),
    ],
)
def test_a_wrong_setting_gives_one_line_with_no_password(tmp_path, command, settings, cause):
    (line,) = Server(tmp_path, **settings).run(command).stderr.splitlines()
    assert cause in line and "hush" not in line
