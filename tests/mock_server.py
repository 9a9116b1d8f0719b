"""An OpenAI-compatible server on loopback, with the quirks of the real ones."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

MODEL = "large-model"
KEY = "sk-secret-key"
TEXTS = (
    "That is nice. What do you like to eat?",
    "Such ambivalence is arguably symptomatic of a pervasive malaise. Would you concur?",
    "Good! Do you have a ball?",
)
QUIRKS = {
    "vllm": {"most_bias": 1024},
    "llama-server": {"slots": 4, "bias_as_pairs": True, "any_model": True},
    "ollama": {"heeds_n": False, "heeds_bias": False, "logprobs": False},
    "strict": {"most_bias": 300, "unknown": ("top_k", "chat_template_kwargs", "logprobs")},
}


@dataclass
class Mock:
    slots: int = 128
    heeds_n: bool = True
    heeds_bias: bool = True
    most_bias: int = 10**6
    bias_as_pairs: bool = False
    logprobs: bool = True
    any_model: bool = False
    system_role: bool = True
    unknown: tuple = ()
    context_characters: int = 10**6
    texts: tuple = TEXTS
    # Gives a token's text.
    decode: object = str
    # Given a request's body, it gives (status, content, headers) or None for the usual answer.
    fault: object = lambda body: None
    url: str = ""
    bodies: list = field(default_factory=list)
    numbers: count = field(default_factory=count)

    def answer(self, path, authorization, body):
        self.bodies.append(body)
        if fault := self.fault(body):
            return fault
        if authorization != f"Bearer {KEY}":
            return 401, {"error": f"Incorrect key: {authorization}"}, {}
        if path == "/v1/models":
            return 200, {"data": [{"id": MODEL}]}, {}
        if path != "/v1/chat/completions" or not (self.any_model or body["model"] == MODEL):
            return 404, {"error": "not found"}, {}
        if sum(len(message["content"]) for message in body["messages"]) > self.context_characters:
            return 400, {"error": "This model's maximum context length is 9 tokens"}, {}
        if self.objects_to(body):
            return 400, {"error": body}, {}
        choices = [self.choice(body) for _ in range(body.get("n", 1) if self.heeds_n else 1)]
        return 200, {"choices": choices}, {}

    def objects_to(self, body):
        bias = body.get("logit_bias", {})
        return (
            body.get("n", 1) > self.slots
            or len(bias) > self.most_bias
            or (isinstance(bias, list) and not self.bias_as_pairs)
            or any(name in body for name in self.unknown)
            or (body["messages"][0]["role"] == "system" and not self.system_role)
        )

    def choice(self, body):
        text = self.texts[next(self.numbers) % len(self.texts)]
        for token, bias in dict(body.get("logit_bias", {})).items():
            if bias == 100 and self.heeds_bias:
                text = self.decode([int(token)])
        tokens = [{"token": token, "logprob": -1} for token in re.findall(r"\s*\S+", text)]
        logprobs = {"content": tokens} if self.logprobs and body.get("logprobs") else None
        return {"message": {"content": text}, "finish_reason": "stop", "logprobs": logprobs}


class Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serving(mock):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
            status, content, headers = mock.answer(self.path, self.headers["Authorization"], body)
            content = content if isinstance(content, bytes) else json.dumps(content).encode()
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in ({"Content-Length": len(content)} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST

        def log_message(self, *args):
            pass

    with Server(("127.0.0.1", 0), Handler) as server:
        mock.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield mock
        finally:
            server.shutdown()
