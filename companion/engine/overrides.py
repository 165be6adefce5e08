"""The GM's word on who knows what: reveal, conceal, clear-override and forget."""

from dataclasses import replace
from typing import NamedTuple

from companion.engine import detections, explored, knowledge, noticing
from companion.engine.contests import is_open
from companion.engine.context import CommandContext
from companion.engine.detections import Decision
from companion.engine.levels import FORGOTTEN, Verdict
from companion.engine.records import UNBOUND, Bound, Overrides
from companion.engine.scene import Scene
from companion.engine.state import GM_READER
from companion.engine.things import group_of
from companion.rules.model import LEVEL_NAMES, Finding, Level
from protocol.base import Json
from protocol.commands import ClearOverride, Conceal, Forget, Reveal
from protocol.errors import Refusal
from protocol.scene import PARTY, Token


class _Observers(NamedTuple):
    """Whom a command means: one token, one group, or with neither, everyone."""

    present: list[Token]
    token: str | None = None
    group: str | None = None

    def covers_group(self, key: str) -> bool:
        return key in map(group_of, self.present) if self.token else self.group in (None, key)


def _observers(scene: Scene, command: Reveal | Conceal | ClearOverride | Forget) -> _Observers:
    """An object is known by whole groups, and a creature's own group always sees it."""
    subject, name = command.subject, command.group
    token = None if command.observer is None else scene.token(command.observer)
    if token and not (subject and scene.can_be_perceived(subject) and subject not in scene.tokens):
        return _Observers([] if subject and scene.are_allies(token, subject) else [token], token=token.id)
    group = group_of(token) if token else name and scene.group_key(name)
    if name and name != PARTY and group not in scene.overrides.get(subject or "", Overrides()).groups:
        scene.group(name)
    present = (each for _, each in sorted(scene.tokens.items()) if group in (None, group_of(each)))
    return _Observers([each for each in present if not (subject and scene.are_allies(each, subject))], group=group)


def _set_bound(scene: Scene, subject: str, observers: _Observers, bound: Bound) -> None:
    """It replaces every narrower override among these observers."""
    old = scene.overrides.get(subject, Overrides())
    if observers.token:
        bounds = {token.id: bound for token in observers.present}
        groups = {token.id: group_of(token) for token in observers.present}
        new = replace(old, observers=old.observers | bounds, last_groups=old.last_groups | groups)
    elif observers.group:
        away = {id for id, group in old.last_groups.items() if group == observers.group and id not in scene.tokens}
        others = old.without(away.union(token.id for token in observers.present))
        new = replace(others, groups=old.groups | {observers.group: bound})
    else:
        new = Overrides(everyone=bound)
    scene.overrides.set(subject, new or None)


def reveal(ctx: CommandContext, command: Reveal) -> Json:
    scene, awareness, thing = ctx.scene, ctx.scene.awareness, ctx.scene.subject(command.subject)
    creature = isinstance(thing, Token)
    if creature:
        scene.token_in_play(thing.id)
    elif command.level != "seen":
        raise Refusal("invalid", "level: an object is either found or not, so it can only be revealed as `seen`.")
    level, meant = Level(LEVEL_NAMES.index(command.level)), _observers(scene, command)
    _set_bound(scene, thing.id, meant, Bound(least=level) if command.lasting and creature else UNBOUND)
    observers = [token for token in meant.present if not token.staged]
    if level is Level.AWARE:
        knowledge.alert(ctx, observers, thing.id, "reveal")
        return {}
    decisions = []
    for token in observers:
        if not is_open(scene, token, thing):
            view = awareness.view(token.id, thing.id)[1]
            verdict = Verdict.of(view) if view.level >= level >= awareness.system.spent_at else Verdict(level)
            decisions.append(Decision(Finding(token.id, level, "gm", "Revealed by the GM"), verdict))
    detections.apply(ctx, thing, decisions, "reveal")
    if creature:
        knowledge.pin(scene, thing.id, [token.id for token in observers], level, revealed=True)
        earlier = scene.revealed_pins.get(thing.id, {})
        if raised := {token.id: level for token in observers if earlier.get(token.id, 0) < level}:
            scene.revealed_pins.set(thing.id, earlier | raised)
    return {}


