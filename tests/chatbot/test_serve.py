import signal
import stat
from concurrent.futures import ThreadPoolExecutor

from chatbot.benchmark.client import Learner, wait_for
from chatbot.environment import stored_secret
from tests.chatbot.harness import Server


def test_ctrl_c_stops_it_in_mid_reply_and_the_next_start_answers_unasked(own_server):
    tab = Learner(own_server.start()).open_chat()
    tab.say("hold restart", then="typing")
    own_server.process.send_signal(signal.SIGINT)
    assert own_server.process.wait(timeout=5) == 0
    assert "Traceback" not in own_server.log

    own_server.allow("restart")
    own_server.start()
    wait_for(lambda: len(own_server.stored(tab.chat)) == 3)
    again = tab.learner.connect(tab.chat)
    again.until(status="idle")
    assert again.texts == [*tab.texts, "You said: hold restart"]


def test_a_busy_port_gives_one_clear_line(server, own_server):
    result = own_server.run("--port", str(server.port))
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert line.startswith(f"Cannot use port {server.port}: ")


def test_a_wrong_setting_gives_one_clear_line(tmp_path):
    result = Server(tmp_path, LEVELCHAT_QUEUE_LIMIT="many").run()
    assert result.returncode == 1
    assert result.stderr == "LEVELCHAT_QUEUE_LIMIT must be a whole number above 0, not 'many'\n"


def test_only_serve_and_check_look_for_the_word_list_and_wordnet(own_server):
    (own_server.home / "no-word-list").touch()
    (own_server.home / "no-wordnet").touch()
    for output in (own_server.run("check").stderr, own_server.start().log):
        assert "The word list is out of reach.\n\tHINT: " in output
        assert "WordNet is out of reach.\n\tHINT: " in output
    other = own_server.run("makemigrations", "--dry-run")
    assert (other.returncode, other.stderr) == (0, "")


def test_the_web_app_imports_without_torch(tmp_path):
    script = "import sys, chatbot.asgi, chatbot.urls; print('torch' in sys.modules)"
    assert Server(tmp_path, program=["-c", script]).run().stdout == "False\n"


def test_static_files_are_served_with_debug_off(server):
    http = Learner(server).http
    assert "javascript" in http.get(f"{server.url}/static/js/chat.js").headers["Content-Type"]
    assert "I cannot find this page" in http.get(f"{server.url}/static/nothing.js").text


def test_another_host_name_is_refused(server):
    assert Learner(server).http.get(server.url, headers={"Host": "example.com"}).status_code == 400


def test_starting_together_makes_one_private_secret(tmp_path):
    path = tmp_path / "secret-key"
    with ThreadPoolExecutor(8) as pool:
        secrets = set(pool.map(stored_secret, [path] * 8))
    assert secrets == {path.read_text()}
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
