"""Contests that a creature calls for: search, and attempt."""

import math
from typing import Any

from companion.engine import contests, knowledge, stealth
from companion.engine.journal import LEVEL
from companion.engine.judge import judge
from companion.engine.rolls import StoredDice, own_dice
from companion.engine.stage import eye_height, place_of
from companion.engine.turn import Turn
from companion.facts import SOUND, Facts
from companion.rules.model import Act, Level, Perception, Phase, Watcher
from protocol.base import Json, Point
from protocol.commands import Attempt, Search


def search(turn: Turn, command: Search) -> Json:
    scene, stage, system = turn.scene, turn.stage, turn.stage.system
    leader = scene.slots[scene.in_play(command.token).id]
    slots = [leader]
    for ally in stage.company(leader) if command.group or system.counts_heads else ():
        if ally != leader and (system.counts_heads or turn.actor.gm or stage.things[ally].id in turn.actor.tokens):
            slots.append(ally)
    dice = {stage.things[slot].id: own_dice(turn, stage.token(slot), "search") for slot in slots}
    rolls = system.search([stage.member(slot) for slot in slots], dice.__getitem__, command.total)
    watchers = {}
    for slot in slots:
        id = stage.things[slot].id
        for subject, watcher in search_watchers(turn, slot, command.at).items() if id in rolls else ():
            watcher.search = rolls[id]
            watcher.dice = StoredDice(turn, id, stage.things[subject].id, "search", dice[id].occasion)
            watchers[slot, subject] = watcher
    overheard = [find for slot in slots if stage.things[slot].id in rolls for find in _overhear(turn, slot)]
    mark = len(turn.notices)
    verdicts: dict[tuple[int, int], int] = {}
    for subject, findings in contests.hold(turn, watchers, Phase.SEARCH, aimed=command.at is not None).items():
        verdicts |= contests.credit(turn, subject, findings, "search")
    events = turn.detections(mark) + overheard
    cells = scene.journal.cells
    knowledge.write_pairs(turn, {pair: v for pair, v in verdicts.items() if v & LEVEL > cells[pair] & LEVEL})
    judge(turn)
    for slot in slots[:1] if system.counts_heads else slots:
        stealth.act(turn, stage.token(slot), Act("search"))
    found = [{"observer": e["observer"], "subject": e["subject"], "total": rolls[e["observer"]].total} for e in events]
    found.sort(key=lambda find: (-(find["total"] or 0), find["observer"], find["subject"]))
    return {"total": rolls[command.token].total if command.token in rolls else None, "found": found}


def _listening(turn: Turn, slot: int) -> dict[int, tuple[Facts, Perception]]:
    """What a searcher has of each thing outside its group that it could sense, listening at doors too."""
    stage, token = turn.stage, turn.stage.token(slot)
    ears = token.elevation + eye_height(token)
    paths = stage.space.sound_paths(token.at, ears, token.senses.hearing + token.size / 2)
    views = {}
    for subject, thing in stage.things.items():
        if stage.groups[subject] != stage.groups[slot]:
            key = stage.space.facts.item(slot, subject) | stage.looks.item(subject) | stage.profiles[slot].key
            if subject in stage.profiles and paths[subject] == 2:
                key |= SOUND if stage.verdicts.view(key)[0].centre <= token.senses.hearing else 0
            if stage.verdicts.view(key)[1].level and knowledge.cap(turn.scene, token.id, thing.id) >= Level.LOCATED:
                views[subject] = stage.verdicts.view(key)
    return views


def _needs_contest(turn: Turn, slot: int, subject: int) -> bool:
    stage = turn.stage
    sought = subject in stage.profiles and stage.system.must_be_sought(stage.profiles[subject].creature)
    return sought or not contests.is_open(turn, stage.token(slot), stage.things[subject])


def search_watchers(turn: Turn, slot: int, at: Point | None = None) -> dict[int, Watcher[Any]]:
    """A searcher's side against each thing still hidden from it."""
    watchers = {}
    for subject, view in _listening(turn, slot).items():
        if _needs_contest(turn, slot, subject):
            watcher = watchers[subject] = contests.watcher(turn, slot, subject)
            watcher.facts, watcher.view = view
            if at is not None:
                watcher.distance = math.dist(at, place_of(turn.stage.things[subject]))
    return watchers


def _overhear(turn: Turn, slot: int) -> list[Json]:
    """Locate the creatures behind a door that are not hiding from this searcher, which takes no roll."""
    id, finds = turn.stage.things[slot].id, []
    for subject, (_, view) in _listening(turn, slot).items():
        other = turn.stage.things[subject].id
        placed = view.level >= Level.LOCATED > turn.scene.level(id, other)
        if placed and view.heard and not _needs_contest(turn, slot, subject):
            knowledge.pin(turn, other, [id], Level.LOCATED)
            finds.append({"observer": id, "subject": other})
    return finds


def attempt(turn: Turn, command: Attempt) -> Json:
    scene, stage = turn.scene, turn.stage
    token = scene.in_play(command.token)
    slot, dice = scene.slots[token.id], own_dice(turn, token, "attempt")
    roll = stage.system.attempt(stage.roller(token), dice, command.total, command.ability, command.skill)
    watchers = {}
    for other in (scene.journal.cells[:, slot] & LEVEL == Level.SEEN).nonzero()[0].tolist():
        if stage.groups[other] not in (0, stage.groups[slot]) and stage.view(other, slot)[1].sight:
            watcher = watchers[other, slot] = contests.watcher(turn, other, slot)
            watcher.dice = StoredDice(turn, watcher.member.id, token.id, "attempt", dice.occasion)
    findings = contests.hold(turn, watchers, Phase.ATTEMPT, roll=roll).get(slot, [])
    noticed = [{"observer": f.observer, "summary": f.summary} for f in findings if f.level >= Level.LOCATED]
    turn.tell({"type": "attempt-made", "token": token.id, "act": command.act, "total": roll.total, "noticed": noticed})
    turn.set("peeks", token.id, None)
    return {"total": roll.total, "noticed": noticed}
