"""A real server in a subprocess, and a blocking client that knows only the wire contract."""

import contextlib
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import msgpack
from websockets.sync.client import connect

from tests.cli.shell import environment
from tests.forking import Forked

GM_KEY = "the-gm-key-for-tests-0123456789"
PATIENCE = 30


def until(condition):
    """Wait for it to be true, and give its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return value


def failure_of(*args):
    """Run `companion`, which must refuse with no traceback and no output. Gives what it logged."""
    with tempfile.TemporaryDirectory() as folder:
        stdout, stderr = Path(folder, "stdout"), Path(folder, "stderr")
        process = Forked(list(map(str, args)), environment(), stdout, stderr)
        try:
            status = process.wait(120)
        finally:
            process.kill()
        log = stderr.read_text(encoding="utf-8", errors="replace")
        assert (status, stdout.read_bytes()) == (1, b"") and "Traceback" not in log, log
        return log


class Peer:
    """One connection. It keeps every frame that it has received."""

    def __init__(self, url, key, encoding="msgpack", patience=PATIENCE, **options):
        self._patience = patience
        options = {"max_size": None, "max_queue": None, "proxy": None, "close_timeout": 1, **options}
        self._stack = contextlib.ExitStack()
        self.socket = self._stack.enter_context(connect(url, subprotocols=[f"companion.v1.{encoding}"], **options))
        self.dump, self.load = (msgpack.packb, msgpack.unpackb) if encoding == "msgpack" else (json.dumps, json.loads)
        self.received = []
        self._ids = itertools.count(1)
        self.welcome = key and self.ask("hello", key=key)

    def post(self, command):
        """Send a command without waiting, and return its id."""
        self.socket.send(self.dump({**command, "id": (number := next(self._ids))}))
        return number

    def next(self, timeout=None):
        self.received.append(self.load(self.socket.recv(self._patience if timeout is None else timeout)))
        return self.received[-1]

    def result(self, number):
        while (frame := self.next())["type"] != "result" or frame["id"] != number:
            pass
        return frame

    def send(self, command):
        """Send a command, and return its result frame."""
        return self.result(self.post(command))

    def ask(self, type, /, **fields):
        """Send a command that must succeed, and return its data."""
        result = self.send({"type": type, **fields})
        assert result["ok"], f"{type}: {result['error']}"
        return result["data"]

    def refused(self, type, /, **fields):
        """Send a command that must fail, and return its error."""
        result = self.send({"type": type, **fields})
        assert not result["ok"], f"{type} succeeded: {result['data']}"
        return result["error"]

    def drain(self):
        """Receive all that has been sent so far."""
        self.ask("list-scenes")

    def frames(self, type):
        return [frame for frame in self.received if frame["type"] == type]

    def events(self):
        return [event for update in self.frames("update") for event in update["events"]]

    def close(self):
        self._stack.close()


class Server:
    """`companion serve` on a folder of its own. In `env`, None removes a variable.

    `fresh` asks for a new interpreter even under pytest, with its own imports, hash seed and PYTHONPATH.
    """

    may_fork = False
    """The tests turn this on. The benchmarks measure a server as its users start it."""

    def __init__(self, folder, *args, settings=None, env=None, fresh=False):
        self._forks = self.may_fork and not fresh
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.args = [str(arg) for arg in args]
        wanted = {**os.environ, "COMPANION_GM_KEY": GM_KEY, **(env or {})}
        self.env = {name: value for name, value in wanted.items() if value is not None}
        self.port = 0
        self.process = None
        self._peers = []
        if settings is not None:
            self.data.mkdir(exist_ok=True)
            (self.data / "settings.toml").write_text(settings, encoding="utf-8")

    def start(self):
        """Start it, on the same port if it has run before, and wait for its link."""
        self.process = self._launch(["serve", *self.args, f"--port={self.port}", f"--data={self.data}"])
        deadline = time.monotonic() + 300  # The first run compiles.
        while not (link := re.search(r"(http(s?://[\d.]+:(\d+)))/(?:#key=(\S+))?\s", self.output())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise AssertionError(f"the server did not start:\n{self.log()}")
            time.sleep(0.01)
        self.link, self.http, self.url = link[0].strip(), link[1], f"ws{link[2]}/ws"
        self.port, self.key = int(link[3]), link[4]
        return self

    def _launch(self, args):
        stdout, stderr = self.folder / "stdout", self.folder / "stderr"
        with stdout.open("wb") as out, stderr.open("ab") as log:
            if self._forks:
                return Forked(args, self.env, stdout, stderr)
            return subprocess.Popen([sys.executable, "-m", "companion", *args], env=self.env, stdout=out, stderr=log)

    def output(self):
        return (self.folder / "stdout").read_text(encoding="utf-8", errors="replace")

    def log(self):
        return (self.folder / "stderr").read_text(encoding="utf-8", errors="replace")

    def connect(self, key=None, encoding="msgpack", **options):
        """A peer that has said hello, as the GM by default. With `key=""` it has not."""
        self._peers.append(Peer(self.url, self.key if key is None else key, encoding, **options))
        return self._peers[-1]

    def get(self, path, key=None, headers=None):
        headers = {**({"Authorization": f"Bearer {key}"} if key else {}), **(headers or {})}
        return httpx.get(self.http + path, headers=headers, trust_env=False, verify=False, timeout=PATIENCE)

    def stop(self):
        """End it politely, and return its exit status."""
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.kill()
        for peer in self._peers:
            peer.close()
