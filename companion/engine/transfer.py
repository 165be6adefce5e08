"""Taking the stairs. Tokens leave one scene here, and arrive in another here; whoever holds both joins the two."""

import hashlib
import itertools
from collections.abc import Container, Sequence
from dataclasses import replace

from companion.engine import editing, effects, knowledge, landing, stealth
from companion.engine.context import CommandContext, Departure
from companion.engine.records import Hiding, Traveller
from companion.engine.rolls import new_dice
from companion.engine.scene import Scene
from companion.engine.things import group_of
from companion.rules import registry
from companion.rules.crossing import for_system, loses_stats
from protocol import limits
from protocol.base import Json, Point
from protocol.commands import Transfer
from protocol.errors import Refusal, validate
from protocol.notices import TokensLeft
from protocol.scene import PARTY, Duty, Token


def leave(ctx: CommandContext, command: Transfer, stairs: str | None = None) -> Json:
    """Whatever could refuse the arrival is checked now, so that a trigger's `transfer` can fail alone."""
    check_elsewhere(ctx.scene, command.to)
    scene, there = ctx.scene, ctx.find_scene(command.to)
    tokens = [scene.token(id) for id in dict.fromkeys(command.tokens)]
    ahead = {each.token.id for earlier in ctx.departures if earlier.to == command.to for each in earlier.travellers}
    if len(tokens) + len(ahead) > there.room_for_tokens():
        raise Refusal("too-large", f"A scene holds at most {limits.THINGS['tokens']:,} tokens.")
    set_out = tokens if scene.header.preparing and not there.preparing else ()
    if busy := [token.id for token in set_out if token.character and ctx.roster.is_in_play(token.character)]:
        who = scene.names().doing(busy, "is", "are")
        raise Refusal("conflict", f"{who} only set out here, and in play elsewhere. Send them from there.")
    old, new = scene.header.ruleset, there.ruleset
    if not command.without_stats and (losing := [token.id for token in tokens if loses_stats(token, old, new)]):
        raise Refusal(
            "needs-confirming",
            f"{scene.names().doing(losing, 'has', 'have')} stats only for `{old}`, and that scene plays `{new}`. "
            "Give it the same rules, or send them even if their stats mean nothing there (`without_stats`). "
            "A Hide is then rolled anew, and they get their own stats back on returning.",
        ).worded(
            f"{scene.names().doing(losing, 'has', 'have')} figures only for these rules, and that scene has others. "
            "Give it the same rules, or send them anyway. A Hide is then rolled anew, "
            "and they get their own figures back on returning."
        )
    for token in tokens:
        validate(registry.find(new).stats_model, for_system(token, old, new).stats, f"tokens[{token.id!r}].stats")
    names = [scene.names().of(token.id) for token in tokens]
    ctx.tell(TokensLeft(names=names, to=command.to, to_name=there.title, stairs=stairs))
    travellers = depart(scene, tokens)
    ids = there.ids_for(travellers, ahead)
    ctx.departures.append(
        Departure(command.to, command.at, old, _renamed(travellers, ids), tuple(ids), ctx.budget.chain)
    )
    return {"tokens": ids}


def check_elsewhere(scene: Scene, to: str) -> None:
    if to == scene.id:
        raise Refusal("invalid", "to: that is the same scene; use `move` with `teleport`.").worded(
            "That is the scene that they are in already. Choose another."
        )


def depart(scene: Scene, tokens: Sequence[Token]) -> list[Traveller]:
    """Take tokens out of the scene, with all that goes with them."""
    travellers = []
    for token in tokens:
        hiding, seats = scene.hides.get(token.id), scene.holders.get(token.id)
        roll, overrides = hiding.roll if hiding else None, scene.overrides.get(token.id)
        duty = token.duty and Duty(foes=token.duty.foes)  # Its round was on this map.
        leaving = token.model_copy(update={"peek": None, "duty": duty})
        lasting = effects.pack(scene, token.id)
        scouts = not seats and scene.has_player(token.group)
        travellers.append(Traveller(leaving, _identity(scene, token.id), seats, roll, overrides, lasting, scouts))
        scene.overrides.set(token.id, None)
        if seats:
            knowledge.remember_all(scene, token)
    editing.take_out(scene, [token.id for token in tokens], for_good=False)
    return travellers


