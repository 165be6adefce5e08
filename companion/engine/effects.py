"""Keeping effects, and ending them: by the clock, by their own rule, or because their thing was edited.

`casting.py` has the commands. Nothing here judges: the caller does.
"""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from companion.engine.context import CommandContext
from companion.engine.lasting import Effects, Lasting, dressed, shining, stripped
from companion.engine.scene import Scene
from companion.engine.things import same
from companion.rules.distance import feet_between
from companion.rules.hearing import BEYOND_WAKING
from companion.rules.model import Creature
from protocol.base import Json
from protocol.notices import CreatureUnhid, EffectEnded
from protocol.scene import Glow, Token

_HELPLESS = frozenset(("asleep", *BEYOND_WAKING))


def next_end(scene: Scene) -> int | None:
    """The time at which the first of them ends."""
    return min((each.ends for each in scene.effects.values() if each.ends is not None), default=None)


def expire(ctx: CommandContext) -> None:
    """End those whose time has come."""
    scene = ctx.scene
    if (first := next_end(scene)) is not None and first <= scene.time:
        follow_edits(ctx)
        end(ctx, [id for id, each in scene.effects.items() if each.ends is not None and each.ends <= scene.time])


def listed(scene: Scene) -> list[Json]:
    """The GM's `effects`. It is read again whenever the table changes."""
    entries = []
    for id, each in sorted(scene.effects.items()):
        condition = next(iter(each.gives.conditions), None)
        entry = {"id": id, "name": each.name, "title": each.title, "thing": each.thing, "condition": condition}
        entries.append({name: value for name, value in (entry | {"ends": each.ends}).items() if value is not None})
    return entries


def on(scene: Scene, thing: str) -> Effects:
    return {id: each for id, each in scene.effects.items() if each.thing == thing}


def new_id(scene: Scene, name: str) -> str:
    """One that no effect or thing has."""
    ids = (f"{name[:40]}-{number}" for number in itertools.count(1))
    return next(id for id in ids if id not in scene.effects and not scene.kind_of(id))


def undress(scene: Scene, id: str) -> tuple[Token, Effects]:
    """A token without its effects, and those. Nothing is changed until they are given to `dress`."""
    effects = on(scene, id)
    return stripped(scene.tokens[id], effects.values()), effects


def dress(scene: Scene, bare: Token, effects: Effects) -> None:
    """Give a stripped token these effects, and no others."""
    token, noted = dressed(bare, effects)
    for id in sorted(on(scene, bare.id).keys() | noted.keys()):
        if scene.effects.get(id) != noted.get(id):
            scene.effects.set(id, noted.get(id))
    if token.plain() != scene.tokens[bare.id].plain():
        scene.tokens.set(bare.id, token)


# Ending.


def end(ctx: CommandContext, ids: Collection[str]) -> None:
    """End effects, and give back what they covered."""
    scene = ctx.scene
    for id in sorted(ids):
        each = scene.effects[id]
        if each.kind == "tokens":
            bare, effects = undress(scene, each.thing)
            del effects[id]
            dress(scene, bare, effects)
        else:
            scene.lists[each.kind].set(each.thing, None)
            scene.effects.set(id, None)
        _tell_end(ctx, id, each)
        if each.hide:
            scene.hides.set(each.thing, None)
            ctx.tell(CreatureUnhid(token=each.thing))


def end_by_act(ctx: CommandContext, token: str, act: str) -> bool:
    """End those that their bearer's act does. Says whether there were any."""
    if not any(act in each.ended_by for each in on(ctx.scene, token).values()):
        return False
    follow_edits(ctx)
    end(ctx, [id for id, each in on(ctx.scene, token).items() if act in each.ended_by])
    return True


def _tell_end(ctx: CommandContext, id: str, each: Lasting) -> None:
    token = each.thing if each.kind == "tokens" else None
    ctx.tell(EffectEnded(effect=id, name=each.name, title=each.title, token=token, light=each.ordinary))


# Edits. What the GM, a trigger or an edited export has made of a thing stands, and an effect that it undoes is over.


def follow_edits(ctx: CommandContext, *, only_steps: bool = False) -> None:
    """Bring the table into line with the things. After `only_steps`, just cover and diversions can be out of date."""
    scene, edited = ctx.scene, set()
    doubtful = ((id, each) for id, each in scene.effects.items() if not only_steps or each.hide or each.gives.cover)
    for id, each in sorted(doubtful):
        if each.thing not in scene.lists[each.kind]:
            scene.effects.set(id, None)
            if each.kind != "tokens":
                _tell_end(ctx, id, each)
        elif each.kind == "tokens":
            edited.add(each.thing)
    for id in sorted(edited):
        _follow_token(ctx, scene.tokens[id])


