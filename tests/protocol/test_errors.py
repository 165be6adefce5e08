"""A refusal names the field as its sender wrote it, and says once what is wrong with it."""

import subprocess
import sys

import pytest

from protocol.errors import Refusal

SENDS_BRACKETS = """
from protocol.codec import check_plain
from protocol.errors import Refusal
try:
    check_plain({"type": "hello", "a" + "[]" * 29: {"[]" * 28 + " b": float("inf")}})
except Refusal as refusal:
    print(refusal.code, refusal.words.endswith("not text, a finite number or a 64-bit integer."))
"""


def test_a_key_full_of_brackets_is_refused_at_once():
    """In a process of its own, as nothing can interrupt a regular expression that tries every way to pair them."""
    done = subprocess.run([sys.executable, "-c", SENDS_BRACKETS], capture_output=True, encoding="utf-8", timeout=60)
    assert done.stdout == "invalid True\n"


@pytest.mark.parametrize("path", ["size", "grid.size", "path[0][1]", "tokens['a] b'].stats.per", "do[0].tokens[2]"])
def test_a_message_that_opens_with_a_path_is_a_fault_of_that_field(path):
    refusal = Refusal("invalid", f"{path}: is wrong [see: rules].")
    assert refusal.faults == ((path, "is wrong [see: rules]"),)
    assert refusal.words == "Is wrong [see: rules]."
