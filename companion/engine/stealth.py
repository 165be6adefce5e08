"""Hiding, and the acts that give a hider away."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from companion.engine import cover, detections, effects, knowledge
from companion.engine.contests import known_to, zones_of
from companion.engine.context import CommandContext, RollRule
from companion.engine.detections import Decision
from companion.engine.judge import judge
from companion.engine.perceptions import View
from companion.engine.records import Hiding, Sneaking
from companion.engine.rolls import StoredDice, hide_dice, new_dice, own_dice, renewal
from companion.engine.scene import Scene
from companion.engine.things import creature_face, group_of
from companion.rules.crossing import are_kin
from companion.rules.hearing import BEYOND_WAKING
from companion.rules.model import Act, Creature, Exposure, Finding, Level, Perception, Phase, Roll
from protocol.base import Json
from protocol.commands import Hide, PointOut, Unhide
from protocol.errors import Refusal
from protocol.notices import ActivityChanged, CreatureHid, CreatureUnhid, HideFailed
from protocol.scene import SceneObject, Token
from protocol.telling import Names, capital, in_words

_MOST_NAMED = 5
_EXPOSED = "It is too exposed to hide"
_GIVEAWAYS = {"attack": "Attacking", "search": "Searching", "door": "The door"}


def can_hide(token: Token) -> bool:
    return set(BEYOND_WAKING).isdisjoint(token.conditions)


def check_can_hide(token: Token) -> None:
    if not can_hide(token):
        raise Refusal("cannot-hide", "A creature that is dead, petrified or unconscious cannot hide.")


def roller(scene: Scene, token: Token) -> Creature[Any]:
    """The token as it makes a roll of its own."""
    system = scene.awareness.system
    creature = system.standing_in(system.roller(scene.awareness.member(token)), lambda: zones_of(scene, token))
    creature = replace(creature, in_combat=True) if scene.in_combat else creature
    return effects.aided(scene, token, creature) if scene.effects else creature


def own_roll(
    ctx: CommandContext, rule: RollRule, dice: StoredDice, earlier: Roll | None = None, *, can_fail: bool = False
) -> Roll:
    """Make the roll for a new Hide, or the one that takes the place of an `earlier` one."""
    if ctx.foresight:
        return ctx.foresight.roll(rule, dice, earlier, can_fail=can_fail)
    return rule(earlier or Roll(), dice)


def too_exposed(scene: Scene, token: Token, views: Sequence[View]) -> bool:
    """Whether `hide` is refused, given how each foe that the token sees perceives it."""
    system = scene.awareness.system
    return not (token.staged or system.hides_openly(scene.awareness.creature(token)) or system.may_hide(views))


def hide(ctx: CommandContext, command: Hide) -> Json:
    scene, awareness, token = ctx.scene, ctx.scene.awareness, ctx.scene.token(command.token)
    if command.total is not None and not awareness.system.totals:
        raise Refusal(
            "invalid", f"total: under `{awareness.system.name}` only observers roll, so a Hide has no total."
        ).worded("Under these rules only observers roll, so a Hide has no total.")
    check_can_hide(token)
    if command.object is not None:
        roll = _hide_object(ctx, token, command.object, command)
    else:
        if command.force:
            scene.tokens.set(token.id, token.model_copy(update={"cover": "three-quarters"}))
        elif too_exposed(scene, token, views := views_of_seen_foes(ctx, token)):
            words = _who_exposes(ctx, token, views)
            raise Refusal("cannot-hide", words).worded(words)
        roll = start_hide(
            ctx,
            token,
            command.total,
            command.ability,
            command.skill,
            force=command.force,
            secret=command.secret,
            natural=command.natural,
        )
    hidden = command.object is not None or (token.id in scene.hides and not scene.hides[token.id].blown)
    return {"total": roll.total, "hidden": hidden, "summary": roll.summary or None}


def _who_exposes(ctx: CommandContext, token: Token, views: Sequence[View]) -> str:
    """Why a Hide is refused. A player gets every foe that it sees, as picking some would give their senses away."""
    scene, foes = ctx.scene, _seen_foes(ctx.scene, token)
    if ctx.actor.gm and not ctx.actor.overheard:
        names = [
            scene.names().of(foe.id) for foe, view in zip(foes, views, strict=True) if too_exposed(scene, token, [view])
        ]
    else:  # With no seat, another program says what the player knows.
        names = [_name_as_seen(scene, token, foe) for foe in foes if ctx.actor.seat]
    if not names:
        return f"{_EXPOSED} from the creatures that it can see."
    names.sort()  # The order of ids is a secret.
    if len(set(names)) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} others"]
    # Under rules that let it hide if any one foe cannot see it, the refusal itself says that they all can.
    if len(names) > 1 and not ctx.actor.gm and too_exposed(scene, token, [*views, (views[0][0], Perception())]):
        return f"{_EXPOSED}. Of {in_words(names)}, at least one has it in view."
    return f"{_EXPOSED}. {capital(in_words(names))} {'have' if len(names) > 1 else 'has'} it in view."


def _name_as_seen(scene: Scene, observer: Token, subject: Token) -> str:
    face = creature_face(subject, scene.awareness.verdict(observer.id, subject.id).clarity)
    return Names(lambda _: ("tokens", face | {"level": "seen"})).of(subject.id)


def _seen_foes(scene: Scene, token: Token) -> list[Token]:
    seen = scene.awareness.subjects_of(token.id, Level.SEEN)
    return [scene.tokens[id] for id in seen if id in scene.tokens and not scene.are_allies(token, id)]


def views_of_seen_foes(ctx: CommandContext, token: Token) -> list[View]:
    """How each foe that a token sees perceives it."""
    return [_view_of_hider(ctx, foe, token) for foe in _seen_foes(ctx.scene, token)]


def _view_of_hider(ctx: CommandContext, foe: Token, hider: Token) -> View:
    """For a player, the blockers are those that its seat sees: whether the foe has found a hidden one is a secret."""
    counts = known_to(ctx.scene, foe) if ctx.actor.gm else cover.seen_by(ctx.scene, ctx.actor.tokens)
    return cover.view(ctx.scene, foe, hider, counts)


def _hide_object(ctx: CommandContext, token: Token, id: str, command: Hide) -> Roll:
    scene, thing = ctx.scene, ctx.scene.subject(id)
    if isinstance(thing, Token):
        raise Refusal("invalid", f"object: {id!r} is a token, not an object or a secret door.").worded(
            "That is a creature, not an object or a secret door."
        )
    dice = own_dice(ctx, token, "hide-object")
    roll = scene.awareness.system.hide(_unaided(scene, token), dice, command.total, command.ability, command.skill)
    change: dict[str, Any] = {} if roll.total is None else {"concealment": roll.total}
    if isinstance(thing, SceneObject) and (group := scene.group_name(token)):
        change["known_to"] = tuple(dict.fromkeys((*thing.known_to, group)))
    elif isinstance(thing, SceneObject):
        knowledge.learn(scene, group_of(token), thing)
    scene.lists[str(scene.kind_of(id))].set(id, thing.model_copy(update=change))
    return roll


def _unaided(scene: Scene, token: Token) -> Creature[Any]:
    """The token without the effects, ground and conditions that help to hide it, and not what it hides."""
    creature, hides_openly = roller(scene, token), scene.awareness.system.hides_openly
    bare = replace(creature, aid=None, ground=frozenset(), conditions=frozenset())
    helping = (each for each in creature.conditions if hides_openly(replace(bare, conditions=frozenset([each]))))
    return replace(bare, conditions=creature.conditions.difference(() if hides_openly(bare) else helping))


def start_hide(
    ctx: CommandContext,
    token: Token,
    total: int | None,
    ability: str | None = None,
    skill: str | None = None,
    *,
    force: bool,
    secret: bool = False,
    natural: int | None = None,
) -> Roll:
    """Roll, and unless the roll fails and is not forced, begin a new Hide. A `secret` failure passes for one."""
    scene, earlier = ctx.scene, ctx.scene.tries.get((token.id, "hide"))
    dice, total = hide_dice(ctx, token, total)
    system, hider = scene.awareness.system, roller(scene, token)
    roll = own_roll(ctx, lambda _, dice: system.hide(hider, dice, total, ability, skill), dice, can_fail=not force)
    roll = roll if total is None else system.with_natural(roll, natural)
    if roll.summary and earlier and any(each.occasion == dice.occasion for each in earlier.made):
        roll = roll._replace(summary=f"{roll.summary}. It keeps the roll of an earlier try")
    if force:
        scene.first_attacks.set(group_of(token), None)  # An earlier attack was not the first of this ambush.
        ctx.ambushers.add(token.id)
    if force or not roll.failed:
        begin(ctx, token, Hiding(roll, dice.occasion), secret=secret)
        return roll
    if secret:
        scene.hides.set(token.id, Hiding(roll, dice.occasion, blown=True))
    else:
        end_hide(ctx, token.id)
    ctx.tell(HideFailed(token=token.id, total=roll.total, summary=roll.summary))
    return roll


def carry_hide(ctx: CommandContext, token: Token, hiding: Hiding, ruleset: str) -> None:
    """Go on with a Hide that was made under `ruleset`. Where its total means nothing, the scene's rules roll anew."""
    scene = ctx.scene
    if not (same := are_kin(ruleset, scene.header.ruleset)):
        dice = new_dice(scene, token, "hide")
        roll = scene.awareness.system.hide(roller(scene, token), dice, None, None, None)
        hiding = replace(hiding, roll=roll, occasion=dice.occasion)
    begin(ctx, token, hiding, goes_on=same)


