"""Putting hidden things to the rule system, and crediting what it finds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.engine import knowledge
from companion.engine.journal import CLARITY_SHIFT, LEVEL
from companion.engine.rolls import StoredDice
from companion.engine.stage import Subject, gap, group_of, place_of
from companion.engine.turn import Turn
from companion.engine.verdicts import verdict_of
from companion.rules.model import LEVEL_NAMES, Clarity, Contest, Finding, Hidden, Level, Phase, Roll, Watcher
from protocol.base import Json
from protocol.scene import Token, Wall

CREATURE_NOTICE = 60
OBJECT_NOTICE = 30


def hidden(turn: Turn, thing: Subject, roll: Roll | None = None) -> Hidden[Any]:
    """A thing as the subject of a contest, with its own Hide or concealment unless `roll` is given."""
    if isinstance(thing, Token):
        slot, stage = turn.scene.slots[thing.id], turn.stage
        creature = (stage.profiles.get(slot) or stage.verdicts.profile(thing)).creature
        notice = CREATURE_NOTICE if thing.notice is None else thing.notice
        roll = roll or (hiding.roll if (hiding := turn.scene.hides.get(thing.id)) else Roll())
        return Hidden("creature", roll, notice, creature, thing.dice, tags=thing.tags)
    notice = OBJECT_NOTICE if thing.notice is None else thing.notice
    if isinstance(thing, Wall):
        return Hidden("door", Roll(thing.concealment), notice, None, thing.dice, tags=thing.tags)
    return Hidden(thing.kind, Roll(thing.concealment), notice, None, thing.dice, thing.synergy, thing.tags)


def watcher(turn: Turn, observer: int, subject: int) -> Watcher[Any]:
    """An observer's side of a passive contest."""
    scene, stage = turn.scene, turn.stage
    token, thing = stage.token(observer), stage.things[subject]
    hiding = scene.hides.get(thing.id)
    return Watcher(
        stage.member(observer),
        *stage.view(observer, subject),
        gap(token, thing),
        Level(scene.journal.cells.item(observer, subject) & LEVEL),
        StoredDice(turn, token.id, thing.id, "passive", hiding.occasion if hiding else ""),
        lambda: [scene.zones[id] for id in sorted(stage.space.zones_at(token.at))],
        memo=scene.tables["memos"].get((token.id, thing.id)),
    )


def contest(turn: Turn, subject: Hidden[Any], watchers: Sequence[Watcher[Any]], phase: Phase) -> Contest[Any]:
    """For watchers of one group."""
    stage, leader = turn.stage, turn.scene.slots[watchers[0].member.id]
    outing = turn.scene.play.get("outing", 0)
    return Contest(subject, watchers, phase, lambda: [stage.member(slot) for slot in stage.company(leader)], outing)


def is_open(turn: Turn, observer: Token, thing: Subject) -> bool:
    """Whether the thing is not, or is no longer, hidden from this observer."""
    if not isinstance(thing, Token):
        return knowledge.knows(turn.scene, group_of(observer), thing.id)
    hiding = turn.scene.hides.get(thing.id)
    return hiding is None or hiding.blown or observer.id in hiding.spent


def hold(
    turn: Turn,
    watchers: Mapping[tuple[int, int], Watcher[Any]],
    phase: Phase | None = None,
    *,
    roll: Roll | None = None,
    aimed: bool = False,
) -> dict[int, list[Finding]]:
    """Hold each pair's contest, by observer id and then subject id as queued dice expect. Gives findings by subject."""
    stage, things = turn.stage, turn.stage.things
    sides: defaultdict[tuple[int, int], list[Watcher[Any]]] = defaultdict(list)
    for observer, subject in sorted(watchers, key=lambda pair: (things[pair[0]].id, things[pair[1]].id)):
        side = stage.groups.item(observer) if stage.system.counts_heads else observer
        sides[side, subject].append(watchers[observer, subject])
    findings: defaultdict[int, list[Finding]] = defaultdict(list)
    memos = turn.scene.tables["memos"]
    for (_, subject), group in sides.items():
        thing = things[subject]
        held = contest(turn, hidden(turn, thing, roll), group, phase or turn.phases.get(subject, Phase.PASSIVE))
        held.aimed = aimed
        for finding in stage.system.contest(held):
            findings[subject].append(finding)
            for note in finding.notes:
                turn.tell({**note, "observer": finding.observer, "subject": thing.id})
        for one in group:
            if one.memo != memos.get((one.member.id, thing.id)):
                turn.set("memos", (one.member.id, thing.id), one.memo)
    # By id: in the order of contests held, a watcher that a seat knows nothing of could reorder that seat's events.
    return dict(sorted(findings.items(), key=lambda entry: things[entry[0]].id))


