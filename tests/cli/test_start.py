"""What the command line does before it does any work."""

import pytest

from companion.cli import COMMANDS
from tests.cli.shell import companion


def imported(done):
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_lists_every_command_and_loads_nothing_heavy():
    done = companion("--help", PYTHONPROFILEIMPORTTIME="1")
    assert all(f"  {name} " in done.stdout for name in COMMANDS)
    assert "typer" in imported(done)
    assert not imported(done) & {"numba", "numpy", "pydantic", "websockets"}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_without_the_compiler(name):
    done = companion(name, "--help", PYTHONPROFILEIMPORTTIME="1")
    assert done.stdout.startswith(f"Usage: companion {name} ")
    assert "numba" not in imported(done)


def test_a_missing_file_is_one_line_without_control_characters(tmp_path):
    done = companion("convert", tmp_path / "no\x1b[2Jmap.dd2vtt")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "map.dd2vtt" in done.stderr
    assert "\x1b" not in done.stderr
