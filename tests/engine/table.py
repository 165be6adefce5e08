"""The engine, driven as the server drives it, for tests that need no socket."""

from companion.automation.triggers import react
from companion.engine import GM, Actor, apply, create, hold
from companion.views import Overview, SeatView
from protocol.catalog import parse_command
from protocol.errors import Refusal
from protocol.scene import Document


class Table:
    """Scene "s", the GM's view of it and, if it holds tokens, the view of the seat "player"."""

    def __init__(self, player=(), **document):
        self.scenes = {}
        self.scene = self.add("s", **document)
        hold(self.scene, "player", player)
        self.rows = [self.scene.checkpoint()]
        self.gm, self.player = Overview(self.scene), SeatView(self.scene, "player")
        self.events, self.told = [], []

    def add(self, id, **document):
        document = Document.model_validate({"width": 200, "height": 200, **document, "id": id})
        self.scenes[id] = create(document, b"secret", react=react)
        return self.scenes[id]

    def open(self, id):
        if id not in self.scenes:
            raise Refusal("not-found", id)
        return self.scenes[id]

    def run(self, command, actor: Actor = GM, react=react):
        outcome = apply(self.open, command, actor, 0, react)
        self.events, self.told = [], []
        for delta in outcome.deltas:
            if delta.scene is self.scene:
                self.rows.append(delta.row())
                self.events, self.told = self.gm.update(delta), self.player.update(delta)
        return outcome

    def do(self, type, **fields):
        """As the GM."""
        return self.run(parse_command({"type": type, "scene": "s", **fields})).data

    def play(self, type, **fields):
        """As the player."""
        command, actor = self.player.admit(parse_command({"type": type, "scene": "s", **fields}))
        return self.player.redact(command, self.run(command, actor).data)

    def level(self, observer, subject):
        return self.do("explain", observer=observer, subject=subject)["level"]

    def of(self, type, events=None):
        return [event for event in (self.events if events is None else events) if event["type"] == type]

    def strangers(self):
        """The creatures outside its group that the player knows of, without their handles."""
        tokens = self.player.snapshot()["tokens"]
        return [{k: v for k, v in token.items() if k != "id"} for token in tokens if token["id"].startswith("~")]
