"""Creatures that are noticed without any contest, as they are not hiding; and those that were noticed lately.

The GM is told when a group first has a creature. A player is told separately, when its own tokens first do, since what
an ally out of sight has noticed is not for it to know.
"""

from collections.abc import Iterable, Sequence

from companion.engine.awareness import Pair
from companion.engine.context import CommandContext
from companion.engine.scene import Scene
from companion.engine.sides import Crossing
from companion.engine.things import group_of
from companion.rules.model import LEVEL_NAMES, Level
from protocol.notices import CreatureNoticed, CreatureSeen, Detection, Why
from protocol.scene import Token
from protocol.telling import Notice

MINUTE = 60


def follow(ctx: CommandContext, crossings: Sequence[Crossing], notices: Iterable[Notice]) -> None:
    """`notices` are those that came with the crossings."""
    scene = ctx.scene
    pairs = {(each.observer, each.subject) for each in crossings if not each.rose or each.was < Level.LOCATED}
    had = {(each.observer, each.subject): not each.rose or each.was >= Level.LOCATED for each in reversed(crossings)}
    placed = {pair for pair in pairs if scene.awareness.verdict(*pair).level >= Level.LOCATED}
    for pair in sorted(pairs - placed):
        if had[pair] and scene.lost_track.get(pair) != scene.time:
            scene.lost_track.set(pair, scene.time)
    fresh = {pair for pair in placed if not had[pair]}
    found = {(each.observer, each.subject) for each in notices if isinstance(each, Detection)}
    for pair in sorted(fresh):
        observer, subject = scene.tokens[pair[0]], scene.tokens[pair[1]]
        if not _are_strangers(scene, observer, subject):
            continue
        is_news = pair not in found and _is_in_the_open(scene, subject)
        _tell_gm(ctx, observer, subject, is_news)
        if is_news and observer.id in scene.holders:
            earlier = _knew_first(scene, pair, Level.LOCATED, fresh)
            if observer.id not in earlier:
                ctx.tell_players(_notice(scene, observer, subject, earlier=earlier))
    if risen := {(each.observer, each.subject) for each in crossings if each.rose and each.observer in scene.holders}:
        _tell_of_first_sights(ctx, risen - found, fresh)


def tell_of_outsiders(ctx: CommandContext, placed: Iterable[Pair]) -> None:
    """For pairs that were placed before their subjects joined the party."""
    for observer, subject in ((ctx.scene.tokens[one], ctx.scene.tokens[other]) for one, other in placed):
        if _are_strangers(ctx.scene, observer, subject):
            _tell_gm(ctx, observer, subject, _is_in_the_open(ctx.scene, subject))


def _are_strangers(scene: Scene, one: Token, other: Token) -> bool:
    return not (one.bystander or other.bystander or scene.are_allies(one, other.id))


def _is_in_the_open(scene: Scene, token: Token) -> bool:
    return token.id not in scene.hides or scene.hides[token.id].blown


def _tell_gm(ctx: CommandContext, observer: Token, subject: Token, is_news: bool) -> None:
    scene, groups = ctx.scene, (group_of(observer), group_of(subject))
    if (groups[0] in scene.sides.party) == (groups[1] in scene.sides.party) or (groups[0], subject.id) in scene.noticed:
        return
    scene.noticed.set((groups[0], subject.id), True)
    if is_news:
        between = min(groups), max(groups)
        last = scene.last_notices.get(between)
        if last != scene.time:
            scene.last_notices.set(between, scene.time)
        ctx.tell(_notice(scene, observer, subject, first_in_a_while=last is None or scene.time - last >= MINUTE))
    else:
        ctx.noticed_hiding.append((observer.id, subject.id))


def _tell_of_first_sights(ctx: CommandContext, risen: set[Pair], fresh: set[Pair]) -> None:
    """`fresh` are the pairs that had not been located until now."""
    scene = ctx.scene
    for observer, subject in sorted(pair for pair in risen if scene.awareness.verdict(*pair).level is Level.SEEN):
        if not _are_strangers(scene, scene.tokens[observer], scene.tokens[subject]):
            continue
        if observer not in (seen_by := _knew_first(scene, (observer, subject), Level.SEEN, risen)):
            located_by = _knew_first(scene, (observer, subject), Level.LOCATED, fresh)
            if located_by := [id for id in located_by if id not in seen_by]:
                told = CreatureSeen(observer=observer, subject=subject, located_by=located_by, seen_by=seen_by)
                ctx.tell_players(told)


def _knew_first(scene: Scene, pair: Pair, level: Level, risen: set[Pair]) -> list[str]:
    """The held tokens that had a subject at this level before its observer. Those just `risen` go in order of id."""
    observer, subject = pair

    def knew(id: str) -> bool:
        memory = scene.memories.get((id, subject))
        if memory and (memory.face if level is Level.SEEN else memory.at) is not None:
            return True
        if (id, subject) in risen and (id >= observer or scene.tokens[id].bystander):
            return False
        return scene.awareness.verdict(id, subject).level >= level

    return [*filter(knew, scene.holders)]


def _notice(
    scene: Scene, observer: Token, subject: Token, first_in_a_while: bool = False, earlier: list[str] | None = None
) -> CreatureNoticed:
    level = scene.awareness.verdict(observer.id, subject.id).level
    view = scene.awareness.view(observer.id, subject.id)[1]
    sensed = view.level >= level
    return CreatureNoticed(
        observer=observer.id,
        subject=subject.id,
        level=LEVEL_NAMES[level],
        sense=view.sense if sensed else "word",
        at=subject.at,
        why=Why(summary=view.reason() if sensed else "Placed by something that it did, or by another's word"),
        first_in_a_while=first_in_a_while,
        earlier=earlier,
    )


def lost_a_foe_lately(scene: Scene, id: str) -> bool:
    """Whether a token had a living foe located within the last minute, and has lost it since."""
    in_party = scene.sides.in_party
    recent = (scene.tokens[other] for other, time in scene.lost_track.of(id).items() if scene.time - time <= MINUTE)
    foes = (each for each in recent if not (each.bystander or scene.are_allies(each, id)))
    return any("dead" not in foe.conditions and not (in_party(id) and in_party(foe.id)) for foe in foes)


def never_seen(scene: Scene, subject: str) -> None:
    """The GM has set a creature in ambush. That it stood in view while being placed was no part of the story."""
    for pair in [pair for pair in scene.lost_track if pair[1] == subject]:
        scene.lost_track.set(pair, None)


def forget(scene: Scene, observers: Sequence[Token], subject: str | None) -> None:
    """What none of a group has placed now will be news again."""
    ids, groups = {token.id for token in observers}, set(map(group_of, observers))
    for pair in [pair for pair in scene.lost_track if pair[0] in ids and subject in (None, pair[1])]:
        scene.lost_track.set(pair, None)
    for group, id in [pair for pair in scene.noticed if pair[0] in groups and subject in (None, pair[1])]:
        if all(scene.awareness.verdict(each.id, id).level < Level.LOCATED for each in scene.awareness.members(group)):
            scene.noticed.set((group, id), None)
