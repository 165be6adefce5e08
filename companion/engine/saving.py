"""A scene as plain values: for the store, for a copy, and for an export.

A row is a list of [table, key, value], where a value of None deletes. A checkpoint is a row that holds everything.
"""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from companion.engine import alerts, editing, explored, stealth
from companion.engine.context import CommandContext, Cue
from companion.engine.journal import Table
from companion.engine.judge import judge
from companion.engine.levels import LevelGrid, SavedLevels
from companion.engine.scene import Scene
from companion.rules.crossing import are_kin
from protocol.base import Json, Point
from protocol.bulk import dump_with_pauses, load_with_pauses
from protocol.errors import Refusal
from protocol.queries import ExportScene
from protocol.scene import LISTS, Document, Header, SavedPlay, Token

Row = list[list[Any]]

FORMAT = 2
ALL_LEVELS = "all-levels"


@dataclass(frozen=True, slots=True)
class _ExportedLevels(SavedLevels):
    """With what they rest on that an editor of the document can change."""

    ruleset: str
    pinned_at: dict[str, tuple[Point, float]]
    """The place and elevation of each token that is pinned."""


def checkpoint(scene: Scene) -> Row:
    """The whole state, the same for equal states."""
    row = [table.stored(key, table[key]) for table in scene.tables.values() for key in sorted(table)]
    return [*row, [ALL_LEVELS, None, asdict(scene.levels.save())]]


def load(rows: Iterable[Row]) -> Scene:
    """Reopen from a checkpoint and the rows after it. No rule is consulted and no die is rolled."""
    scene = Scene()
    latest: dict[tuple[str, Any], Any] = {}
    for row in rows:
        for name, key, value in row:
            if name == ALL_LEVELS:
                scene.levels.load(SavedLevels(**value))
            elif name == LevelGrid.name:
                scene.levels.load_change(key, value)
            else:
                latest[name, tuple(key) if isinstance(key, list) else key] = value
    for (name, key), value in latest.items():
        if value is not None:
            scene.tables[name].write(key, scene.declarations[name].values.validate_python(value))
    scene.levels.reserve(len(scene.slots.ids))
    scene.awareness.restored(lazily=True)
    return scene


def copy(scene: Scene) -> Scene:
    """An equal scene that shares nothing which can change."""
    twin = Scene()
    for name, table in scene.tables.items():
        for key, value in table.items():
            twin.tables[name].write(key, value)
    twin.levels.cells = scene.levels.cells.copy()
    twin.past, twin.future = scene.past, scene.future
    twin.awareness.restored(lazily=True)
    return twin


def tables_of_play(scene: Scene) -> dict[str, Table[Any, Any]]:
    return {
        name: each for name, each in scene.tables.items() if not each.declared.in_document and each is not scene.slots
    }


def export_scene(ctx: CommandContext, command: ExportScene) -> Json:
    return {"document": export(ctx.scene) if command.lists is None else _contents(ctx.scene, command.lists)}


def export(scene: Scene, without: Collection[Table[Any, Any]] = ()) -> Json:
    explored.fold(scene)  # The document may be edited, and then the trail would show what nobody saw.
    tables = {
        name: [
            [list(key) if isinstance(key, tuple) else key, table.stored(key, table[key])[2]] for key in sorted(table)
        ]
        for name, table in tables_of_play(scene).items()
        if table and not any(table is other for other in without)
    }
    saved = scene.levels.save_by_id()
    pinned_at = {id: [list(scene.tokens[id].at), scene.tokens[id].elevation] for id in sorted(scene.pins)}
    levels = {"ids": list(saved.ids), "cells": saved.cells, "ruleset": scene.header.ruleset, "pinned_at": pinned_at}
    game = {"format": FORMAT, "tables": tables, "levels": levels | {"checksum": _checksum(tables, levels)}}
    return _contents(scene, LISTS) | {"game": game}


def _contents(scene: Scene, lists: Iterable[str]) -> Json:
    header = scene.settings_in_full() | ({"time": scene.time} if scene.time else {})
    return header | {kind: scene.listed(kind) for kind in lists}


def _checksum(tables: Json, levels: Json) -> str:
    """Rule systems keep values of any shape in the tables, so damage to them can be found in no other way.

    It does not mind the order of keys, nor 10 for 10.0, which other programs change in passing an export on.
    """
    text = dump_with_pauses([tables, levels])
    plain = load_with_pauses(text, parse_int=float, parse_float=lambda digits: float(digits) or 0.0)
    return hashlib.sha256(dump_with_pauses(plain, sort_keys=True).encode()).hexdigest()[:16]


