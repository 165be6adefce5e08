"""Short ways to write scenes with triggers."""

from tests.engine.table import Table

MIRA = {"id": "mira", "name": "Mira", "at": [10, 50], "group": "party", "stats": {"passive": 14}}
BORIN = {"id": "borin", "name": "Borin", "at": [10, 60], "group": "party"}
GOBLIN = {"id": "gob-7", "name": "Snikt", "label": "A goblin", "at": [150, 50], "group": "raiders"}
ENTER = {"event": "entered-zone", "zone": "hall"}


def strip(id, left, right):
    return {"id": id, "polygon": [[left, 0], [right, 0], [right, 200], [left, 200]]}


HALL = strip("hall", 52, 72)


def whisper(text="Psst", **fields):
    return {"type": "whisper", "text": text, **fields}


def trigger(when, *do, id="t", **fields):
    return {"id": id, "when": when, "do": list(do) or [{"type": "custom", "name": "done"}], **fields}


def table(*triggers, tokens=(MIRA, BORIN), player=("mira",), zones=(HALL,), **document):
    return Table(player, tokens=list(tokens), zones=list(zones), triggers=list(triggers), **document)


def walk(game, token, x, y=50, **fields):
    return game.do("move", token=token, path=[[x, y]], **fields)


def fired(game):
    """(trigger, token concerned) for each firing in the last command."""
    return [(event["trigger"], event.get("token")) for event in game.of("trigger-fired")]


def heard(game):
    """The whispers that the player got from the last command."""
    return [event["text"] for event in game.of("whisper", game.told)]


def failures(game):
    return [(event["trigger"], event["reason"]) for event in game.of("trigger-failed")]
