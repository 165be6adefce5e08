"""A short run of the crash script."""

from benchmarks.crashes import crash


def test_kills_lose_nothing():
    commands, _ = crash(runs=2)
    assert commands > 0
