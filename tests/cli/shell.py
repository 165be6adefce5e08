"""Runs programs as a user's shell would, with none of the user's own settings."""

import os
import subprocess
import sys
from contextlib import contextmanager
from queue import Queue
from threading import Thread

COMPANION = [sys.executable, "-m", "companion"]
PATIENCE = 300  # A first run compiles.


def environment(**variables):
    return {name: value for name, value in os.environ.items() if not name.startswith("COMPANION_")} | variables


def companion(*args, input=None, **variables):
    """Run a command to its end."""
    command, env = [*COMPANION, *map(str, args)], environment(**variables)
    return subprocess.run(command, input=input, env=env, capture_output=True, encoding="utf-8", timeout=PATIENCE)


@contextmanager
def running(*command):
    """Start a program. What it gives waits for the program's next line of output."""
    env = environment(PYTHONIOENCODING="utf-8")
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, encoding="utf-8") as process:
        lines = Queue()
        reader = Thread(target=lambda: [lines.put(line.rstrip("\n")) for line in process.stdout])
        reader.start()
        try:
            yield lambda timeout=30: lines.get(timeout=timeout)
        finally:
            process.kill()
            reader.join()
