"""What a player may ask of a scene, and what it is told back.

Every refusal here is decided from the seat's view alone, so a thing that it does not know and a thing that does not
exist give the same error.
"""

from companion.engine import Actor, can_touch, knows_door
from companion.rules.distance import feet_between
from companion.views.knowledge import PlayerKnowledge
from companion.views.player import PlayerView
from protocol import limits, queries
from protocol.base import Json
from protocol.commands import Noise, Peek, SceneCommand, Search, SetDoor, TakeStairs, type_of
from protocol.errors import Refusal
from protocol.scene import Token

_PLAYERS_MAY_SEND = {
    "move": ("teleport",),
    "route": ("through_doors",),
    "march": (),
    "apply-effect": ("at", "object", "seconds"),
    "end-effect": ("effect",),
    "take-cover": (),
    "create-diversion": (),
    "peek": (),
    "hide": ("force", "object", "ability", "skill", "secret", "natural"),
    "unhide": (),
    "search": ("natural",),
    "attack": ("hit",),
    "noise": ("at",),
    "point-out": (),
    "attempt": ("ability", "skill"),
    "sheet": (),
    "set-door": (),
    "take-stairs": (),
}
"""The commands that a player may give, and the fields of each that only the GM may use."""

_NEED_A_MAP = ("move", "route", "march", "peek", "set-door")
_OUT_OF_REACH = "That door is out of reach."

PLAYER_COMMANDS = frozenset(_PLAYERS_MAY_SEND)
WATCHER_COMMANDS = frozenset(map(type_of, queries.COMMANDS))


def admit(view: PlayerView, command: SceneCommand) -> tuple[SceneCommand, Actor]:
    """Check a player's command, and turn its handles into ids."""
    knowledge, scene, fields = view.knowledge, view.scene, vars(command)
    if command.type not in PLAYER_COMMANDS:
        raise Refusal("forbidden", f"Only the GM may use `{command.type}`.").worded("Only the GM may do that.")
    if knowledge.paused and command.type != "sheet":
        raise Refusal("paused", "The GM has paused the game.")
    for name in _PLAYERS_MAY_SEND[command.type]:
        if fields[name] is not None and fields[name] is not False:
            raise Refusal("forbidden", f"Only the GM may give `{name}`.").worded("Only the GM may do that.")
    if fields.get("total") is not None and not knowledge.trusted:
        raise Refusal(
            "forbidden", "The server rolls for players, unless the GM sets the option `trust_totals`."
        ).worded("The server rolls for players at this table.")
    if type(command) is Noise and _too_loud(command):
        most = f"{limits.PLAYER_NOISE} ft, {limits.PLAYER_DECIBELS} dB and {limits.NAME} characters"
        raise Refusal("too-large", f"A player's noise is at most {most}.")
    if scene.header.mapless and (command.type in _NEED_A_MAP or fields.get("at") is not None):
        raise Refusal("forbidden", "There is no map here. Tell the GM where you go.")
    if type(command) is SetDoor:
        return _admit_door(view, command)
    token = _own_token(view, command, (fields.get("tokens") or [fields["token"]])[0])
    for id in fields.get("tokens", ())[1:]:
        _own_token(view, command, id)
    aim = command.at if type(command) is Search else None
    if aim and feet_between(aim, token.at, less=token.size / 2) > limits.PLAYER_AIM:
        raise Refusal("forbidden", f"A search may be aimed at most {limits.PLAYER_AIM} ft away.")
    if type(command) is Peek and command.wall is not None:
        id = _resolve(view, "walls", command.wall, "door")
        if not _can_reach(view, token.id, id) or not knows_door(scene, token, scene.walls[id]):
            raise Refusal("forbidden", _OUT_OF_REACH)
        command = command.model_copy(update={"wall": id})
    if type(command) is TakeStairs:
        command = command.model_copy(update={"stairs": _resolve(view, "objects", command.stairs, "stairs")})
    for name in ("target", "subject"):
        if fields.get(name) is not None:
            id = _resolve(view, "tokens", fields[name], "token")
            if view.shown["tokens"][id]["level"] == "aware":
                raise Refusal("invalid", f"{name}: where that creature is now is not known.")
            command = command.model_copy(update={name: id})
    return command, Actor(False, frozenset(knowledge.tokens))


def _own_token(view: PlayerView, command: SceneCommand, id: str) -> Token:
    if id not in view.knowledge.tokens:
        _resolve(view, "tokens", id, "token")
        raise Refusal("forbidden", "This seat does not hold that token.").worded("That creature is not yours to play.")
    token = view.scene.tokens[id]
    if (
        token.conditions
        and command.type not in ("sheet", "unhide")
        and not view.scene.awareness.creature(token).conscious
    ):
        raise Refusal("forbidden", "That token is not conscious.").worded("That creature is not conscious.")
    return token


def _too_loud(noise: Noise) -> bool:
    far = noise.range > limits.PLAYER_NOISE or (noise.loudness or 0) > limits.PLAYER_DECIBELS
    return far or len(noise.text or "") > limits.NAME


def _resolve(view: PlayerView, kind: str, handle: str, what: str) -> str:
    for id, entry in view.shown[kind].items():
        if entry["id"] == handle:
            return id
    raise view.scene.missing(what, handle)


def _admit_door(view: PlayerView, command: SetDoor) -> tuple[SceneCommand, Actor]:
    id = _resolve(view, "walls", command.wall, "door")
    if command.state == "locked":
        raise Refusal("forbidden", "Only the GM may lock a door.")
    for own in view.knowledge.tokens:
        if _can_reach(view, own, id):
            return command.model_copy(update={"wall": id}), Actor(False, frozenset([own]))
    raise Refusal("forbidden", _OUT_OF_REACH)


def _can_reach(view: PlayerView, token: str, door: str) -> bool:
    own = view.scene.tokens[token]
    beyond_a_keyhole = own.peek and own.peek.wall not in (None, door)
    return not beyond_a_keyhole and door in view.knowledge.doors(token) and can_touch(own, view.scene.walls[door])


def redact(knowledge: PlayerKnowledge, command: SceneCommand, data: Json) -> Json:
    """A result's data, as a player may have it."""
    system = knowledge.scene.awareness.system
    # A head count would tell which allies are distracted or in the dark.
    secret = system.secret_rolls or (system.counts_heads and command.type == "search")
    total = None if secret else data.get("total")
    match command.type:
        case "hide" | "create-diversion":
            return {"total": None, "hidden": True} if secret else data
        case "apply-effect":
            return {}
        case "attempt":
            return {"total": total}
        case "attack":
            return {key: value for key, value in data.items() if key != "target"}
        case "search":
            found = [
                find | {"subject": knowledge.handle(find["subject"]), "total": None if secret else find["total"]}
                for find in data["found"]
                if find["observer"] in knowledge.tokens
            ]
            found.sort(key=lambda find: (-(find["total"] or 0), find["observer"], find["subject"]))
            return {"total": total, "found": found}
    return data
