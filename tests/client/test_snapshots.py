"""Applying events to a snapshot, in Python and in JavaScript."""

from copy import deepcopy

import pytest

from protocol import replica, scene
from tests import needs

BRAM, MIRA = {"id": "bram", "at": [0, 0], "hide": 12}, {"id": "mira", "at": [5, 5]}
GATE = {"id": "gate", "a": [0, 0], "b": [5, 0], "door": "closed"}
START = {
    "id": "s",
    "width": 9,
    "height": 9,
    "ambient": "dark",
    "walls": [GATE],
    "lights": [],
    "zones": [],
    "tokens": [BRAM, MIRA],
    "objects": [],
    "triggers": [],
    "awareness": {"mira": {"imp": "aware", "rat": "seen"}, "bram": {"imp": "seen"}},
}


def level(observer, subject, now):
    return {"type": "awareness-changed", "observer": observer, "subject": subject, "level": now, "was": "aware"}


# The events, and the snapshot's fields that they change. None is a field that goes.
CASES = {
    "a move": (
        [{"type": "token-moved", "token": "mira", "at": [7, 8]}],
        {"tokens": [BRAM, {"id": "mira", "at": [7, 8]}]},
    ),
    "a door": ([{"type": "door-changed", "wall": "gate", "state": "open"}], {"walls": [{**GATE, "door": "open"}]}),
    "things are replaced whole, and sorted": (
        [{"type": "things-changed", "tokens": [{"id": "cat"}, {"id": "bram", "at": [1, 1]}, {"id": "Zed"}]}],
        {"tokens": [{"id": "Zed"}, {"id": "bram", "at": [1, 1]}, {"id": "cat"}, MIRA]},
    ),
    "removal from several lists": (
        [{"type": "things-removed", "ids": ["gate", "bram"]}],
        {"walls": [], "tokens": [MIRA]},
    ),
    "events apply in order": (
        [
            {"type": "things-changed", "tokens": [{"id": "cat"}, {"id": "dog"}]},
            {"type": "token-moved", "token": "cat", "at": [2, 2]},
            {"type": "things-removed", "ids": ["dog", "mira"]},
        ],
        {"tokens": [BRAM, {"id": "cat", "at": [2, 2]}]},
    ),
    "the status is replaced whole": (
        [
            {"type": "things-removed", "ids": ["gate"]},
            {"type": "scene-changed", "status": {"id": "s", "width": 3, "height": 9}},
        ],
        {"walls": [], "width": 3, "ambient": None},
    ),
    "levels": (
        [
            level("mira", "imp", "seen"),
            level("mira", "rat", "unaware"),
            level("bram", "imp", "unaware"),
            level("imp", "mira", "located"),
        ],
        {"awareness": {"mira": {"imp": "seen"}, "imp": {"mira": "located"}}},
    ),
    "listed levels": (
        [
            {
                "type": "awareness-listed",
                "levels": {"bram": {"imp": None}, "mira": {"cat": "seen"}, "cat": {"imp": None}},
            }
        ],
        {"awareness": {"mira": {"imp": "aware", "rat": "seen", "cat": "seen"}}},
    ),
    "ids that mean something to JavaScript": (
        [level("__proto__", "constructor", "seen"), level("constructor", "__proto__", "aware")],
        {
            "awareness": START["awareness"]
            | {"__proto__": {"constructor": "seen"}, "constructor": {"__proto__": "aware"}}
        },
    ),
    "a happening, or an event of a later version": ([{"type": "whisper", "text": "Hush."}, {"type": "eclipse"}], {}),
}

IN_NODE = """
import { applyEvents } from "./client-demo/client/snapshot.js";
const after = applyEvents(input.snapshot, input.events);
return [after, input.snapshot];
"""


@pytest.mark.parametrize("language", ["python", "javascript"])
@pytest.mark.parametrize("case", CASES)
def test_events_change_a_copy(case, language):
    events, changes = CASES[case]
    if language == "python":
        after = replica.apply_events(before := deepcopy(START), deepcopy(events))
    else:
        after, before = needs.javascript(IN_NODE, {"snapshot": START, "events": events})
    assert after == {key: value for key, value in (START | changes).items() if value is not None}
    assert before == START


def test_every_list_of_a_scene_is_kept():
    assert set(replica.LISTS) == set(scene.LISTS)
