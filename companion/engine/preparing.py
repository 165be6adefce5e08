"""A scene that is being prepared, and going back to how it was prepared.

Meanwhile levels follow the present state, and nothing is added to what anyone knows. What was known before is kept.
`knowledge.py` and `detections.apply` see to that, `reactions.py` stills guards and notices, and `State.held_in_play`
keeps seats out.
"""

import base64
import re
import zlib
from contextlib import suppress
from dataclasses import replace
from typing import Any

from companion.engine import editing, effects, knowledge, saving, stealth
from companion.engine.context import CommandContext
from companion.engine.heroes import refigure
from companion.engine.journal import Table
from companion.engine.levels import SavedLevels
from companion.engine.plans import NO_PLAN
from companion.engine.reactions import settle
from companion.engine.records import Hiding, Prepared
from companion.engine.scene import Scene
from companion.rules.crossing import for_system
from protocol import limits
from protocol.base import Json
from protocol.bulk import dump_with_pauses, load_with_pauses
from protocol.commands import ResetScene
from protocol.errors import Refusal, validate
from protocol.notices import PlayChanged
from protocol.scene import LISTS, Document

_PICTURE = re.compile(r'"(?:image|asset)": "([0-9a-f]{64})"')


def begin(scene: Scene) -> None:
    """Call it just before the scene's `preparing` is set."""
    for id in sorted(scene.held_in_play()):
        knowledge.remember_all(scene, scene.tokens[id])
    scene.before_preparing.put(scene.levels.save_by_id())
    for pair in list(scene.held):
        scene.held.set(pair, None)
    _judge_afresh(scene)


def _judge_afresh(scene: Scene, earlier: SavedLevels | None = None) -> None:
    scene.levels.fall_back_to(earlier, filter(scene.is_in_play, scene.tokens))
    for id in scene.slots:
        scene.awareness.rejudge(id)


def end(ctx: CommandContext) -> None:
    """Keep this moment, and have every pair judged afresh."""
    scene = ctx.scene
    settle(ctx)
    text = dump_with_pauses(saving.export(scene, without=(scene.prepared, scene.history, scene.log, scene.logged)))
    pictures = sorted(set(_PICTURE.findall(text)))
    packed = base64.b64encode(zlib.compress(text.encode(), 1)).decode()
    scene.prepared.put(Prepared(packed, tuple({"asset": each} for each in pictures)))
    _judge_afresh(scene, scene.before_preparing.value)
    scene.before_preparing.put(None)
    for pair in list(scene.glows):
        scene.glows.set(pair, None)
    ctx.take_news()
    ctx.report()  # Or triggers would take what was seen meanwhile for no first sight.
    editing.set_header(scene, scene.header.model_copy(update={"preparing": False}))
    ctx.tell(PlayChanged(change="started"))


def forget_seat(scene: Scene, seat: str) -> None:
    if prepared := scene.prepared.value:
        scene.prepared.put(replace(prepared, revoked=prepared.revoked | {seat}))


def reset(ctx: CommandContext, command: ResetScene) -> Json:
    """Seats keep their tokens. One that has taken the stairs since stays away, and one that has come stays here.

    A hero is set out as it was, wherever it is now, and has the figures and seats that it has now.
    """
    scene, document, ruleset = ctx.scene, _prepared(ctx.scene), ctx.scene.header.ruleset
    assert document.game and scene.prepared.value
    holders = {id: scene.holders.get(id) for id in scene.tokens}
    seats = scene.last_views.keys() - scene.prepared.value.revoked
    going_on: list[tuple[Table[str, Any], dict[str, Any]]]
    lasting_tables = scene.secret, scene.identities, scene.called_away, scene.prepared, scene.mirrored
    going_on = [(table, dict(table)) for table in (*lasting_tables, scene.played_elsewhere)]
    counters, try_counts = dict(scene.counters), dict(scene.try_counts)
    things = _to_put_back(ctx, document)
    staying = {*scene.holders, *scene.identities, *scene.heroes().values()}
    newcomers = sorted(scene.tokens.keys() & staying - things.keys())
    carried = {id: (effects.pack(scene, id), scene.hides.get(id)) for id in newcomers}
    things |= {id: ("tokens", for_system(scene.tokens[id], ruleset, document.ruleset)) for id in newcomers}

    editing.take_out(scene, [id for table in scene.lists.values() for id in table], for_good=True)
    for table in saving.tables_of_play(scene).values():
        for key in [] if table is scene.secret or table is scene.logged else list(table):
            table.set(key, None)
    saving.set_up(scene, document.model_copy(update={"id": scene.id}))
    saving.resume_game(ctx, things.values(), document.game)
    ctx.restoring = True

    for kept, entries in going_on:
        for key in kept.keys() | entries.keys():
            kept.set(key, entries.get(key))
    for id in scene.tokens:
        brought_back = tuple(seat for seat in scene.holders.get(id, ()) if seat in seats)
        scene.holders.set(id, holders.get(id, brought_back) or None)
    for seat in scene.last_views.keys() - seats:
        scene.explorer.store(seat, NO_PLAN)
    for id, (lasting, hiding) in carried.items():
        effects.unpack(scene, id, lasting)
        if hiding:
            stealth.carry_hide(ctx, scene.tokens[id], Hiding(hiding.roll, hiding.occasion), ruleset)
    heroes = {character: id for character, id in scene.heroes().items() if ctx.roster.has_hero(character)}
    for hero in ctx.roster.heroes(list(heroes), document.ruleset) if heroes else ():
        scene.called_away.set(str(hero.character), None)
        scene.holders.set(id := heroes[str(hero.character)], hero.seats or None)
        refigure(ctx, {id: hero.figures})
    # The dice go on from where they were, so that a second run is not a replay.
    for pair, count in try_counts.items():
        scene.try_counts.set(pair, count if pair[0] in scene.tokens else None)
    for name in ("history", "travellers", "moment", "generated", "renewals", "resets"):
        scene.counters.set(name, counters.get(name))
    scene.count("renewals")
    scene.count("resets")
    ctx.tell(PlayChanged(change="reset"))
    return {}


def _to_put_back(ctx: CommandContext, document: Document) -> dict[str, tuple[str, Any]]:
    """The prepared things, by id. A token is the hero that it was last, unless that has another token or is deleted."""
    scene, standing = ctx.scene, ctx.scene.heroes()
    latest = {each.traveller.token.id: each.traveller.token for each in scene.called_away.values()} | scene.tokens
    things = {thing.id: (kind, thing) for kind in LISTS for thing in getattr(document, kind)}
    for token in document.tokens:
        hero = latest.get(token.id, token).character
        hero = hero if hero and (token.id in scene.tokens or ctx.roster.has_hero(hero)) else None
        is_away = token.id in scene.identities and token.id not in scene.tokens
        if standing.setdefault(hero, token.id) != token.id if hero else is_away:
            del things[token.id]
        else:
            things[token.id] = "tokens", token.model_copy(update={"character": hero})
    return things


def _prepared(scene: Scene) -> Document:
    if scene.prepared.value is None:
        raise Refusal("conflict", "This scene has never been prepared, so there is no moment to go back to.")
    with suppress(ValueError, zlib.error):
        text = zlib.decompressobj().decompress(base64.b64decode(scene.prepared.value.export), limits.UPLOAD_BYTES)
        if (document := validate(Document, load_with_pauses(text))).game:
            return document
    raise Refusal("invalid", "What was kept of the prepared scene cannot be read.")
