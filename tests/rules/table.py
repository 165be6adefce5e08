"""A game driven through the engine's commands, so that every rule is tested by the way that a client reaches it."""

from fractions import Fraction

import msgpack
import pytest

from companion.engine import Scene, apply, create
from companion.views import Overview
from protocol.catalog import parse_command
from protocol.errors import Refusal, validate
from protocol.scene import Document

DOOR = [
    {"id": "north", "a": [10, -100], "b": [10, -2.5]},
    {"id": "door", "a": [10, -2.5], "b": [10, 2.5], "door": "closed"},
    {"id": "south", "a": [10, 2.5], "b": [10, 100]},
]


def token(id, x=0, y=0, **fields):
    return {"id": id, "at": [x, y], **fields}


def zone(id, left, right, **fields):
    return {"id": id, "polygon": [[left, -100], [right, -100], [right, 100], [left, 100]], **fields}


class Table:
    def __init__(self, ruleset, *tokens, **fields):
        document = {"id": "s", "width": 500, "height": 500, "ruleset": ruleset, "tokens": list(tokens), **fields}
        self.scene = create(validate(Document, document), b"secret")
        self.view = Overview(self.scene)
        self.events = []

    def do(self, type, *faces, **fields):
        """Run a command. Any `faces` are queued first, and it must use exactly those."""
        if faces:
            self.do("queue-rolls", faces=[*faces, 1], replace=True)
        outcome = apply(lambda id: self.scene, parse_command({"type": type, "scene": "s", **fields}))
        events = [event for delta in outcome.deltas for event in self.view.update(delta)]
        if faces:
            assert self.scene.play["queued"] == [1]
            self.do("queue-rolls", faces=[], replace=True)
        self.events = events
        return outcome.data

    def without_dice(self, type, **fields):
        self.do("queue-rolls", faces=[1], replace=True)
        data = self.do(type, **fields)
        events = self.events
        assert self.scene.play["queued"] == [1]
        self.do("queue-rolls", faces=[], replace=True)
        self.events = events
        return data

    def refusal(self, type, **fields):
        with pytest.raises(Refusal) as caught:
            self.do(type, **fields)
        return f"{caught.value.code}: {caught.value.message}"

    def put(self, id, *faces, **fields):
        self.do("put", *faces, tokens=[{"id": id, **fields}])

    def walk(self, id, *path, faces=()):
        return self.do("move", *faces, token=id, path=list(path), halt=False)

    def restart(self):
        self.scene = Scene.restore([msgpack.unpackb(msgpack.packb(self.scene.checkpoint()), strict_map_key=False)])
        self.view = Overview(self.scene)

    def explain(self, observer, subject):
        events = self.events
        answer = self.do("explain", observer=observer, subject=subject)
        self.events = events
        return answer

    def level(self, observer, subject):
        return self.explain(observer, subject)["level"]

    def told(self, type):
        return [event for event in self.events if event["type"] == type]

    @property
    def detections(self):
        return [event for event in self.events if event["type"].endswith("-detected")]

    @property
    def finders(self):
        return sorted(event["observer"] for event in self.detections)

    def check(self, name, /, *faces, token="pc", **params):
        (result,) = self.do("check", token=token, name=name, faces=list(faces), params=params)["results"]
        assert not faces or result["faces"] == list(faces)
        return result

    def sheet(self, id="pc"):
        sheet = self.do("sheet", token=id)
        return {line["name"]: line["value"] for line in (sheet["passive"], *sheet["lines"])}

    def surprised(self, *faces):
        return [one["token"] for one in self.do("start-combat", *faces)["creatures"] if one["surprised"]]

    def share(self, throws, command):
        """The share of these throws of the dice on which a command detects something."""
        found = []
        for faces in throws:
            commands = [{"type": "queue-rolls", "faces": list(faces)}, command]
            preview = self.do("what-if", command={"type": "batch", "commands": commands})
            found.append(any(event["type"].endswith("-detected") for event in preview["events"]))
        return float(Fraction(sum(found), len(found)))


def alone(ruleset, options=None, conditions=(), **stats):
    return Table(ruleset, token("pc", stats=stats, conditions=list(conditions)), options=options or {})


def refused(ruleset, **stats):
    return Table(ruleset).refusal("put", tokens=[token("pc", stats=stats)])
