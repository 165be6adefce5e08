"""The GM's word on who knows what: reveal, conceal, clear-override and forget."""

from companion.engine import contests, knowledge
from companion.engine.journal import LEVEL
from companion.engine.stage import group_of
from companion.engine.turn import Turn
from companion.engine.verdicts import verdict_of
from companion.rules.model import LEVEL_NAMES, Finding, Level
from protocol.base import Json
from protocol.commands import ClearOverride, Conceal, Forget, Reveal
from protocol.errors import Refusal
from protocol.scene import Token


def _audience(turn: Turn, command: Reveal | Conceal | ClearOverride | Forget) -> list[Token]:
    """The observers meant, outside the subject's own group. An object is known by whole groups."""
    scene = turn.scene
    everyone = [token for _, token in sorted(scene.tokens.items())]
    if command.observer is not None:
        chosen = [scene.token(command.observer)]
    else:
        chosen = everyone if command.group is None else scene.group(command.group)
    if command.subject in scene.tokens:
        return [token for token in chosen if group_of(token) != group_of(scene.tokens[command.subject])]
    if command.subject in scene.slots:
        groups = set(knowledge.group_keys(chosen))
        return [token for token in everyone if group_of(token) in groups]
    return chosen


def _override(turn: Turn, subject: str, observers: list[Token], value: list[str | int] | None) -> None:
    """Replace these observers' overrides and pins."""
    ids = {token.id for token in observers}
    kept = {id: old for id, old in turn.scene.overrides.get(subject, {}).items() if id not in ids}
    turn.set("overrides", subject, (kept | dict.fromkeys(sorted(ids), value) if value else kept) or None)


def _unpin(turn: Turn, subject: str, observers: list[Token]) -> None:
    ids = {token.id for token in observers}
    turn.set("pins", subject, {id: n for id, n in turn.scene.pins.get(subject, {}).items() if id not in ids} or None)


def reveal(turn: Turn, command: Reveal) -> Json:
    scene, stage, thing = turn.scene, turn.stage, turn.scene.subject(command.subject)
    creature = isinstance(thing, Token)
    if creature:
        scene.in_play(thing.id)
    elif command.level != "seen":
        raise Refusal("invalid", "level: an object is either found or not, so it can only be revealed as `seen`.")
    level, slot = Level(LEVEL_NAMES.index(command.level)), scene.slots[thing.id]
    observers = [token for token in _audience(turn, command) if not token.staged]
    _override(turn, thing.id, observers, ["reveal", int(level)] if command.lasting and creature else None)
    if level is Level.AWARE:
        knowledge.alert(turn, [scene.slots[token.id] for token in observers], slot, "reveal")
        return {}
    detections = []
    for token in observers:
        if not contests.is_open(turn, token, thing):
            view = stage.view(scene.slots[token.id], slot)[1]
            verdict = verdict_of(view) if view.level >= level >= stage.system.spent_at else level
            detections.append((Finding(token.id, level, "gm", "Revealed by the GM"), verdict))
    if detections:
        contests.announce(turn, thing, detections, "reveal")
    if creature:
        knowledge.pin(turn, thing.id, [token.id for token in observers], level)
    return {}


def conceal(turn: Turn, command: Conceal) -> Json:
    thing, observers = turn.scene.subject(command.subject), _audience(turn, command)
    level = LEVEL_NAMES.index(command.level) if isinstance(thing, Token) else 0
    _override(turn, thing.id, observers, ["conceal", level])
    if level == Level.UNAWARE:
        _erase(turn, observers, thing.id)
    return {}


def clear_override(turn: Turn, command: ClearOverride) -> Json:
    id, observers = turn.scene.subject(command.subject).id, _audience(turn, command)
    _override(turn, id, observers, None)
    _unpin(turn, id, observers)
    return {}


def forget(turn: Turn, command: Forget) -> Json:
    scene, subject, observers = turn.scene, command.subject, _audience(turn, command)
    if subject is not None and subject not in scene.slots and all(key[1] != subject for key in scene.memories):
        raise scene.missing("token, object or secret door", subject)
    _erase(turn, observers, subject)
    cells, wiped = scene.journal.cells, {}
    for token in observers:
        slot = scene.slots[token.id]
        for other in (cells[slot] & LEVEL == Level.AWARE).nonzero()[0].tolist():
            id = str(scene.journal.ids[other])
            if subject in (None, id):
                wiped[slot, other] = knowledge.WIPE
                turn.stage.rejudge(id)
    knowledge.write_pairs(turn, wiped)
    return {}


def _erase(turn: Turn, observers: list[Token], subject: str | None) -> None:
    """Drop memories of one subject; or of every creature, and of objects that are gone."""
    ids, groups = {token.id for token in observers}, set(knowledge.group_keys(observers))
    for key, memory in list(turn.scene.memories.items()):
        creature = memory.kind == "tokens"
        meant = key[1] == subject if subject is not None else creature or memory.gone
        if meant and key[0] in (ids if creature else groups):
            turn.set("memories", key, None)
            turn.stage.rejudge(key[1])