def _follow_token(ctx: CommandContext, token: Token) -> None:
    scene, effects = ctx.scene, on(ctx.scene, token.id)
    lights = {id: each for id, each in effects.items() if each.gives.light}
    own_light = next((each.covers.light for each in lights.values()), None)
    shown = shining(own_light, lights)
    relit = bool(lights) and not same(token.light, lights[shown].gives.light if shown else own_light)
    resensed = {name for each in effects.values() for name in each.gives.senses if _is_edited(token, name, effects)}
    lapsed = {id for id, each in effects.items() if _has_lapsed(scene, token, each)}
    undone = {
        id
        for id, each in effects.items()
        if not resensed.isdisjoint(each.gives.senses) or not set(each.gives.conditions).issubset(token.conditions)
    }
    if not (relit or lapsed or undone):
        return
    bare = stripped(token, effects.values())
    senses = bare.senses.model_copy(update={name: getattr(token.senses, name, 0) for name in resensed})
    conditions = tuple(name for name in bare.conditions if name in token.conditions)
    moved = any(each.gives.cover not in (None, token.cover) for each in effects.values())
    bare = bare.model_copy(
        update={"senses": senses, "conditions": conditions, "cover": token.cover if moved else bare.cover}
    )
    if relit and shown and _is_adjusted(effects[shown], token.light):
        effects[shown] = replace(effects[shown], gives=replace(effects[shown].gives, light=token.light))
    elif relit:
        bare = bare.model_copy(update={"light": token.light})
        undone |= lights.keys() if shown or not (token.light and token.light.on) else set()
    dress(scene, bare, {id: each for id, each in effects.items() if id not in lapsed | undone})
    for id in sorted(undone):
        _tell_end(ctx, id, effects[id])


def _is_adjusted(effect: Lasting, light: Glow | None) -> bool:
    """Whether an edited light is still the effect's: turned or tinted, say, but not put out or swapped for another."""
    was = effect.gives.light
    if not (was and light and light.on):
        return False
    return effect.name is None or (was.bright, was.dim, was.darkness) == (light.bright, light.dim, light.darkness)


def _is_edited(token: Token, sense: str, effects: Effects) -> bool:
    given = (traits.senses.get(sense, 0) for each in effects.values() for traits in (each.gives, each.covers))
    usual = getattr(type(token.senses).model_fields.get(sense), "default", 0)
    covered = any(sense in each.covers.senses for each in effects.values())
    return bool(getattr(token.senses, sense, 0) != max(*given, 0 if covered else usual))


def _has_lapsed(scene: Scene, token: Token, effect: Lasting) -> bool:
    """Cover that was taken, and a diversion, give way to what their token does next. That needs no telling."""
    if effect.hide:
        return token.id not in scene.hides or scene.hides[token.id].roll != effect.hide
    cover = effect.gives.cover
    return cover is not None and (cover != token.cover or not _HELPLESS.isdisjoint(token.conditions))


# Rolls.


def aided(scene: Scene, token: Token, creature: Creature[Any]) -> Creature[Any]:
    """With the best help in hiding that its own effects, or those of an ally in reach, give under the scene's rules."""
    known, aids = scene.awareness.system.effects, []
    for each in scene.effects.values():
        effect, bearer = known.get(each.name or ""), scene.tokens.get(each.thing)
        if effect and effect.stealth and bearer and scene.are_allies(token, bearer.id):
            apart = feet_between((*token.at, token.elevation), (*bearer.at, bearer.elevation), less=bearer.size / 2)
            near = not bearer.staged and effect.reach > 0 and apart <= effect.reach
            aids += [(effect.stealth, effect.title)] if near or bearer.id == token.id else []
    return replace(creature, aid=max(aids)[::-1]) if aids else creature


# The stairs. Each scene has its own clock, so on the way `ends` is the time that is left.


def pack(scene: Scene, token: str) -> tuple[Lasting, ...]:
    """Take a leaving token's effects out of the table."""
    effects = sorted(on(scene, token).items())
    for id, _ in effects:
        scene.effects.set(id, None)
    return tuple(_shifted(each, -scene.time) for _, each in effects)


def unpack(scene: Scene, token: str, effects: Sequence[Lasting]) -> None:
    for each in effects:
        scene.effects.set(new_id(scene, each.name or "timer"), replace(_shifted(each, scene.time), thing=token))


def _shifted(effect: Lasting, seconds: int) -> Lasting:
    return effect if effect.ends is None else replace(effect, ends=effect.ends + seconds)
