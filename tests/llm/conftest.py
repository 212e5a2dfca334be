"""A scripted chat server on loopback, and a clean environment for every judge."""

import json
import os
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mkb_tasks.core import client
from mkb_tasks.judges import load_judge


@pytest.fixture(autouse=True)
def clean_judge_environment(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "MKB_JUDGE")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("MKB_JUDGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(client, "FIRST_WAIT", 0)
    monkeypatch.setattr(client, "PAUSES", (0.01, 0.04, 0.08))
    load_judge.cache_clear()


class ChatHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        lines = body["messages"][0]["content"].split("\n")
        record = next((json.loads(line) for line in lines if line.startswith("{")), None)
        if record:
            self.server.records.append(record)
        reply = self.server.refuse(body) or (self.server.script(record) if record else "OK")
        if not isinstance(reply, tuple):
            reply = 200, {"choices": [{"index": 0, "message": {"role": "assistant", "content": reply}}]}
        content = json.dumps(reply[1]).encode()
        self.send_response(reply[0])
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        with suppress(ConnectionError):  # The judge may have timed out and left.
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


class ChatServer(ThreadingHTTPServer):
    """`script(record)` gives a reply or (status, body); by default the quoted response is sent back.

    `refuse(body)` sees every request first, the judge's greeting included.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), ChatHandler)
        self.requests, self.records = [], []
        self.script = lambda record: record["response"]
        self.refuse = lambda body: None
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.spec = f"judge-model@{self.url}"

    def stop(self):
        self.shutdown()
        self.server_close()


@pytest.fixture
def server():
    chat = ChatServer()
    threading.Thread(target=chat.serve_forever, args=(0.01,), daemon=True).start()
    yield chat
    chat.stop()
