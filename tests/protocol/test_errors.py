"""A refusal names the field as its sender wrote it, and says once what is wrong with it."""

import subprocess
import sys

import pytest

from protocol.catalog import parse_command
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


def refusal_of(kind, **fields):
    with pytest.raises(Refusal) as caught:
        parse_command({"type": kind, **({} if "document" in fields else {"scene": "s"}), **fields})
    return caught.value


def refusal_of_scene(**fields):
    return refusal_of("create-scene", document={"id": "s", "width": 10, "height": 10, **fields})


def refusal_of_trigger(action, event="trap-sprung"):
    return refusal_of_scene(triggers=[{"id": "t", "when": {"event": event}, "do": [action]}])


@pytest.mark.parametrize(
    ("kind", "field", "value", "words"),
    [
        ("set-situation", "distance", "nearby", "Distance: must be a number, or 'near' or 'far'."),
        ("set-situation", "distance", 2, "Distance: must be at least 5."),
        ("set-situation", "cover", "full", "Cover: must be 'none', 'half' or 'three-quarters', or 'if-needed'."),
        ("undo", "id", 1.5, "Id: must be a whole number, or text."),
        ("undo", "id", "x" * 201, "Id: may have at most 200 characters."),
        ("undo", "bool", 1, "Bool: no such field."),
    ],
)
def test_a_field_of_several_types_has_one_fault(kind, field, value, words):
    refusal = refusal_of(kind, **{field: value})
    assert ([fault.path for fault in refusal.faults], refusal.words) == ([field], words)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"grid": 5}, "grid: Input should be a map."),
        (
            {"tokens": [{"id": "t", "at": [0, 0], "hide": 5000}]},
            "tokens[0].hide: Input should be less than or equal to 1000.",
        ),
        ({"tokens": [{"id": "t", "at": [0, 0, 0]}]}, "tokens[0].at: List should have at most 2 items, not 3."),
        (
            {"zones": [{"id": "z", "polygon": [[0, 0], [5, "0"], [5, 5]]}]},
            "zones[0].polygon[1][1]: Input should be a valid number.",
        ),
    ],
)
def test_a_message_holds_what_is_wrong_and_nothing_else(fields, message):
    refusal = refusal_of_scene(**fields)
    assert (refusal.code, refusal.message) == ("invalid", f"document.{message}")


@pytest.mark.parametrize(
    ("action", "field", "code"),
    [
        ({"type": "whisper"}, "text", "invalid"),
        ({"type": "halt", "now": True}, "now", "invalid"),
        ({"type": "custom", "name": ""}, "name", "invalid"),
        ({"type": "set-door", "wall": "w", "state": "ajar"}, "state", "invalid"),
        ({"type": "noise", "at": [0, 0], "text": "x" * 2001}, "text", "too-large"),
    ],
)
def test_the_fault_of_an_action_is_at_its_own_field(action, field, code):
    refusal = refusal_of_trigger(action)
    assert (refusal.code, [fault.path for fault in refusal.faults]) == (code, [f"document.triggers[0].do[0].{field}"])


def test_only_a_misspelt_action_gets_a_suggestion():
    assert refusal_of_trigger({"type": "wisper"}).message.endswith("cannot do 'wisper' (did you mean 'whisper'?).")
    assert refusal_of_trigger({"type": "batch"}).message.endswith("cannot do 'batch'.")


def test_a_misspelt_cause_gets_the_nearest_of_the_many():
    message = refusal_of_trigger({"type": "halt"}, "efect-ended").message
    assert message.endswith("choices, such as 'effect-ended', not 'efect-ended'.")


def test_a_senders_own_key_stays_in_the_path_though_it_has_brackets():
    refusal = refusal_of("batch", commands=[{"type": "next-round"}], dice={"goblin[1]": [0]})
    assert [fault.path for fault in refusal.faults] == ["dice.goblin[1][0]"]