def begin(ctx: CommandContext, token: Token, hiding: Hiding, *, goes_on: bool = False, secret: bool = False) -> None:
    ctx.scene.hides.set(token.id, hiding)
    ctx.scene.stepped_out.set(token.id, None)
    ctx.scene.sneaks.set(token.id, None)
    if ctx.scene.awareness.system.memos_end_with_a_hide:
        for pair in [pair for pair in ctx.scene.memos if pair[1] == token.id]:
            ctx.scene.memos.set(pair, None)
    ctx.phases[token.id] = Phase.HIDE
    total, summary = hiding.roll.total, hiding.roll.summary or None
    ctx.tell(CreatureHid(token=token.id, total=total, summary=summary, goes_on=goes_on or None, secret=secret or None))


def tell_of_activity(ctx: CommandContext, before: Token, after: Token) -> None:
    """If an edit has changed what a token does as it travels."""
    awareness = ctx.scene.awareness
    was, now = (awareness.system.activity(awareness.creature(token)) for token in (before, after))
    if was != now:
        ctx.tell(ActivityChanged(token=after.id, activity=now))


def prepare_to_travel(ctx: CommandContext, token: Token) -> None:
    """One whose way of travelling is to keep hidden starts a Hide, if it has none and could."""
    scene, system = ctx.scene, ctx.scene.awareness.system
    if token.id in scene.hides or not system.travels_hidden(scene.awareness.creature(token)):
        return
    wanted = can_hide(token) and system.travels_hidden(roller(scene, token))
    if wanted and not too_exposed(scene, token, views_of_seen_foes(ctx, token)):
        start_hide(ctx, token, None, force=False)


