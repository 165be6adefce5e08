"""The commands of play and of preparation."""

import math
from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import Any

from benchmarks import rig
from benchmarks.features.following import pacing
from benchmarks.features.timing import Timings, forgetful, once, typical, undone
from protocol.base import Json
from tests.server.harness import Peer


def commands(gm: Peer, document: Json) -> Timings:
    ask, step = partial(forgetful(gm), scene=document["id"]), pacing(document)
    x, y = rig.party(document)["hero0"]
    squares = {"origin": (x - 152.5, y - 152.5), "columns": 60, "rows": 60}
    trial = {"type": "move", "token": "hero0", "path": [(x + 30, y)]}
    wall = {"id": "added", "a": (x + 2, y - 2), "b": (x + 2, y + 2)}
    door, states = next(wall["id"] for wall in document["walls"] if "door" in wall), cycle(("open", "closed"))
    yield "hiding map, 60 × 60 squares", typical(lambda: ask("hiding-map", token="foe0", group="party", **squares))
    yield "what-if, a 30 ft move", typical(lambda: ask("what-if", command=trial))
    yield "undo a step", typical(lambda: ask("undo"), before=lambda: ask("move", **step()))
    yield "a door", typical(lambda: ask("set-door", wall=door, state=next(states)))
    ask("put", walls=[wall])
    yield "add a wall", typical(lambda: ask("put", walls=[wall]), before=lambda: ask("remove", ids=["added"]))
    yield "a party's search", typical(lambda: ask("search", token="hero0", group=True))
    shut = [wall for wall in document["walls"] if wall.get("door") not in (None, "open")]
    ask("put", walls=[{"id": wall["id"], "door": "open"} for wall in shut])
    goal = min((token["at"] for token in document["tokens"]), key=lambda at: abs(math.dist(at, (x, y)) - 100))
    yield "a shout of 120 ft", typical(lambda: ask("noise", token="hero0", kind="speech", range=120))
    leans = cycle(((x + 1, y), (x, y + 1)))
    yield "a peek", typical(lambda: ask("peek", token="hero0", at=next(leans)))
    ask("peek", token="hero0")
    yield "a route to a creature about 100 ft off", typical(lambda: ask("route", token="hero0", to=goal))
    ask("put", walls=[{"id": wall["id"], "door": wall["door"]} for wall in shut])
    yield from _encounter(ask)
    yield from _living(ask, document)
    yield "explain", typical(lambda: ask("explain", observer="hero0", subject="foe0"))
    yield "history", typical(lambda: ask("history"))
    yield "one creature's history", typical(lambda: ask("history", creature="foe0"))
    yield "export", typical(lambda: ask("export-scene"))


def _encounter(ask: Callable[..., Any]) -> Timings:
    yield "an attack", undone(ask, "attack", token="hero0", target="hero1")
    yield "a check for the party", undone(ask, "check", name="perception", group="party")
    yield "start a combat of everyone", undone(ask, "start-combat")
    yield "reveal a creature to the party", undone(ask, "reveal", group="party", subject="foe0")
    yield "a whisper", undone(ask, "whisper", tokens=["hero0"], text="Something moves.")
    yield "what the party knows of everyone", typical(lambda: ask("levels", observers=[f"hero{n}" for n in range(6)]))
    yield "view as a hero", typical(lambda: ask("view-as", tokens=["hero0"]))


def _living(ask: Callable[..., Any], document: Json) -> Timings:
    heroes, (x, y) = list(rig.party(document)), rig.party(document)["hero0"]
    shut = [{"id": wall["id"], "door": "open"} for wall in document["walls"] if wall.get("door") == "closed"]
    ask("put", walls=shut)
    walk = {"tokens": heroes, "path": [(x + 30, y)]}
    yield "a march of six, 30 ft", undone(ask, "march", **walk, halt=False)
    yield "its odds, sneaking", typical(lambda: ask("odds", **walk, hide=True))
    yield "six close up, in the opposite order", undone(ask, "close-up", tokens=heroes[::-1])
    yield "the party sneaks", undone(ask, "sneak", tokens=heroes)
    yield "a fog cloud", undone(ask, "apply-effect", name="fog-cloud", at=(x, y))
    foes = [token for token in document["tokens"] if token["id"] not in heroes][:20]
    rounds = [
        [token["at"], (token["at"][0] + 1, token["at"][1] + 1), (token["at"][0] + 1, token["at"][1] - 1)]
        for token in foes
    ]
    duties = [
        {"id": token["id"], "duty": {"route": route, "foes": ["nobody"]}}
        for token, route in zip(foes, rounds, strict=True)
    ]
    ask("put", tokens=duties)
    yield "a round of six seconds, with 20 guards pacing", undone(ask, "advance", seconds=6)
    ask("undo")
    ask("undo")
    yield "back to preparing", once(lambda: ask("set-scene", preparing=True))
    yield "start play", once(lambda: ask("set-scene", preparing=False))
    yield "reset the scene", once(lambda: ask("reset-scene"))
    ask("set-scene", preparing=False)


def campaign(gm: Peer, document: Json) -> Timings:
    ask, here = forgetful(gm), partial(forgetful(gm), scene=document["id"])
    at, speeds = rig.party(document)["hero0"], cycle((25, 35))
    heroes = [ask("put-character", figures={"name": f"Hero {n}"})["character"] for n in range(6)]
    yield "search the bestiary", typical(lambda: ask("find-creatures", text="gob"))
    yield "place five goblins", undone(here, "add-creature", name="Goblin", count=5, at=at)
    yield "place a party of six", undone(here, "add-party", at=at)
    placed = here("add-party", at=at)["tokens"]
    yield (
        "level a hero up",
        typical(lambda: ask("put-character", character=heroes[0], figures={"speed": next(speeds)})),
    )
    here("remove", ids=placed)
    for hero in heroes:
        ask("delete-character", character=hero)
    wall = max((wall for wall in document["walls"] if "door" not in wall), key=lambda w: math.dist(w["a"], w["b"]))
    yield "cut a door", undone(here, "cut-wall", wall={"id": "cut", "a": wall["a"], "b": wall["b"], "door": "closed"})
    yield "duplicate a creature", undone(here, "duplicate", ids=["foe0"], by=(5, 0))
    yield "replace a creature's figures", undone(here, "replace-figures", tokens=["foe0"], name="Goblin")
    ask("create-scene", document={"id": "cellar", "width": 50, "height": 50})
    yield "add stairs", undone(here, "add-stairs", at=(at[0] + 1, at[1]), to="cellar", to_at=(25, 25))
    yield "send a creature to another floor", undone(here, "transfer", tokens=["foe0"], to="cellar", at=(25, 25))
    ask("delete-scene", scene="cellar")
    yield "read the log", typical(lambda: here("log"))
    ask("create-scene", document={"id": "words", "mapless": True, "tokens": document["tokens"][:6]})
    yield "who notices, with no map", typical(lambda: ask("set-situation", scene="words", what="creature"))
    ask("delete-scene", scene="words")
