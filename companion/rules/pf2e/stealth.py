"""One Stealth roll against each observer's Perception DC: Hide, Sneak, Avoid Notice and a diversion."""

from typing import NamedTuple, Self

from companion.facts import Cover, Facts
from companion.rules.checks import titled, worked
from companion.rules.model import Contest, Creature, Dice, Finding, Level, Look, Perception, Phase, Roll, Watcher
from companion.rules.pf2e.checks import COVER_BONUS, Degree, PfStats, degree, natural
from companion.rules.senses import shares_air, within

STEP = 5
"""The feet that a Step covers."""
WARY = 4
"""Added to the DC of one who has lately seen the same creature try a diversion."""
GRANTED = ("undetected", "hidden")
"""Conditions by which the GM says how a Hide turns out. The first overrides the second."""


def smelt(observer: Creature[PfStats], look: Look, facts: Facts) -> bool:
    """Whether scent reaches the subject."""
    reaches = within(facts.centre, observer.senses.scent) and (facts.line or facts.sound)
    return reaches and look.creature and observer.conscious and shares_air(observer, look)


def best_sense(view: Perception) -> tuple[Level, str]:
    """The most that the observer's senses can give, and which one gives it."""
    return (Level.LOCATED if view.heard and not view.sight else view.level), view.sense


def is_short(distance: float) -> bool:
    """Whether a move is no longer than a Step. Places are in thousandths of a foot, so any less is a rounding error."""
    return round(distance, 3) <= STEP


def _unless_smelt(contest: Contest[PfStats], watcher: Watcher[PfStats], kept: Level, summary: str) -> Finding:
    """An observer keeps the level that it is left with, but neither Stealth nor a diversion fools scent."""
    id, hider = watcher.member.id, contest.subject.creature
    if not kept and hider and smelt(watcher.member.creature, Look(hider.conditions), watcher.facts):
        return Finding(id, Level.AWARE, "scent", f"{summary}; but the hider can be smelt")
    return Finding(id, kept, watcher.view.sense, summary)


