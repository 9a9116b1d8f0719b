"""A real server, reached only at this machine's own addresses."""

import io
import re
import socket
from types import SimpleNamespace

import pytest
import requests
import segno
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from cefr_models.errors import LevelchatError
from chatbot.benchmark.client import Learner, wait_for
from chatbot.hosting.listening import Listening, own_addresses
from tests.chatbot.harness import INVITATION, PATIENCE, Server

SITE = "https://chat.example.org"


def first_frame(address, port, url, origin, cookie):
    with (
        socket.create_connection((address, port)) as line,
        connect(url, sock=line, origin=origin, additional_headers={"Cookie": cookie}) as opened,
    ):
        return opened.recv(PATIENCE)


def with_adapters(monkeypatch, **adapters):
    entries = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in adapters.items()}
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in adapters}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: entries)
    monkeypatch.setattr("psutil.net_if_stats", lambda: states)


def test_the_rooms_network_comes_before_a_containers_or_a_vpns(monkeypatch):
    adapters = {"docker0": "172.17.0.1", "wlan0": "192.168.1.5", "tun0": "10.8.0.2"}
    with_adapters(monkeypatch, lo="127.0.0.1", unplugged="10.0.0.2", **adapters)
    assert own_addresses() == ["192.168.1.5", "10.8.0.2", "172.17.0.1"]


@pytest.mark.parametrize(("host", "cause"), [(None, "found no network"), ("a b", "--host needs")])
def test_what_cannot_be_served_is_said(monkeypatch, host, cause):
    with_adapters(monkeypatch, lo="127.0.0.1")
    with pytest.raises(LevelchatError, match=cause):
        Listening(host, lan=True)


def test_a_container_answers_at_its_own_address_but_does_not_hand_it_out(monkeypatch, settings):
    with_adapters(monkeypatch, eth0="172.17.0.2")
    settings.ALLOWED_HOSTS = []
    assert Listening("0.0.0.0", lan=False).open(8000) == "http://127.0.0.1:8000"
    assert (settings.ALLOWED_HOSTS, settings.SITE_URL) == (["127.0.0.1", "172.17.0.2"], "")


@pytest.mark.skipif(not own_addresses(), reason="This machine has only loopback")
def test_with_lan_a_learner_chats_at_the_printed_address(own_server):
    own_server.start("--lan")
    wait_for(lambda: INVITATION.search(own_server.log))
    site, address = re.search(r"network open (http://(.+):\d+)/", own_server.log).groups()
    assert address in own_addresses()
    segno.make_qr(f"{site}/").terminal(drawn := io.StringIO(), compact=True)
    assert drawn.getvalue() in own_server.log

    own_server.url = site
    learner, port = Learner(own_server), own_server.port
    learner.http.headers["Origin"] = site
    url = f"ws://{address}:{port}/ws/chats/{learner.start_chat()}/"
    cookie = f"levelchat_session={learner.http.cookies['levelchat_session']}"
    assert '"update"' in first_frame(address, port, url, site, cookie)
    with pytest.raises(InvalidStatus):
        first_frame(address, port, url, f"http://{address}:1", cookie)
    assert learner.http.get(site, headers={"Host": "example.com"}).status_code == 400


def test_one_setting_serves_behind_an_https_proxy(tmp_path):
    with Server(tmp_path, LEVELCHAT_URL=SITE) as server, requests.Session() as http:
        checked = server.run("check", "--deploy", "--fail-level", "WARNING")
        assert (checked.returncode, checked.stderr) == (0, "")
        server.start()
        wait_for(lambda: f"{SITE}/invitations/" in server.log)
        http.trust_env = False
        assert http.get(server.url, allow_redirects=False).headers["Location"] == f"{SITE}/"

        http.headers = {"Host": "chat.example.org", "X-Forwarded-Proto": "https", "Origin": SITE}
        page = http.get(server.url)
        assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
        token = page.cookies["levelchat_csrf"]
        started = http.post(
            server.url,
            {"level": "A1", "csrfmiddlewaretoken": token},
            headers={"Cookie": f"levelchat_csrf={token}"},
            allow_redirects=False,
        )
        assert [cookie.secure for cookie in started.cookies] == [True, True]

        cookie = f"levelchat_session={started.cookies['levelchat_session']}"
        reach = ("127.0.0.1", server.port, f"ws://chat.example.org/ws{started.headers['Location']}")
        assert '"update"' in first_frame(*reach, SITE, cookie)
        with pytest.raises(InvalidStatus):
            first_frame(*reach, "http://chat.example.org", cookie)
