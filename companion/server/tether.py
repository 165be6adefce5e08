"""A script that runs a program for only as long as its own standard input stays open.

The server holds the other end of that pipe, and the system closes it however the server ends, even by a kill or a
crash. It imports nothing of ours, so that it can run isolated.

Start it in a session of its own. It then also ends all that the program started, as that may be only a wrapper.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading

_PR_SET_PDEATHSIG = 1


def _die_with_parent() -> None:
    """Linux can also cover for this script being killed."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, 9)


def main(command: list[str]) -> int:
    before = _die_with_parent if sys.platform == "linux" else None
    try:
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, preexec_fn=before)
    except OSError as error:
        print(f"It cannot be run: {error.strerror}")
        return 1

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        child.kill()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: child.kill())
    threading.Thread(target=watch, daemon=True).start()
    status = child.wait()
    if sys.platform != "win32" and os.getsid(0) == os.getpid():
        os.killpg(0, signal.SIGKILL)  # This script goes with them.
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