def conceal(ctx: CommandContext, command: Conceal) -> Json:
    scene, thing, observers = ctx.scene, ctx.scene.subject(command.subject), _observers(ctx.scene, command)
    level = Level(LEVEL_NAMES.index(command.level)) if isinstance(thing, Token) else Level.UNAWARE
    _set_bound(scene, thing.id, observers, Bound(most=level))
    if level is Level.UNAWARE:
        _erase(scene, observers, thing.id)
    return {}


def clear_override(ctx: CommandContext, command: ClearOverride) -> Json:
    scene, id, observers = ctx.scene, ctx.scene.subject(command.subject).id, _observers(ctx.scene, command)
    ids = {token.id for token in observers.present}
    _set_bound(scene, id, observers, UNBOUND)
    for pins in (scene.pins, scene.revealed_pins):
        pins.set(id, {observer: level for observer, level in pins.get(id, {}).items() if observer not in ids} or None)
    for pair in [pair for pair in scene.rulings if pair[1] == id and pair[0] in ids]:
        scene.rulings.set(pair, None)
        scene.awareness.rejudge(id)
    if (hiding := scene.hides.get(id)) and (told := ids & hiding.revealed):
        scene.hides.set(id, hiding.without(told))
    for (group, subject), known in list(scene.known_objects.items()):
        if subject == id and known.revealed and observers.covers_group(group):
            scene.known_objects.set((group, id), None)
            scene.awareness.rejudge(id)
    _strike_reveals(scene, id, [token.id for token in observers.present if not scene.knows(group_of(token), id)])
    return {}


def _strike_reveals(scene: Scene, subject: str, observers: list[str]) -> None:
    """Take out of players' logs the lines that tell only of a reveal to these observers. The GM's keeps its record."""
    reveals = {("reveal", observer, name) for observer in observers for name in (subject, scene.handle_of(subject))}
    for key, line in list(scene.log.items()):
        told = ((each.get("cause"), each.get("observer"), each.get("subject")) for each in line.events)
        if key[0] != GM_READER and all(each in reveals for each in told):
            scene.log.set(key, None)


def forget(ctx: CommandContext, command: Forget) -> Json:
    if command.ground:
        explored.forget_all(ctx.scene)
        ctx.forgot_ground = True
        return {}
    scene, subject, observers = ctx.scene, command.subject, _observers(ctx.scene, command)
    remembered = (key[1] for table in (scene.memories, scene.known_objects) for key in table)
    if subject is not None and not scene.can_be_perceived(subject) and subject not in remembered:
        raise scene.missing("token, object or secret door", subject)
    _erase(scene, observers, subject)
    noticing.forget(scene, observers.present, subject)
    wiped = {
        (token.id, id): FORGOTTEN
        for token in observers.present
        for id, level in scene.awareness.subjects_of(token.id).items()
        if level is Level.AWARE and subject in (None, id)
    }
    knowledge.write(scene, wiped)
    for _, id in wiped:
        scene.awareness.rejudge(id)
    return {}


def _erase(scene: Scene, observers: _Observers, subject: str | None) -> None:
    """Drop memories of one subject; or of every creature, and of objects that are gone."""
    ids, everyone = {token.id for token in observers.present}, not (observers.token or observers.group)
    for observer, id in list(scene.memories):
        if subject in (None, id) and (everyone or observer in ids):
            scene.memories.set((observer, id), None)
            scene.awareness.rejudge(id)
    for (group, id), known in list(scene.known_objects.items()):
        if (known.gone if subject is None else id == subject) and observers.covers_group(group):
            scene.known_objects.set((group, id), None)
            scene.awareness.rejudge(id)
