"""A webhook receiver on the loopback interface."""

import base64
import json
import queue
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from standardwebhooks import Webhook

SECRET = "whsec_" + base64.b64encode(b"thirty-two bytes, for tests only").decode()
PATH = "/hooks/a-private-token"
HANG = "hang"


class Request(NamedTuple):
    path: str
    headers: dict
    body: bytes
    time: float

    def verified(self):
        return Webhook(SECRET).verify(self.body, self.headers)

    def json(self):
        return json.loads(self.body)


class Receiver:
    """Gives the `answers` in turn, each a status, (status, headers, body) or HANG, and after them `otherwise`."""

    def __init__(self):
        self.answers, self.otherwise = [], 204
        self.requests = queue.Queue()
        self._closing = threading.Event()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                answer = receiver.answers.pop(0) if receiver.answers else receiver.otherwise
                receiver.requests.put(Request(self.path, dict(self.headers), body, time.monotonic()))
                if answer == HANG:
                    receiver._closing.wait()
                    return
                status, headers, reply = (answer, {}, b"") if isinstance(answer, int) else answer
                self.send_response(status)
                for name, value in {**headers, "content-length": len(reply)}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(reply)

            def log_message(self, *args):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}{PATH}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def next(self):
        return self.requests.get(timeout=30)

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
