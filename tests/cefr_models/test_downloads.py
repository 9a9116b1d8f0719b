"""The real clients, against a hub on loopback that fails as real ones do."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest
from huggingface_hub import constants

from cefr_models.errors import LevelchatError
from cefr_models.networks.hub import model_folder
from cefr_models.vocabulary import Vocabulary
from cefr_models.word_lists import missing_word_list

COMMIT, WEIGHTS = "c" * 40, b"weights" * 1000
DIGEST = hashlib.sha256(WEIGHTS).hexdigest()


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        status, body = 200, WEIGHTS
        if self.server.mood == "silent":
            self.server.ended.wait()
            return
        if "/school/model" not in self.path:
            status, body = 401, b"{}"
        elif "/tree/" in self.path:
            file = {"type": "file", "path": "model.safetensors", "size": len(WEIGHTS)}
            body = json.dumps([file | {"oid": DIGEST[:40]}]).encode()
        elif "/api/" in self.path:
            body = json.dumps({"id": "school/model", "sha": COMMIT}).encode()
        self.send_response(status)
        for header in {
            "Content-Length": len(body),
            "ETag": DIGEST,
            "X-Repo-Commit": COMMIT,
        }.items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(b"" if self.server.mood == "cut" and body is WEIGHTS else body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(own_home, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.mood, server.requests, server.ended = "well", 0, threading.Event()
        url = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 1)
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.ended.set()
        server.shutdown()


def refusal(name):
    with pytest.raises(LevelchatError) as raised:
        model_folder(name)
    (line,) = str(raised.value).splitlines()
    return line


def test_a_wrong_name_is_called_that(hub):
    assert "no folder or public model named 'school/modle'" in refusal("school/modle")
    assert "neither a folder nor" in refusal("/no/such/folder")


def test_an_interrupted_download_is_never_taken_for_whole_and_the_next_start_ends_it(hub):
    hub.mood = "cut"
    assert "was interrupted" in refusal("school/model")
    hub.mood = "silent"
    assert "out of reach" in refusal("school/model")
    hub.mood = "well"
    assert (model_folder("school/model") / "model.safetensors").read_bytes() == WEIGHTS


def test_after_one_download_the_hub_is_not_asked(hub, own_home):
    folder, hub.requests, hub.mood = model_folder("school/model"), 0, "silent"
    assert (model_folder("school/model"), hub.requests) == (folder, 0)
    (own_home / "cache/downloads/school--model").unlink()
    assert model_folder("school/model") == folder


def test_a_word_list_out_of_reach_is_tried_once(own_home, monkeypatch):
    tried = []

    def retrieve(url, *arguments, **options):
        tried.append(url)
        raise ConnectionError

    monkeypatch.delenv("LEVELCHAT_DATA")
    monkeypatch.setattr("pooch.retrieve", retrieve)
    assert "could not be downloaded" in missing_word_list()
    assert Vocabulary.load().level("dogs") < 0.5
    assert len(tried) == 1
