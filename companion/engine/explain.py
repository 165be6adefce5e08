"""Saying why a level is what it is, without rolling anything."""

from typing import Any

from companion.engine import contests
from companion.engine.rolls import StoredDice
from companion.engine.searching import search_watchers
from companion.engine.stage import Subject, gap, group_of
from companion.engine.turn import Turn
from companion.facts import Facts, Grade, Lighting, Obscurement
from companion.rules.model import LEVEL_NAMES, Finding, Level, Perception, Phase, Watcher
from protocol.base import Json
from protocol.queries import Explain
from protocol.scene import Token


def _word(member: Any) -> str:
    return str(member.name.lower().replace("_", "-"))


def explain(turn: Turn, command: Explain) -> Json:
    scene, stage = turn.scene, turn.stage
    observer, thing = scene.token(command.observer), scene.subject(command.subject)
    pair = scene.slots[observer.id], scene.slots[thing.id]
    level = scene.level(observer.id, thing.id)
    answer: Json = {"level": LEVEL_NAMES[level], "word": stage.system.words[level], "facts": {}}
    if pair[0] not in stage.things or pair[1] not in stage.things:
        return answer | {"summary": "A staged token is not in play"}
    if isinstance(thing, Token) and group_of(thing) == group_of(observer):
        return answer | {"summary": "Members of one group always see each other"}
    facts, view = stage.view(*pair)
    answer["facts"] = _facts(turn, observer, thing, facts, view)
    reasons = [_senses(turn, pair[0], thing, facts, view)]
    if contests.is_open(turn, observer, thing):
        if not isinstance(thing, Token) or thing.id in scene.hides:
            reasons.insert(0, _found_how(turn, observer, thing))
    else:
        if view.level and not observer.bystander:
            finding = _dry(turn, thing, contests.watcher(turn, *pair), Phase.PASSIVE)
            reasons = [finding.summary or reasons[0]]
            answer["odds"] = None if finding.odds is None else float(finding.odds)
        if searcher := search_watchers(turn, pair[0]).get(pair[1]):
            searcher.dice = StoredDice(turn, observer.id, thing.id, "search", "none yet")
            odds = _dry(turn, thing, searcher, Phase.SEARCH).odds
            answer["search_odds"] = None if odds is None else float(odds)
    return answer | {"summary": ". ".join([*reasons, *_bounds(turn, observer, thing, level, view)])}


def _dry(turn: Turn, thing: Subject, watcher: Watcher[Any], phase: Phase) -> Finding:
    contest = contests.contest(turn, contests.hidden(turn, thing), [watcher], phase)
    contest.dry = True
    return next(iter(turn.stage.system.contest(contest)), Finding(watcher.member.id))


def _facts(turn: Turn, observer: Token, thing: Subject, facts: Facts, view: Perception) -> Json:
    known: Json = {"distance": round(gap(observer, thing), 1), "cover": _word(facts.cover), "heard": view.heard}
    if facts.line:
        known |= {"light": _word(facts.light), "obscurement": _word(facts.obscurement), "sight": _word(view.sight)}
        known["plain_view"] = view.plain
    if view.clarity:
        known["clarity"] = _word(view.clarity)
    if not isinstance(thing, Token):
        known["concealment"] = thing.concealment
    elif hiding := turn.scene.hides.get(thing.id):
        known["hide"] = True if hiding.roll.total is None else hiding.roll.total
    return known


def _senses(turn: Turn, slot: int, thing: Subject, facts: Facts, view: Perception) -> str:
    creature = turn.stage.profiles[slot].creature
    if not creature.conscious:
        return "The observer is not conscious"
    if view.level is Level.SEEN:
        how = "In plain view" if view.plain else "In view, but obscured" if view.sight < Grade.CLEAR else "In view"
        return how if view.sense == "sight" else f"{how}, by {view.sense}"
    obstacles = (
        (not facts.line, "Out of the line of sight"),
        ("blinded" in creature.conditions, "The observer is blinded"),
        (facts.behind, "Behind a distracted observer"),
        (isinstance(thing, Token) and "invisible" in thing.conditions, "Invisible"),
        (facts.obscurement is Obscurement.HEAVY, "Heavily obscured"),
        (facts.light < Lighting.DARK, "In or beyond magical darkness"),
        (facts.light is Lighting.DARK, "In the dark"),
    )
    unseen = next((text for applies, text in obstacles if applies), "Too far away to make out")
    if view.level:
        return f"{unseen}, but within reach of {view.sense}"
    return f"{unseen}, and not heard" if isinstance(thing, Token) else unseen


def _found_how(turn: Turn, observer: Token, thing: Subject) -> str:
    for number in sorted(turn.scene.history, reverse=True):
        event = turn.scene.history[number][1]
        if event.get("observer") == observer.id and event.get("subject") == thing.id and "why" in event:
            return f"Found: {event['why']['summary']}"
    return "Already found"


def _bounds(turn: Turn, observer: Token, thing: Subject, level: Level, view: Perception) -> list[str]:
    scene = turn.scene
    if override := scene.overrides.get(thing.id, {}).get(observer.id):
        limit = "at least" if override[0] == "reveal" else "at most"
        return [f"The GM holds it {limit} {LEVEL_NAMES[override[1]]}"]
    if scene.pins.get(thing.id, {}).get(observer.id, 0) > view.level:
        return ["Its place is known until it moves"]
    return ["The observer knows that it is about"] if level is Level.AWARE else []
