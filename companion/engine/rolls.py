"""Dice in a scene: made when first needed, from the GM's queue or the scene's secret, and then stored."""

from dataclasses import dataclass, replace

from companion.engine.context import CommandContext
from companion.engine.records import StoredRoll, Tries, Try
from companion.engine.scene import Scene
from companion.rules.checks import notation
from companion.rules.dice import KeyedDice
from companion.rules.distance import feet_between
from protocol.base import Json
from protocol.errors import Fault, Refusal
from protocol.scene import Token

_SPOT = 5
"""A place nearer than this to an earlier try is the same spot, as is any in the same square of this side."""
_SPOTS_KEPT = 16
_SAME_HIDE = 30
"""Feet within which a player's Hide keeps the roll of an earlier one."""
_HIDES_KEPT = 100
_RENEWED_AFTER = 600
"""Seconds on the scene's clock."""
_PURPOSES = {
    "attempt": "to go unnoticed",
    "check": "for the check",
    "diversion": "for the diversion",
    "generate": "to be rolled up",
    "hide-object": "to hide it",
    "listen": "to listen at the door",
    "surprise": "for surprise",
}
"""Where "to" and the action's name will not do."""


@dataclass(frozen=True, slots=True)
class StoredDice:
    """One roller's dice against one subject. A new occasion replaces the last one's rolls."""

    scene: Scene
    roller: str
    subject: str
    action: str
    occasion: str
    kept_as: str = ""
    """Rolls that must outlast other occasions are stored apart, under this name."""

    def _key(self, kind: str) -> tuple[str, str, str, str]:
        return self.roller, self.subject, self.action, f"{kind}/{self.kept_as}" if self.kept_as else kind

    def made(self, kind: str) -> bool:
        stored = self.scene.rolls.get(self._key(kind))
        return stored is not None and stored.occasion == self.occasion

    def faces(self, kind: str, sides: int) -> tuple[int, ...]:
        """Those that have been rolled already."""
        stored = self.scene.rolls.get(self._key(kind))
        return stored.faces if stored and (stored.occasion, stored.sides) == (self.occasion, sides) else ()

    def roll(self, kind: str, sides: int, count: int = 1) -> tuple[int, ...]:
        scene, key, faces = self.scene, self._key(kind), self.faces(kind, sides)
        if len(faces) >= count:
            return faces[:count]
        while len(faces) < count and (hand := scene.dice_in_hand.get(self.roller)):
            if hand[0] > sides:
                reason = f"{scene.names().first(self.roller)} rolls a d{sides}, which has no {hand[0]}"
                raise Refusal("invalid", f"{reason}.", [Fault(f"dice[{self.roller!r}]", reason)])
            faces += (hand.pop(0),)
        # A face that this die cannot show waits for one that can, as refusing would tell a player that a roll was due.
        while len(faces) < count and (queued := scene.queued.value) and queued[0] <= sides:
            faces += queued[:1]
            scene.queued.put(queued[1:] or None)
        faces += KeyedDice(scene.dice_secret, (*key[:3], self.occasion)).roll(kind, sides, count)[len(faces) :]
        scene.rolls.set(key, StoredRoll(self.occasion, sides, faces))
        return faces


def made_so_far(scene: Scene) -> list[Json]:
    """The rolls that the command in hand has made, in order."""
    made = []
    for change in scene.changes:
        if change.table == scene.rolls.name and change.after:
            (roller, subject, action, _), before, after = change.key, change.before, change.after
            kept = (
                len(before.faces) if before and (before.occasion, before.sides) == (after.occasion, after.sides) else 0
            )
            purpose = _PURPOSES.get(action, f"to {action}")
            if subject and action != "listen":
                purpose = f"to notice {scene.names().of(subject)}"
            if roller in scene.tokens and (count := len(after.faces) - kept) > 0:
                made.append({"token": roller, "dice": notation(after.sides, count), "purpose": purpose})
    return made


