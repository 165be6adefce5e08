"""Merging, refusals that name their cause, and changing the rule system."""

import pytest

from protocol.errors import Refusal
from protocol.scene import Document
from tests.engine.table import Table
from tests.games import Author

MIRA = {"id": "mira", "at": [10, 50], "senses": {"darkvision": 60}, "conditions": ["flying"], "stats": {"wisdom": 14}}


def test_put_merges_maps_replaces_lists_and_clears_with_null():
    table = Table(tokens=[MIRA | {"label": "An elf", "hide": 12}])
    patch = {"senses": {"hearing": 10}, "conditions": ["silent"], "label": None, "stats": {"wisdom": None}}
    table.do("put", tokens=[{"id": "mira", **patch}])
    merged = {"id": "mira", "at": [10, 50], "senses": {"hearing": 10, "darkvision": 60}, "conditions": ["silent"]}
    assert table.gm.snapshot()["tokens"] == [merged | {"hide": 12}]
    table.do("put", tokens=[{"id": "mira", "hide": None}])
    assert table.gm.snapshot()["tokens"] == [merged]


@pytest.mark.parametrize(
    ("command", "code", "named"),
    [
        ({"type": "put", "lights": [{"id": "l", "at": [0, 0], "brihgt": 5}]}, "invalid", "brihgt"),
        ({"type": "put", "tokens": [{"id": "mira", "lable": None}]}, "invalid", "lable"),
        ({"type": "put", "tokens": [{"id": "mira", "stats": {"wisdon": 3}}]}, "invalid", "wisdon"),
        ({"type": "put", "tokens": [{"id": "mira", "senses": {"sonar": 3}}]}, "invalid", "sonar"),
        ({"type": "put", "tokens": [{"id": "mira", "conditions": ["sleepy"]}]}, "invalid", "sleepy"),
        ({"type": "put", "tokens": [{"id": "new"}]}, "invalid", "at"),
        ({"type": "put", "lights": [{"id": "mira", "at": [0, 0]}]}, "invalid", "tokens"),
        ({"type": "put", "objects": [{"id": f"o{n}", "at": [0, 0]} for n in range(1001)]}, "too-large", "objects"),
        ({"type": "set-scene", "options": {"tise": "hider"}}, "invalid", "tise"),
        ({"type": "set-scene", "ruleset": "gurps"}, "invalid", "perception-dc"),
        ({"type": "remove", "ids": ["mira", "mria"]}, "not-found", "mria"),
        ({"type": "move", "token": "mira", "path": [[400000, 0]]}, "too-large", "steps"),
        ({"type": "noise", "token": "corpse"}, "invalid", "dead"),
        ({"type": "batch", "commands": [{"type": "undo"}]}, "invalid", "undo"),
        ({"type": "what-if", "command": {"type": "delete-scene"}}, "invalid", "delete-scene"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(command, code, named):
    table = Table(tokens=[MIRA, {"id": "corpse", "at": [0, 0], "conditions": ["dead"]}])
    before = table.scene.checkpoint()
    with pytest.raises(Refusal, match=named) as refusal:
        table.do(**command)
    assert refusal.value.code == code
    assert table.scene.checkpoint() == before


def test_changing_system_and_back_loses_nothing_but_hides():
    table = Table(options={"ties": "observer"}, tokens=[MIRA | {"hide": 12}])
    table.do("set-scene", ruleset="Alacrity", options={"hostile": True})
    table.do("put", tokens=[{"id": "mira", "stats": {"mind": 70}}])
    table.do("set-scene", ruleset="perception-dc")
    snapshot = table.gm.snapshot()
    assert snapshot["tokens"] == [MIRA | {"other_systems": {"alacrity": {"mind": 70}}}]
    assert (snapshot["options"], snapshot["other_systems"]) == ({"ties": "observer"}, {"alacrity": {"hostile": True}})


def test_an_export_creates_the_same_scene():
    document = {key: value for key, value in Author(1, "perception-dc").document("s").items() if key != "triggers"}
    del document["id"]
    exported = Table(**document).do("export-scene")["document"]
    assert [wall.id for wall in Document.model_validate(exported).walls] == sorted(w["id"] for w in document["walls"])
    assert Table(**{k: v for k, v in exported.items() if k != "id"}).do("export-scene")["document"] == exported