class Stealth(NamedTuple):
    """A secret Stealth roll. All but the total is stored as its Roll's `detail`."""

    total: int
    action: str = "hide"
    die: int | None = None
    moves: int = 0
    """The Sneaks made so far in this Hide, to tell one from the next."""
    stride: str = "short"
    """The latest move: a `short` Sneak of one step, a `long` one, or a `step`, which is no Sneak."""

    @classmethod
    def rolled(cls, action: str, creature: Creature[PfStats], dice: Dice, total: int | None) -> Self:
        if total is not None:
            return cls(total, action)
        (die,) = dice.roll(action, 20)
        return cls(die + creature.stats.stealth + sum(creature.aid_terms.values()), action, die)

    @classmethod
    def granted(cls, creature: Creature[PfStats]) -> Self | None:
        """The Hide that a condition gives, with no roll. Its total is the creature's Stealth DC."""
        state = next((state for state in GRANTED if state in creature.conditions), None)
        return cls(creature.stats.stealth_dc, state) if state else None

    @classmethod
    def of(cls, roll: Roll) -> Self:
        return cls(roll.total or 0, *roll.detail or ())

    @classmethod
    def rolled_for(cls, hide: Roll | None) -> Self | None:
        """The Stealth check behind a Hide. There is none if it came from a condition or a diversion."""
        stealth = cls.of(hide) if hide and not Diversion.of(hide) else None
        return stealth if stealth and stealth.action not in GRANTED else None

    def after(self, hide: Roll, distance: float) -> Roll:
        """This roll, for the next move of one that hides with `hide`."""
        earlier, stride = self.rolled_for(hide), "short" if is_short(distance) else "long"
        return self._replace(moves=earlier.moves + 1 if earlier else 1, stride=stride).roll

    @property
    def roll(self) -> Roll:
        how = "by its condition, with no roll" if self.action in GRANTED else "a secret Stealth check"
        return Roll(self.total, f"{titled(self.action)}: {how}", detail=list(self[1:]))

    def result(self, cover: int, watcher: Watcher[PfStats]) -> Degree:
        return degree(self.total + cover, watcher.member.creature.stats.perception_dc, self.die)

    def against(self, cover: int, watcher: Watcher[PfStats]) -> tuple[Degree, str]:
        result, dc = self.result(cover, watcher), watcher.member.creature.stats.perception_dc
        working = worked(self.total, {"cover": cover}) + natural(self.die)
        return result, f"{titled(self.action)} {working}, against Perception DC {dc}: {result.word}"

    def attempt(self, contest: Contest[PfStats], watcher: Watcher[PfStats]) -> Finding:
        """An act in view is noticed unless the roll succeeds."""
        result, summary = self.against(COVER_BONUS[watcher.facts.cover], watcher)
        return Finding(watcher.member.id, Level.SEEN if result < Degree.SUCCESS else Level.UNAWARE, summary=summary)

    def lurk(self, contest: Contest[PfStats], watcher: Watcher[PfStats]) -> Finding:
        """What an observer has of a hider. Only the hider's own action lowers it; any change may raise it."""
        if self.action in GRANTED:
            return self._as_granted(contest, watcher)
        view, id, phase, notice = watcher.view, watcher.member.id, contest.phase, contest.subject.notice
        sneaking = self.action != "hide" and self.stride != "step" and phase in (Phase.STEP, Phase.STOP)
        if view.plain and not (sneaking and phase is Phase.STEP):
            summary = "The hider has neither cover nor concealment"
            if view.sense != "sight":
                summary = f"The hider has no cover, and nothing conceals it from {view.sense}"
            return Finding(id, Level.SEEN, view.sense, summary, plain=True)
        cover = self.cover(watcher, sneaking)
        if watcher.distance > notice:
            result, summary = Degree.SUCCESS, f"Beyond the {notice:g} ft within which the hider can be noticed"
        else:
            result, summary = self.against(cover, watcher)
        acting, hiding = sneaking or phase is Phase.HIDE, self.action == "hide"
        slipping = acting and not hiding
        kept = min(watcher.level, Level.AWARE if slipping else Level.LOCATED)
        if result < Degree.SUCCESS:
            if view.sight or slipping:
                reach, sense = best_sense(view)
                level = min(reach, Level.SEEN if hiding or result is Degree.CRITICAL_FAILURE else Level.LOCATED)
                return Finding(id, max(level, kept), sense, summary)
            summary += "; but the hider is out of view, and still"
        return _unless_smelt(contest, watcher, kept, summary)

    def _as_granted(self, contest: Contest[PfStats], watcher: Watcher[PfStats]) -> Finding:
        """It holds even in the open. Whoever can sense a hidden creature knows its place."""
        summary, (reach, sense) = f"The hider has the {self.action} condition", best_sense(watcher.view)
        if self.action == "hidden":
            return Finding(watcher.member.id, min(max(reach, watcher.level), Level.LOCATED), sense, summary)
        kept = min(watcher.level, Level.AWARE if contest.phase is Phase.HIDE else Level.LOCATED)
        return _unless_smelt(contest, watcher, kept, summary)

    def cover(self, watcher: Watcher[PfStats], sneaking: bool) -> int:
        """The bonus for cover. A Sneak gets the least that it had at any step, which the memo keeps."""
        bonus, memo = COVER_BONUS[watcher.facts.cover], watcher.memo
        if memo and memo[:2] == [self.moves, self.total] and memo[2] <= bonus:
            return int(memo[2])
        if sneaking and self.stride == "long":
            best = min(self.result(COVER_BONUS[Cover.TOTAL], watcher), Degree.SUCCESS)
            if self.result(bonus, watcher) < best:
                watcher.memo = [self.moves, self.total, bonus]
        return bonus


class Diversion(NamedTuple):
    """A Deception roll, which hides even in the open. All but the total is stored as its Roll's `detail`."""

    total: int
    die: int | None
    wary: list[str]

    @classmethod
    def of(cls, roll: Roll) -> Self | None:
        return cls(roll.total or 0, **roll.detail) if isinstance(roll.detail, dict) else None

    def roll(self, summary: str) -> Roll:
        return Roll(self.total, summary, detail={"die": self.die, "wary": self.wary})

    def lurk(self, contest: Contest[PfStats], watcher: Watcher[PfStats]) -> Finding:
        """One who is fooled keeps what it had, up to hidden."""
        id, base = watcher.member.id, watcher.member.creature.stats.perception_dc
        terms = {"an earlier diversion": WARY * (id in self.wary)}
        result = degree(self.total, base + sum(terms.values()), self.die)
        summary = (
            f"Deception {self.total}{natural(self.die)}, against Perception DC {worked(base, terms)}: {result.word}"
        )
        if result < Degree.SUCCESS:
            return Finding(id, *best_sense(watcher.view), summary)
        return _unless_smelt(contest, watcher, min(watcher.level, Level.LOCATED), summary)
