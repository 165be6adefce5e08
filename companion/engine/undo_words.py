"""What a step to undo is called, for people."""

from collections.abc import Container

from companion.engine.journal import NetChanges
from companion.engine.scene import Scene, UndoStep
from companion.engine.things import only_moved
from protocol.telling import in_words

_MOST_NAMED = 3
_DEEDS = {
    "a Hide": "hide sneak give-sneak unhide create-diversion take-cover",
    "the march": "march",
    "closing up": "close-up",
    "a search": "search",
    "an attack": "attack",
    "a noise": "noise",
    "an attempt": "attempt",
    "a peek": "peek",
    "pointing a creature out": "point-out",
    "a ruling": "reveal conceal clear-override forget",
    "the verdict on a find": "decide",
    "a whisper": "whisper",
    "a roll": "check generate",
    "a change to the dice": "queue-rolls allow-rolls",
    "the passing of time": "advance",
    "a change to an effect": "apply-effect end-effect set-duration",
    "a change of alert": "set-alert",
    "calling in reinforcements": "call-in",
    "the start of combat": "start-combat",
    "the end of combat": "end-combat",
    "a new round": "next-round",
    "a new outing": "new-outing",
    "the way to another scene": "transfer take-stairs",
    "cutting a wall": "cut-wall",
    "mending a wall": "mend-wall",
    "a change of situation": "set-situation",
    "the reset": "reset-scene",
    "a change to the scene": "set-scene",
}
_MOVING, _SENDING, _BRINGING = "moving {}", "sending {} to another scene", "bringing {} from another scene"
_BY_TABLE = dict.fromkeys(("overrides", "revealed_pins", "known_objects"), "a ruling")
_BY_TABLE |= {"hides": "a Hide", "settings": "a change to the scene", "rolls": "a roll"}
_BY_COMMAND = {command: words for words, commands in _DEEDS.items() for command in commands.split()}


def names_in(scene: Scene, step: UndoStep) -> dict[str, str]:
    """What the things that a step changed are called, of those that are in the scene now."""
    names, ids = scene.names(), {change.key for change in step.changes if change.table in scene.lists}
    return {id: names.of(id) for id in ids if scene.kind_of(id)}


def describe(scene: Scene, step: UndoStep, names: dict[str, str], travellers: Container[str]) -> str:
    """A command that is not listed above is told by what it changed. `travellers` come and go between scenes."""
    if step.command == "set-scene":
        was, now = NetChanges(scene, step.changes).of(scene.settings).get("", (None, None))
        if was and now and was.preparing != now.preparing:
            return "going back to preparing" if now.preparing else "the start of play"
    if step.command in _BY_COMMAND:
        return _BY_COMMAND[step.command]
    changes, by_deed = NetChanges(scene, step.changes), dict[str, list[str]]()
    for table in scene.lists.values():
        for id, (before, after) in sorted(changes.of(table).items()):
            if before is after:
                continue
            if before is None:
                deed = _BRINGING if id in travellers else "adding {}"
            elif after is None:
                deed = _SENDING if id in travellers else "deleting {}"
            else:
                walked = step.command == "move" and table is scene.tokens and before.at != after.at
                deed = _MOVING if walked or only_moved(before, after) else "changing {}"
            by_deed.setdefault(deed, []).append(names[id])
    if step.command == "move":  # What it set off is left out.
        by_deed = {deed: by_deed[deed] for deed in (_MOVING, _SENDING, _BRINGING) if deed in by_deed} or by_deed
    deeds = (
        deed.format(in_words(things) if len(things) <= _MOST_NAMED else f"{len(things)} things")
        for deed, things in by_deed.items()
    )
    other = (words for table, words in _BY_TABLE.items() if table in changes.tables)
    return in_words(list(deeds)) or next(other, "a change")
