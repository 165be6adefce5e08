"""Events as plain sentences. client-demo/client/wording.js says the same in JavaScript."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from protocol.replica import Json, position

DETECTIONS = ("hidden-creature-detected", "hidden-object-detected")

# By sense: what one observer does, what several do, and what is done to the subject.
_VERBS = {
    "hearing": ("hears", "hear", "heard"),
    "tremorsense": ("feels", "feel", "felt"),
    "scent": ("smells", "smell", "smelled"),
    "blindsight": ("senses", "sense", "sensed"),
}
_SPOTS = ("spots", "spot", "spotted")
_CAUSES = {"search": " while searching", "plain-view": " in plain view", "attack": " attacking"}
_MODES = {"advantage": " with advantage", "disadvantage": " with disadvantage", "normal": ""}
_ARTICLE = re.compile(r"^(A|An|The|Some\w*)(?= |$)")


@dataclass(frozen=True, slots=True)
class Line:
    """One happening. `text` may hold anything that a user typed; `why` is for those who see everything."""

    type: str
    text: str
    why: list[str]
    events: list[Json]


def describe(events: Iterable[Json], snapshot: Json) -> list[Line]:
    """One update's happenings, named from the seat's snapshot after it.

    Detections of one subject make one line. Events that only keep a snapshot current make none.
    """
    groups: dict[object, list[Json]] = {}
    for index, event in enumerate(events):
        key: object = index
        if event["type"] in DETECTIONS:
            key = event["subject"]
        elif event["type"] == "presence-sensed":
            key = (event.get("subject"), event["cause"], event.get("text"))
        groups.setdefault(key, []).append(event)
    told = ((group, _tell(group, snapshot)) for group in groups.values())
    return [Line(group[0]["type"], words[0], words[1:], group) for group, words in told if words]


def name_of(snapshot: Json, id: str | None, label: str | None = None) -> str:
    """What this seat calls a token, an object or a door, in mid-sentence. `label` is what an event called it."""
    fallback = "something"
    if thing := _find(snapshot["tokens"], id):
        if not thing.get("level") or thing.get("mine") or thing.get("group"):
            fallback = thing["id"]
    elif thing := _find(snapshot["objects"], id):
        fallback = f"a {thing.get('kind', 'clue')}"
    elif thing := _find(snapshot["walls"], id):
        fallback = "a secret door" if thing.get("secret") else "a door"
    name = thing.get("name") or label or thing.get("label") or fallback
    return "a creature" if name == "Creature" else _ARTICLE.sub(lambda word: word[0].lower(), name)


def _find(things: list[Json], id: str | None) -> Json:
    index = position(things, id or "")
    return {} if index is None else things[index]


def _tell(group: list[Json], snapshot: Json) -> list[str]:
    """The sentence for a group of merged events, then its reasons; nothing for bookkeeping."""
    event = group[0]

    def name(field: str) -> str:
        return name_of(snapshot, event.get(field))

    def reasons(parts: list[Json], who: str) -> list[str]:
        return [_reason(snapshot, part[who], part["summary"]) for part in parts if part["summary"]]

    match event["type"]:
        case "hidden-creature-detected" | "hidden-object-detected":
            return _tell_find(group, snapshot)
        case "presence-sensed":
            observers = [each["observer"] for each in group]
            if event["cause"] == "ally":
                return [f"{_acting(snapshot, observers, 'is', 'are')} alerted to {name('subject')}."]
            heard = f"{_acting(snapshot, observers, 'hears', 'hear')} {name('subject')}"
            return [f"{heard}: {event['text']}" if event.get("text") else f"{heard}."]
        case "creature-hid":
            total = "" if event.get("total") is None else f" ({event['total']})"
            return [_capital(f"{name('token')} hides{total}.")]
        case "creature-unhid":
            return [_capital(f"{name('token')} stops hiding.")]
        case "trap-sprung":
            return [_capital(f"{name('token')} springs {name('object')}.")]
        case "attack-made":
            target = name("target") if event.get("target") else "an empty spot"
            return [_capital(f"{name('token')} attacks {target}{_MODES[event['mode']]}.")]
        case "attempt-made":
            act = f" ({event['act']})" if event.get("act") else ""
            who = _listed(snapshot, (each["observer"] for each in event["noticed"]))
            text = f"{name('token')} makes an attempt{act}, {f'noticed by {who}' if who else 'unnoticed'}."
            return [_capital(text), *reasons(event["noticed"], "observer")]
        case "perception-misread":
            return [_capital(f"{name('observer')} misreads the signs of {name('subject')}."), event["summary"]]
        case "tailing-progressed":
            verb = "grows suspicious of" if event["passed"] else "overlooks"
            return [_capital(f"{name('observer')} {verb} {name('subject')}, who is following."), event["summary"]]
        case "combat-started":
            caught = [each["token"] for each in event["creatures"] if each["surprised"]]
            who = f" {_acting(snapshot, caught, 'is', 'are')} surprised." if caught else ""
            return [f"Combat starts.{who}", *reasons(event["creatures"], "token")]
        case "whisper":
            return [f"To {name('token')}: {event['text']}" if event.get("token") else event["text"]]
        case "trigger-fired":
            who = f" for {name('token')}" if event.get("token") else ""
            return [f'Trigger "{_trigger(snapshot, event)}" fires{who}.']
        case "trigger-failed":
            return [f'Trigger "{_trigger(snapshot, event)}" failed: {event["reason"]}']
        case "custom":
            return [f'Event "{event["name"]}".']
        case "undone":
            return [f"{'Redone' if event.get('redo') else 'Undone'}: {event['command']}."]
    return []


def _tell_find(finds: list[Json], snapshot: Json) -> list[str]:
    by_sense: dict[tuple[str, str, str], list[str]] = {}
    for find in finds:
        by_sense.setdefault(_VERBS.get(find["sense"], _SPOTS), []).append(find["observer"])
    label = next((find["label"] for find in reversed(finds) if find.get("label")), None)
    causes = {find["cause"] for find in finds}
    cause = _CAUSES.get(causes.pop(), "") if len(causes) == 1 else ""
    ((one, many, _), observers), *others = by_sense.items()
    clauses = [
        f"{_acting(snapshot, observers, one, many)} {name_of(snapshot, finds[0]['subject'], label)}{cause}",
        *(f"also {done} by {_listed(snapshot, ids)}" for (_, _, done), ids in others),
    ]
    reasons = [_reason(snapshot, find["observer"], find["why"]["summary"]) for find in finds if find.get("why")]
    return [f"{', '.join(clauses)}.", *reasons]


def _trigger(snapshot: Json, event: Json) -> str:
    return str(_find(snapshot.get("triggers", []), event["trigger"]).get("name") or event["trigger"])


def _reason(snapshot: Json, id: str, summary: str) -> str:
    return f"{_capital(name_of(snapshot, id))}: {summary}"


def _acting(snapshot: Json, ids: list[str], one: str, many: str) -> str:
    return f"{_capital(_listed(snapshot, ids))} {many if len(set(ids)) > 1 else one}"


def _listed(snapshot: Json, ids: Iterable[str]) -> str:
    names = [name_of(snapshot, id) for id in dict.fromkeys(ids)]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