def set_up(scene: Scene, document: Document) -> None:
    """Take a document's header and clock."""
    editing.set_header(scene, Header.model_construct(**{name: getattr(document, name) for name in Header.model_fields}))
    scene.clock.put(document.time or None)
    scene.running.put((document.running and not document.paused) or None)


def resume_game(ctx: CommandContext, things: Collection[tuple[str, Any]], game: SavedPlay) -> None:
    """Place an export's things, and take up its game. The document may have been edited since, and it has the say."""
    scene, (tables, levels) = ctx.scene, _read(ctx.scene, game)
    hides, holders = tables.pop(scene.hides.name, {}), tables.pop(scene.holders.name, {})
    for name, entries in tables.items():
        for key, value in entries.items():
            scene.tables[name].set(key, value)
    if levels.ruleset != scene.header.ruleset:
        editing.drop_what_rules_kept(scene)
    if not are_kin(levels.ruleset, scene.header.ruleset):
        hides = {}
    placed, kept = [], {}
    for kind, thing in things:
        hiding = hides.get(thing.id) if isinstance(thing, Token) and stealth.can_hide(thing) else None
        if hiding and (thing.hide is True if hiding.roll.total is None else thing.hide == hiding.roll.total):
            kept[thing.id], thing = hiding, thing.model_copy(update={"hide": None})
        placed.append((kind, thing))
    editing.place(ctx, placed)
    for id, token in scene.tokens.items():
        scene.hides.set(id, kept.get(id) or scene.hides.get(id))
        scene.holders.set(id, holders.get(id))
        if levels.pinned_at.get(id) != (token.at, token.elevation):
            scene.unpin(id)
    _drop_what_was_edited_out(scene, levels)
    subjects = (id for id in scene.slots if scene.is_in_play(id) or id not in scene.tokens)
    scene.levels.adopt(levels, scene.tokens, subjects)
    # Whoever loses a creature now loses it to an edit, and must not remember it as the edit has it.
    memories = dict(scene.memories)
    judge(ctx)
    for pair in list(scene.memories):
        scene.memories.set(pair, memories.get(pair))
    for id in [id for id, errand in scene.errands.items() if errand.alert != scene.tokens[id].alert]:
        scene.errands.set(id, None)
    for id in scene.sides.guards:
        if id not in scene.errands and scene.tokens[id].alert != "calm":
            alerts.change(ctx, Cue(id, scene.tokens[id].alert, alerts.by_order(ctx)))
    ctx.take_news()  # The game has already reacted to all of this.


def _drop_what_was_edited_out(scene: Scene, levels: SavedLevels) -> None:
    """As if each had been removed where nobody saw."""
    gone = {id for id in levels.ids if id and not scene.can_be_perceived(id)}
    scene.drop_entries(gone | (scene.fired.keys() - scene.triggers.keys()), for_good=True)
    for key, known in list(scene.known_objects.items()):
        if key[1] in gone:
            scene.known_objects.set(key, None if key[1] in scene.walls else replace(known, gone=True))


def _read(scene: Scene, game: SavedPlay) -> tuple[dict[str, dict[Any, Any]], _ExportedLevels]:
    advice = "Leave out `game` to bring in the scene without the game played on it."
    if game.format != FORMAT or not game.tables.keys() <= tables_of_play(scene).keys():
        raise Refusal(
            "invalid", f"game: this release cannot read it; a later one may have written it. {advice}"
        ).worded("The game in that file may be from a later release, and cannot be read.")
    tables, given = {}, dict(game.levels)
    try:
        if given.pop("checksum") != _checksum(game.tables, given):
            raise ValueError("the checksum differs")
        levels = TypeAdapter(_ExportedLevels).validate_python(given)
        levels.matrix()
        for name, entries in game.tables.items():
            declared = scene.declarations[name]
            tables[name] = {declared.keys.validate_python(k): declared.values.validate_python(v) for k, v in entries}
    except (ValueError, KeyError, TypeError):
        raise Refusal("invalid", f"game: it has been changed or damaged since it was exported. {advice}").worded(
            "The game in that file has been changed or damaged since it was exported."
        ) from None
    return tables, levels