def _identity(scene: Scene, id: str) -> str:
    if id not in scene.identities:
        serial = f"{scene.id}/{scene.count('travellers')}".encode()
        scene.identities.set(id, hashlib.blake2b(serial, key=scene.dice_secret[:64], digest_size=8).hexdigest())
    return scene.identities[id]


def ids_on_arrival(scene: Scene, travellers: Sequence[Traveller], taken: Container[str] = ()) -> dict[str, str]:
    """One that has been here before has the id that it had. One whose id is taken becomes ID-2, or ID-3 and so on.

    A hero that stands here already takes its own place.
    """
    away = {who: id for id, who in sorted(scene.identities.items()) if not scene.kind_of(id) and id not in taken}
    ids = {each.token.id: away.pop(each.identity) for each in travellers if each.identity in away}
    standing = scene.heroes()
    ids |= {each.token.id: standing[each.token.character] for each in travellers if each.token.character in standing}
    own, given = {each.token.id for each in travellers}, set(ids.values())
    for id in sorted(own - ids.keys()):
        numbered = (f"{id[: limits.ID - 6]}-{number}" for number in itertools.count(2))
        choices = itertools.chain([id], (new for new in numbered if new not in own and new not in scene.identities))
        ids[id] = next(new for new in choices if not (new in given or new in taken or scene.kind_of(new)))
        given.add(ids[id])
    return {each.token.id: ids[each.token.id] for each in travellers}


def _renamed(travellers: Sequence[Traveller], ids: dict[str, str]) -> tuple[Traveller, ...]:
    return tuple(
        replace(
            each,
            token=each.token.model_copy(update={"id": ids[each.token.id]}),
            overrides=each.overrides and each.overrides.renamed(ids),
        )
        for each in travellers
    )


def arrive(ctx: CommandContext, departure: Departure) -> None:
    land(ctx, departure.travellers, departure.at, departure.ruleset, exactly=departure.landing is None)


def land(
    ctx: CommandContext, coming: Sequence[Traveller], at: Point | None, ruleset: str, *, exactly: bool
) -> list[str]:
    """Put travellers down round a spot, or with None each on its own. Gives their ids. They come from `ruleset`."""
    scene, ids = ctx.scene, ids_on_arrival(ctx.scene, coming)
    travellers = _unseen_last(_renamed(coming, ids))
    editing.take_out(scene, [id for id in ids.values() if id in scene.tokens], for_good=False)
    # What waits here under a traveller's id may be for another token, which is away.
    namesakes = {
        each.token.id for each in travellers if scene.identities.get(each.token.id) not in (None, each.identity)
    }
    scene.drop_entries(namesakes, for_good=True)
    tokens = [for_system(each.token, ruleset, scene.header.ruleset) for each in travellers]
    if at and tokens:
        tokens = landing.spread(ctx, tokens, at, exactly=exactly)
    editing.place(ctx, [("tokens", token) for token in tokens])
    for traveller in travellers:
        token = scene.tokens[traveller.token.id]
        scene.identities.set(token.id, traveller.identity)
        scene.holders.set(token.id, traveller.seats)
        if traveller.scouts:
            scene.expect_player(token.group)
        scene.overrides.set(token.id, traveller.overrides)
        effects.unpack(scene, token.id, traveller.effects)
        if traveller.hide:
            hiding = Hiding(traveller.hide, new_dice(scene, token, "hide").occasion)
            stealth.carry_hide(ctx, token, hiding, ruleset)
    return list(ids.values())


def _unseen_last(travellers: Sequence[Traveller]) -> tuple[Traveller, ...]:
    """One that the players may not see must not leave a gap among those that they do."""
    players = {PARTY, *(group_of(each.token) for each in travellers if each.seats)}

    def may_be_unseen(each: Traveller) -> bool:
        hidden = bool(each.hide or each.overrides) or "invisible" in each.token.conditions
        return each.token.staged or (hidden and group_of(each.token) not in players)

    return tuple(sorted(travellers, key=may_be_unseen))