def count_try(scene: Scene, token: str, action: str) -> int:
    number = scene.try_counts.get((token, action), 0) + 1
    scene.try_counts.set((token, action), number)
    return number


def renewal(scene: Scene, token: str) -> str:
    """Changes whenever a player's token is allowed new rolls."""
    return f"{scene.counters.get('renewals', 0)}.{scene.try_counts.get((token, 'renewals'), 0)}"


def stands(scene: Scene, time: int) -> bool:
    """Whether a try that was made at this time has yet to be renewed by the clock."""
    return scene.time < time + _RENEWED_AFTER


def own_dice(ctx: CommandContext, token: Token, action: str) -> StoredDice:
    """Dice for a try at an action. Each of the GM's is new; a player's is new only from a new spot, or when renewed."""
    return own_try(ctx, token, action, None)[0]


def own_try(ctx: CommandContext, token: Token, action: str, total: int | None) -> tuple[StoredDice, int | None]:
    """The same dice, and the total that counts: this one for a new try, or else what was given with the first."""
    scene = ctx.scene
    if ctx.actor.gm:
        return new_dice(scene, token, action), total
    renewed, made = _tries(scene, token, action)
    same = next((each for each in made if feet_between(each.at, token.at) < _SPOT), None)
    if same is None:
        same = replace(_new_try(scene, renewed, token), total=total)
        scene.tries.set((token.id, action), Tries(renewed, (*made[1 - _SPOTS_KEPT :], same)))
    return StoredDice(scene, token.id, "", action, same.occasion), same.total


def new_dice(scene: Scene, token: Token, action: str) -> StoredDice:
    return StoredDice(scene, token.id, "", action, str(count_try(scene, token.id, action)))


def hide_dice(
    ctx: CommandContext, token: Token, total: int | None, action: str = "hide"
) -> tuple[StoredDice, int | None]:
    """The dice and the total for a way of hiding. A player's keeps those of any earlier try within 30 ft."""
    scene = ctx.scene
    if ctx.actor.gm:
        return new_dice(scene, token, action), total
    renewed, made = _tries(scene, token, action)
    gaps = [feet_between(each.at, token.at) for each in made]
    # No standing try is dropped, or a tour of the map would buy a new roll. Once the list is full, the nearest counts.
    reach = _SAME_HIDE if len(made) < _HIDES_KEPT else max(_SAME_HIDE, min(gaps))
    kept = next((each for each, gap in zip(made, gaps, strict=True) if gap <= reach), None)
    if kept is None:
        free = min(set(range(len(made) + 1)).difference(each.slot for each in made))
        kept = replace(_new_try(scene, renewed, token), total=total, slot=free)
    if len(made) < _HIDES_KEPT and min(gaps, default=_SPOT) >= _SPOT:
        scene.tries.set((token.id, action), Tries(renewed, (*made, replace(kept, at=token.at))))
    return StoredDice(scene, token.id, "", action, kept.occasion, kept_as=str(kept.slot)), kept.total


def _tries(scene: Scene, token: Token, action: str) -> tuple[str, tuple[Try, ...]]:
    renewed, tries = renewal(scene, token.id), scene.tries.get((token.id, action))
    made = tries.made if tries and tries.renewal == renewed else ()
    if any(each.slot is None for each in made):
        occasions = [each.occasion for each in made]
        made = tuple(replace(each, slot=occasions.index(each.occasion)) for each in made)
    return renewed, tuple(each for each in made if stands(scene, each.time))


def _new_try(scene: Scene, renewed: str, token: Token) -> Try:
    """A try that the clock has renewed falls in a later period than the last, and so gets other dice."""
    square, period = f"{int(token.at[0] // _SPOT)},{int(token.at[1] // _SPOT)}", scene.time // _RENEWED_AFTER
    return Try(token.at, f"{renewed}@{square}{f'+{period}' if period else ''}", time=scene.time, slot=0)
