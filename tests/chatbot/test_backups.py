import json
import stat
import zipfile

import pytest

from cefr_models.errors import LevelchatError
from chatbot.backups import archive, operations
from chatbot.benchmark.client import Learner
from tests.chatbot.garbage.making import parts_of, zipped
from tests.chatbot.harness import SIGN_IN_CODE, Server

OWN_FILES = ["word_list.csv", "models/scorer.safetensors", "locale/ar/LC_MESSAGES/django.po"]


def succeeds(server, *arguments):
    done = server.run(*map(str, arguments))
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """A server that still runs, with a backup that was made in mid-reply."""
    with Server(tmp_path_factory.mktemp("school")) as server:
        for name in [*OWN_FILES, "cache/big"]:
            (server.home / name).parent.mkdir(parents=True, exist_ok=True)
            (server.home / name).write_text(name)
        learner = Learner(server.start())
        server.code = SIGN_IN_CODE.search(learner.post("/sign-up/", name="Mira").text)[0]
        server.tab = learner.open_chat()
        server.tab.say("before")
        server.held = learner.open_chat()
        server.held.say("hold backup", then="typing")
        server.backup = tmp_path_factory.mktemp("safe") / "school.zip"
        succeeds(server, "backup", server.backup)
        server.allow("backup")
        server.held.until(status="idle")
        yield server


def test_a_backup_is_private_and_holds_no_cache(school):
    assert stat.S_IMODE(school.backup.stat().st_mode) == 0o600
    assert list(school.backup.parent.iterdir()) == [school.backup]
    names = {archive.MANIFEST, archive.DATABASE, archive.SECRET_KEY, *OWN_FILES}
    assert set(parts_of(school.backup.read_bytes())) == names


def test_on_a_new_machine_codes_work_and_a_waiting_message_is_answered(school, own_server):
    (own_server.home / "levelchat.sqlite3").write_text("a damaged database " * 99)
    assert "was damaged" in succeeds(own_server, "restore", school.backup)
    assert [(own_server.home / name).read_text() for name in OWN_FILES] == OWN_FILES
    assert stat.S_IMODE((own_server.home / "secret-key").stat().st_mode) == 0o600
    own_server.allow("backup")
    learner = Learner(own_server.start())
    learner.post("/sign-in/", code=school.code).raise_for_status()
    tab = learner.connect(school.held.chat)
    tab.until(status="idle")
    assert tab.texts[1:] == ["hold backup", "You said: hold backup"]


def test_a_restore_under_a_running_server_keeps_what_it_replaces_and_open_tabs_go_on(school):
    tab = school.tab
    tab.say("after")
    (school.home / "models/newer").write_text("newer")
    succeeds(school, "restore", school.backup)
    assert school.stored(tab.chat)[1:] == ["before", "You said: before"]
    assert not (school.home / "models/newer").exists()
    tab.say("again")
    assert tab.texts[-2:] == ["again", "You said: again"]

    (kept,) = (school.home / "backups").iterdir()
    succeeds(school, "restore", kept)
    assert school.stored(tab.chat)[-1] == "You said: after"
    assert (school.home / "models/newer").exists()
    assert "Traceback" not in school.log


def test_an_older_backup_is_migrated(own_server):
    older = own_server.home / "older.zip"
    assert "no data to back up" in own_server.run("backup", str(older)).stderr
    succeeds(own_server, "migrate", "conversations", "0001")
    succeeds(own_server, "backup", older)
    succeeds(own_server, "restore", older)
    succeeds(own_server, "migrate", "--check")


def with_manifest(content, **changes):
    parts = parts_of(content)
    manifest = json.loads(parts[archive.MANIFEST]) | changes
    return zipped(parts | {archive.MANIFEST: json.dumps(manifest)})


def with_a_bit_flipped(content):
    stored = zipped(parts_of(content), zipfile.ZIP_STORED)
    return stored.replace(b"You said: before", b"You said: cefore")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[: len(content) // 2], "is damaged"),
        (with_a_bit_flipped, "is damaged"),
        (lambda content: zipped({"other": b""}), "not a Levelchat backup"),
        (lambda content: with_manifest(content, files=["models/lost"]), "is damaged"),
        (lambda content: zipped(parts_of(content) | {"database": b"x" * 999}), "is damaged"),
        (lambda content: with_manifest(content, format=2), "newer Levelchat"),
        (lambda content: with_manifest(content, migrations=[["a", "b"]]), "newer Levelchat"),
        (lambda content: with_manifest(content, database="postgresql"), "backup of postgresql"),
    ],
)
def test_an_unfit_file_is_refused_before_anything_is_touched(
    school, own_home, tmp_path, spoil, cause
):
    (spoiled := tmp_path / "spoiled.zip").write_bytes(spoil(school.backup.read_bytes()))
    with pytest.raises(LevelchatError, match=cause):
        operations.restore(spoiled, print)
    assert list(own_home.iterdir()) == []


def test_another_key_in_the_environment_is_refused(school, own_home, monkeypatch):
    monkeypatch.setenv("LEVELCHAT_SECRET_KEY", "another")
    with pytest.raises(LevelchatError, match="LEVELCHAT_SECRET_KEY is not the backup's"):
        operations.restore(school.backup, print)


def test_a_backup_replaces_no_other_kind_of_file(own_home, tmp_path):
    (precious := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(LevelchatError, match="is not a backup"):
        operations.back_up(precious)
    assert precious.read_text() == "mine"
