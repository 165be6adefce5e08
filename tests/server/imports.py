"""Sending files to a campaign, and reading what became of them."""

import json

import pytest

from companion.server.core import Core
from companion.server.local import LocalClient
from companion.store import open_store
from tests.importers.makers import fixture
from tests.server.games import upload

TRAP = {"id": "pit", "kind": "trap", "at": [12, 20]}


def bring(gm, data, filename="cellar.dd2vtt", **fields):
    upload(gm, data if isinstance(data, bytes) else json.dumps(data).encode())
    return gm.ask("import-file", filename=filename, **fields)


def refusal(gm, data, **fields):
    upload(gm, json.dumps(data).encode())
    return gm.send({"type": "import-file", "filename": "cellar.json", **fields})["error"]


def outcomes(result):
    return [(entry["scene"], entry["outcome"]) for entry in result["placed"]]


def export(gm, scene="cellar"):
    return gm.ask("export-scene", scene=scene)["document"]


def ids(gm, kind, scene="cellar"):
    return {thing["id"] for thing in export(gm, scene)[kind]}


def another_server():
    return LocalClient(Core(open_store(None), "gm"), "gm")


def nudged(data):
    for point in data["portals"][0]["bounds"]:
        point["x"] += 0.01
    return data


def assert_edits_stand(gm, scene="cellar", door_at=15):
    assert (ids(gm, "lights", scene), ids(gm, "objects", scene)) == ({"torch"}, {"pit"})
    doors = [(wall["a"][0], wall.get("secret")) for wall in export(gm, scene)["walls"] if "door" in wall]
    assert doors == [(door_at, True)]


@pytest.fixture
def cellar(gm):
    """The map's file. Its scene has a torch, a trap, a secret door and a hero added, and its own lamp deleted."""
    data = fixture("cellar.dd2vtt")
    bring(gm, data)
    (door,) = (wall["id"] for wall in export(gm)["walls"] if "door" in wall)
    gm.ask("remove", scene="cellar", ids=list(ids(gm, "lights")))
    mira = {"id": "mira", "at": [17, 9], "group": "party", "senses": {"darkvision": 60}}
    gm.ask("put", scene="cellar", lights=[{"id": "torch", "at": [9, 9], "dim": 20}], objects=[TRAP], tokens=[mira])
    gm.ask("put", scene="cellar", walls=[{"id": door, "secret": True}])
    return data