def credit(turn: Turn, subject: int, findings: Iterable[Finding], cause: str) -> dict[tuple[int, int], int]:
    """Record and announce the findings that are detections. Gives every pair's verdict, which the caller writes."""
    scene, stage, thing = turn.scene, turn.stage, turn.stage.things[subject]
    verdicts, detections = {}, []
    for finding in findings:
        observer = scene.slots[finding.observer]
        verdict = verdicts[observer, subject] = _verdict(turn, observer, subject, finding)
        risen = verdict & LEVEL > scene.journal.cells.item(observer, subject) & LEVEL
        if finding.level >= stage.system.spent_at or (finding.level >= Level.AWARE and risen):
            detections.append((finding, verdict))
    if detections:
        announce(turn, thing, detections, cause)
    return verdicts


def _verdict(turn: Turn, observer: int, subject: int, finding: Finding) -> int:
    stage, thing = turn.stage, turn.stage.things[subject]
    if not isinstance(thing, Token):
        return Level.SEEN if finding.level >= Level.LOCATED else knowledge.WIPE
    view = stage.view(observer, subject)[1]
    verdict = verdict_of(view) if finding.level >= min(stage.system.spent_at, view.level) else finding.level
    if finding.level > view.level:
        verdict = min(finding.level, Level.LOCATED)
        knowledge.pin(turn, thing.id, [finding.observer], verdict)
    ceiling = knowledge.cap(turn.scene, finding.observer, thing.id)
    return verdict if verdict & LEVEL <= ceiling else ceiling


def announce(turn: Turn, thing: Subject, detections: Sequence[tuple[Finding, int]], cause: str) -> None:
    """Tell of detections, each with the observer's verdict, and spend the Hide or make the object known."""
    scene, system = turn.scene, turn.stage.system
    hiding = scene.hides.get(thing.id)
    finders: defaultdict[str, list[str]] = defaultdict(list)
    for id in sorted(hiding.finders & scene.tokens.keys()) if hiding else ():
        finders[group_of(scene.tokens[id])].append(id)
    for finding, verdict in detections:
        observer = scene.tokens[finding.observer]
        earlier = finders[group_of(observer)]
        if not observer.bystander:
            event = _event(observer, thing, finding, verdict, cause) | {"first": not earlier}
            turn.tell(event, observer.id, earlier=earlier, rank=len(earlier), label=knowledge.public_label(thing))
        earlier.append(observer.id)
        if not isinstance(thing, Token):
            knowledge.learn(turn, group_of(observer), thing, found=True)
    if hiding:
        spent = {finding.observer for finding, _ in detections if finding.level >= system.spent_at}
        enemies = any(not scene.tokens[id].bystander for id in spent)
        blown = hiding.blown or (system.found_by_all and enemies and cause != "reveal")
        everyone = hiding.finders | {finding.observer for finding, _ in detections}
        turn.set("hides", thing.id, hiding._replace(finders=everyone, spent=hiding.spent | spent, blown=blown))
        if cause != "reveal":
            turn.finds.append((thing.id, [finding.observer for finding, _ in detections]))


def _event(observer: Token, thing: Subject, finding: Finding, verdict: int, cause: str) -> Json:
    event = {
        "type": "hidden-creature-detected" if isinstance(thing, Token) else "hidden-object-detected",
        "observer": observer.id,
        "subject": thing.id,
        "level": LEVEL_NAMES[verdict & LEVEL],
        "sense": finding.sense,
        "cause": "plain-view" if finding.plain else cause,
        "at": list(place_of(thing)),
        "observer_at": list(observer.at),
        "label": thing.name or thing.label or thing.id,
        **finding.extra,
        "why": {"summary": finding.summary},
    }
    if clarity := verdict >> CLARITY_SHIFT:
        event["clarity"] = Clarity(clarity).name.lower()
    return event


def share(turn: Turn) -> None:
    """Pass finds on to those of each finder's group who could see or hear it."""
    scene, stage = turn.scene, turn.stage
    finds, turn.finds = turn.finds, []
    for id, observers in finds if stage.system.options.sharing != "none" else ():
        subject = scene.slots[id]
        finders: defaultdict[str, list[int]] = defaultdict(list)
        for observer in observers:
            finders[group_of(scene.tokens[observer])].append(scene.slots[observer])
        unknowing = scene.journal.cells[:, subject] & LEVEL < Level.LOCATED
        told = [ally for slots in finders.values() for ally in _in_touch(turn, slots, unknowing)]
        knowledge.alert(turn, told, subject, "ally")
        if stage.system.options.sharing == "location":
            knowledge.pin(turn, id, [stage.things[ally].id for ally in told], Level.LOCATED)


def _in_touch(turn: Turn, finders: list[int], unknowing: NDArray[np.bool_]) -> list[int]:
    """Those allies, among the unknowing, who see or hear any of these finders."""
    stage = turn.stage
    allies = [ally for ally in stage.allies(finders[0]) if unknowing[ally] and ally not in finders]
    if not allies:
        return []
    keys = stage.space.facts[np.ix_(allies, finders)] | stage.looks[finders] | stage.eyes[allies, None]
    views = {key: stage.verdicts.view(key)[1] for key in np.unique(keys).tolist()}
    sensed = np.isin(keys, [key for key, view in views.items() if view.sight or view.heard])
    return [ally for ally, senses in zip(allies, sensed, strict=True) if senses.any()]
