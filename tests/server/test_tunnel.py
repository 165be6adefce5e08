"""Ending a tunnel. `tests/sharing` has the rest."""

import asyncio
import os
import sys
from contextlib import suppress

import psutil
import pytest

from companion.server.tunnel import Tunnel
from tests.server.harness import until


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.skipif(os.name != "posix", reason="uses process groups")
async def test_a_cloudflared_that_a_wrapper_started_ends_with_the_tunnel(tmp_path):
    wrapper, pid = tmp_path / "cloudflared", tmp_path / "pid"
    real = f'"{sys.executable}" -c "import time; time.sleep(60)"'
    wrapper.write_text(f'#!/bin/sh\n{real} &\necho $! >"{pid}"\nwait\n', encoding="utf-8")
    wrapper.chmod(0o700)
    running = asyncio.create_task(Tunnel(lambda: None).run(str(wrapper), "unused"))
    program = psutil.Process(int(await asyncio.to_thread(until, lambda: pid.exists() and pid.read_text())))
    try:
        running.cancel()
        await asyncio.to_thread(until, lambda: running.done() and not is_running(program))
    finally:
        if is_running(program):
            program.kill()
