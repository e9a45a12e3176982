"""An OpenAI-compatible server on loopback that does what a test tells it to.

Import `chat_server` into a conftest.py to use it.
"""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pinthread.models.chat import open_chat


@dataclass
class Stream:
    """A reply in pieces. A string is content, a dict is a whole delta, and bytes go as they are."""

    pieces: list
    finish: str | None = "stop"
    usage: dict | None = None
    pause_s: float = 0

    def send(self, handler):
        def event(value):
            handler.wfile.write(b"data: " + value + b"\n\n")

        handler.begin(200, {"Content-Type": "text/event-stream"})
        for piece in self.pieces:
            handler.server.closing.wait(self.pause_s)
            delta = {"content": piece} if isinstance(piece, str) else piece
            event(piece if isinstance(piece, bytes) else _json(choices=[{"delta": delta}]))
        if self.finish:
            event(_json(choices=[{"delta": {}, "finish_reason": self.finish}]))
            event(_json(choices=[], usage=self.usage))
            event(b"[DONE]")


@dataclass
class Refusal:
    status: int
    message: str = "No."
    headers: dict = field(default_factory=dict)

    def send(self, handler):
        handler.begin(self.status, {"Content-Type": "application/json"} | self.headers)
        handler.wfile.write(_json(error={"message": self.message}))


class Silence:
    def send(self, handler):
        handler.server.closing.wait()


@dataclass
class Request:
    body: dict
    headers: dict

    @property
    def text(self):
        """The last message."""
        return self.body["messages"][-1]["content"]

    def cite(self, *phrases):
        """The citations of the first numbered sentences that hold these phrases."""
        lines = re.findall(r"^(\[\d+\]) (.*)", self.text, re.M)
        return "".join(next(n for n, line in lines if phrase in line) for phrase in phrases)


class ChatServer(ThreadingHTTPServer):
    Stream, Refusal, Silence = Stream, Refusal, Silence

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.closing = threading.Event()
        self.listing = {"id": "scripted"}
        self.requests = []
        self.replies = []

    def script(self, *replies):
        """Each is a text, a kind of reply from above, or a function from the request to either.

        The last is repeated for as long as requests come.
        """
        self.replies = list(replies)

    def chat(self, timeout_s=10):
        return open_chat("scripted", self.url, timeout_s)

    def handle_error(self, request, client_address):
        """A client that has timed out hangs up, which is no fault."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.begin(200, {"Content-Type": "application/json"})
        self.wfile.write(_json(data=[self.server.listing]))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(body, {name.lower(): value for name, value in self.headers.items()})
        self.server.requests.append(request)
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(request) if callable(reply) else reply
        (Stream([reply]) if isinstance(reply, str) else reply).send(self)

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments):
        pass


def _json(**fields):
    return json.dumps(fields).encode()


@pytest.fixture
def chat_server(monkeypatch):
    for variable in ("PINTHREAD_API_KEY", "PINTHREAD_CONTEXT_TOKENS"):
        monkeypatch.delenv(variable, raising=False)
    with ChatServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
