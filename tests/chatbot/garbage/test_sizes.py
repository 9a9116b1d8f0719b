import socket
import struct
import tracemalloc
import zipfile

import pytest
from requests import Request

from cefr_models.errors import LevelchatError
from cefr_models.tables import readings
from chatbot.benchmark.client import Learner
from chatbot.classes.spreadsheets import as_xlsx
from tests.chatbot.garbage.making import parts_of, zipped
from tests.chatbot.harness import PATIENCE


def answer_to(server, headers, body=b""):
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as connection:
        connection.sendall(
            f"POST / HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n\r\n".encode() + body
        )
        return connection.recv(4096)


@pytest.mark.parametrize(
    "headers",
    [
        "Content-Length: 3000000",
        "Content-Length: 60000000\r\nContent-Type: multipart/form-data; boundary=x",
        "Content-Length: 99999999999999\r\nExpect: 100-continue",
    ],
)
def test_an_oversized_body_is_refused_before_any_of_it_is_sent(server, headers):
    assert answer_to(server, headers).startswith(b"HTTP/1.1 413 ")


def test_a_body_of_no_stated_length_is_refused_once_it_is_too_large(server):
    endless = (b"10000\r\n" + b"x" * 0x10000 + b"\r\n") * 50
    assert answer_to(server, "Transfer-Encoding: chunked", endless).startswith(b"HTTP/1.1 413 ")


def test_a_client_that_sends_it_all_first_still_reads_why(server):
    response = Learner(server).post("/", topic="x" * 9_000_000)
    assert (response.status_code, "too large" in response.text) == (413, True)


def test_a_large_upload_within_the_limit_reaches_its_form(server, first_teacher):
    token = {"csrfmiddlewaretoken": first_teacher.http.cookies["levelchat_csrf"]}
    files = {"dialogues": ("big.jsonl", b"{" * 4_000_000)}
    assert (
        "big.jsonl, line 1"
        in first_teacher.http.post(f"{server.url}/studies/new/", token, files=files).text
    )


@pytest.mark.parametrize(
    "kind", ["multipart/form-data", "multipart/form-data; boundary=x", "a/b; c*=nothing''%41", "é"]
)
def test_a_broken_upload_is_no_server_error(server, kind):
    body = b"--x\r\nContent-Disposition: form-data; name=a; filename*=nothing''%41\r\n\r\n\xff"
    cookie = f"Cookie: levelchat_csrf={'a' * 32}"
    headers = f"Content-Type: {kind}\r\nContent-Length: {len(body)}\r\n{cookie}"
    assert answer_to(server, headers, body).startswith(b"HTTP/1.1 4")


@pytest.mark.parametrize("charset", ["utf-7", "unicode_escape", "hex", "idna"])
def test_a_form_is_read_as_utf_8_whatever_encoding_it_names(server, charset):
    learner, name = Learner(server), r"José +2D0-\ud83d"
    fields = {"name": name, "csrfmiddlewaretoken": learner.http.cookies["levelchat_csrf"]}
    parts = {field: (None, value) for field, value in fields.items()}
    request = learner.http.prepare_request(Request("POST", f"{server.url}/sign-up/", files=parts))
    request.headers["Content-Type"] += f"; charset={charset}"
    learner.http.send(request).raise_for_status()
    assert learner.http.get(f"{server.url}/account/export/").json()["name"] == name


@pytest.mark.parametrize("lies", [False, True])
@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_workbook_that_unpacks_huge_is_refused_without_being_unpacked(method, lies):
    parts, size = parts_of(as_xlsx([["Ann"]])), 30_000_000
    content = zipped(parts | {"[Content_Types].xml": bytes(size)}, method)
    if lies:
        content = content.replace(struct.pack("<I", size), struct.pack("<I", 100))
    tracemalloc.start()
    try:
        with pytest.raises(LevelchatError, match="not an xlsx" if lies else "over 5 MB"):
            list(readings(content, "list.xlsx", most_bytes=5_000_000))
        assert tracemalloc.get_traced_memory()[1] < size / 10
    finally:
        tracemalloc.stop()