def count_sneak(scene: Scene, token: Token, feet: float) -> Sneaking:
    """Add a hider's move to its Sneak, which lasts for its Speed in one round."""
    renewed, sneak = renewal(scene, token.id), scene.sneaks.get(token.id)
    if not sneak or sneak.closed or sneak.renewal != renewed or sneak.feet >= token.speed:
        sneak = Sneaking(renewed)
    if not sneak.feet:
        scene.sneaks.set(token.id, sneak := replace(sneak, spent=scene.hides[token.id].spent))
    scene.sneaks.set(token.id, replace(sneak, feet=sneak.feet + feet))
    return sneak


def unhide(ctx: CommandContext, command: Unhide) -> Json:
    end_hide(ctx, ctx.scene.token(command.token).id)
    return {}


def end_hide(ctx: CommandContext, id: str) -> None:
    if id in ctx.scene.hides:
        ctx.scene.hides.set(id, None)
        ctx.scene.sneaks.set(id, None)
        ctx.tell(CreatureUnhid(token=id))


def act(ctx: CommandContext, token: Token, what: Act, witnesses: Collection[str] | None = None) -> Exposure:
    """Apply an act's effect on its actor's Hide and effects. `witnesses` place it by it; by default, those who hear."""
    scene, awareness, hiding = ctx.scene, ctx.scene.awareness, ctx.scene.hides.get(token.id)
    scene.stepped_out.set(token.id, None)
    exposure = awareness.system.exposure(roller(scene, token), what) if hiding else Exposure.ENDS
    attack, changed = what.kind == "attack", effects.end_by_act(ctx, token.id, what.kind)
    if exposure is Exposure.NONE or not (hiding or attack):
        if changed:
            judge(ctx)
        return exposure
    foes = {id: view for id, (_, view) in awareness.views_of(token.id).items() if not scene.are_allies(token, id)}
    if witnesses is None:
        witnesses = [id for id, view in foes.items() if view.heard]
    earlier = awareness.observers_of(token.id)
    if attack or exposure is Exposure.LOCATED:
        knowledge.pin(scene, token.id, witnesses, Level.LOCATED)
    if exposure is Exposure.ENDS:
        scene.hides.set(token.id, None)
    judge(ctx)
    if hiding:
        # The Hide is put back for a moment, as applying a detection reads and spends it.
        hiding = scene.hides.get(token.id, hiding)
        scene.hides.set(token.id, hiding)
        fooled = (foes.keys() & witnesses if attack else foes.keys()) - hiding.spent
        verdicts = {id: awareness.verdict(id, token.id) for id in sorted(fooled)}
        decisions = [
            Decision(_given_away(id, verdict.level, what), verdict)
            for id, verdict in verdicts.items()
            if verdict.level >= Level.LOCATED and (exposure is Exposure.ENDS or verdict.level > earlier.get(id, 0))
        ]
        if not hiding.blown:
            detections.apply(ctx, token, decisions, "attack" if attack else "noise")
        if exposure is Exposure.ENDS:
            end_hide(ctx, token.id)
        judge(ctx)
    return exposure


def _given_away(observer: str, level: Level, what: Act) -> Finding:
    summary = f"{_GIVEAWAYS.get(what.kind, 'The noise')} gave the hider away"
    return Finding(observer, level, "sight" if level is Level.SEEN else "hearing", summary)


def point_out(ctx: CommandContext, command: PointOut) -> Json:
    scene, awareness = ctx.scene, ctx.scene.awareness
    token, subject = scene.token_in_play(command.token), scene.token_in_play(command.subject)
    if awareness.level(token.id, subject.id) < Level.LOCATED:
        raise Refusal("invalid", "It can point out only a creature that it has located or seen itself.")
    others = (ally for ally in awareness.members(group_of(token)) if ally.id != token.id)
    allies = [ally for ally in others if awareness.view(ally.id, token.id)[1].sight]
    knowledge.alert(ctx, allies, subject.id, "ally")
    knowledge.pin(scene, subject.id, [ally.id for ally in allies], Level.LOCATED)
    judge(ctx)
    act(ctx, token, Act("point-out"))
    return {}
