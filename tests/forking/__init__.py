"""`companion` in a process of its own, forked from one that has imported it. That saves a second at each start."""

import multiprocessing
import os
import subprocess
import sys

PROCESSES = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
PROCESSES.set_forkserver_preload(["tests.forking.preload"])


class Forked:
    """As much of `subprocess.Popen` as the tests use. Its output is added to the files at `stdout` and `stderr`.

    What Python reads as it starts, such as PYTHONPATH, has no effect in `env`.
    """

    def __init__(self, args, env, stdout, stderr):
        self._process = PROCESSES.Process(target=_run, args=(args, env, stdout, stderr), daemon=True)
        self._process.start()
        self.pid, self.terminate, self.kill = self._process.pid, self._process.terminate, self._process.kill

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("companion", timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)


def _run(args, env, stdout, stderr):
    from companion.cli import main

    os.environ.clear()
    os.environ.update(env)
    for stream, path in ((sys.stdout, stdout), (sys.stderr, stderr)):
        with path.open("ab") as file:
            os.dup2(file.fileno(), stream.fileno())
    sys.argv = ["companion", *args]
    main()
