"""`pf2e`: Pathfinder second edition, in which a hider is observed, hidden or undetected to each creature in turn."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from fractions import Fraction
from typing import Annotated, Literal

from companion.facts import Cover, Facts, Grade, Lighting, Obscurement
from companion.rules.checks import each, report, sheet_of, titled, worked
from companion.rules.fields import Adjustment, Difficulty, Slug, Stats, about, slug, whole
from companion.rules.model import (
    Act,
    Aim,
    Contest,
    Creature,
    Dice,
    Exposure,
    Finding,
    Hidden,
    Level,
    Look,
    Member,
    Perception,
    Phase,
    Roll,
    Threat,
    Watcher,
)
from companion.rules.system import Check, Options, System, grade_of, invisible, within
from protocol.base import Record
from protocol.errors import Refusal
from protocol.results import Attacked, CharacterSheet, CheckResult

COVER_BONUS = {Cover.NONE: 0, Cover.HALF: 2, Cover.THREE_QUARTERS: 4, Cover.TOTAL: 4}
SEEK_RANGE, SEEK_BURST, STEP = 30, 15, 5
CONCEALED_DC, HIDDEN_DC = 5, 11
Modifier = Annotated[int, whole(-10, 100)]


class Degree(IntEnum):
    """How well a check went."""

    CRITICAL_FAILURE = 0
    FAILURE = 1
    SUCCESS = 2
    CRITICAL_SUCCESS = 3

    @property
    def word(self) -> str:
        return self.name.lower().replace("_", " ")


def degree(total: int, dc: int, die: int | None) -> Degree:
    """Ten over or under is critical, and a natural 20 or 1 shifts the result one step."""
    step = (total > dc - 10) + (total >= dc) + (total >= dc + 10) + (die == 20) - (die == 1)
    return Degree(min(max(step, 0), 3))


class PfStats(Stats):
    """Modifiers. Each DC is 10 more."""

    perception: Annotated[Modifier, about("Perception", "The modifier; its DC is 10 more.")] = 0
    stealth: Annotated[Modifier, about("Stealth", "The modifier; its DC is 10 more.")] = 0


class PfOptions(Options):
    """The table's choices."""

    short_moves: Annotated[
        Literal["sneak", "step"],
        Slug,
        about("Short moves", "Whether a hider's move of 5 ft or less rolls a new Sneak."),
    ] = "sneak"


class DcParams(Record):
    """A check against a DC."""

    dc: Annotated[Difficulty | None, about("DC", "The total to meet, if there is one.")] = None
    modifier: Adjustment = 0


class FlatParams(Record):
    """A flat check."""

    dc: Annotated[int, whole(1, 21), about("DC", "5 against a concealed target, 11 against a hidden one.")] = HIDDEN_DC


def _check(summary: str, stat: str) -> Check:
    def run(system: "Pf2e", member: Member[PfStats], params: DcParams, dice: Dice) -> CheckResult:
        faces = dice.roll("check", 20)
        terms = {stat.title(): getattr(member.creature.stats, stat), "circumstances": params.modifier}
        total, working = faces[0] + sum(terms.values()), f"d20 {worked(faces[0], terms)}"
        if params.dc is None:
            return report("d20", faces, terms, working, total=total)
        result, working = degree(total, params.dc, faces[0]), f"{working}, against DC {params.dc}"
        success = result >= Degree.SUCCESS
        return report("d20", faces, terms, working, target=params.dc, total=total, success=success, outcome=result.word)

    return each(summary, DcParams, run)


def _flat(system: "Pf2e", member: Member[PfStats], params: FlatParams, dice: Dice) -> CheckResult:
    (die,) = dice.roll("flat", 20)
    working = f"d20 {die}, against DC {params.dc}"
    return report("d20", [die], {}, working, target=params.dc, total=die, success=die >= params.dc)


def _stealth(action: str, creature: Creature[PfStats], dice: Dice, total: int | None, moves: int = 0) -> Roll:
    """A secret Stealth roll. `moves` counts the Sneaks of this Hide, to tell one from the next."""
    die = None
    if total is None:
        (die,) = dice.roll(action, 20)
        total = die + creature.stats.stealth
    return Roll(
        total, f"{titled(action)}: a secret Stealth check", detail={"action": action, "die": die, "moves": moves}
    )


class Pf2e(System[PfStats, PfOptions]):
    """Only being observed spends a Hide."""

    name = "pf2e"
    title = "Pathfinder 2e"
    stats_model = PfStats
    options_model = PfOptions
    checks = {
        "perception": _check("A Perception check, or Initiative.", "perception"),
        "stealth": _check("A Stealth check, or Initiative for one who was Avoiding Notice.", "stealth"),
        "flat": each("A flat check, to target what is concealed or hidden.", FlatParams, _flat),
    }
    words = ("unnoticed", "undetected", "hidden", "observed")
    secret_rolls = True
    spent_at = Level.SEEN
    sees_motion = True
    vanishes_to = Level.LOCATED

    # Senses.

    def ranges(self, observer: Creature[PfStats]) -> set[float]:
        senses = observer.senses
        return {
            senses.hearing,
            senses.blindsight,
            senses.truesight,
            senses.see_invisible,
            senses.tremorsense,
            senses.scent,
        }

    def grade(self, observer: Creature[PfStats], light: Lighting, obscurement: Obscurement, distance: float) -> Grade:
        """Obscured means concealed. Low-light vision and darkvision have no range."""
        senses = observer.senses
        if senses.greater_darkvision or within(distance, senses.truesight):
            light = Lighting.BRIGHT
        elif senses.darkvision:
            light = Lighting.DIM if light is Lighting.DEEP_DARKNESS else Lighting.BRIGHT
        elif senses.low_light and light is Lighting.DIM:
            light = Lighting.BRIGHT
        return grade_of(light, obscurement)

    def perceive(self, observer: Creature[PfStats], look: Look, facts: Facts) -> Perception:
        """A precise sense can observe, an imprecise one can place, and a vague one tells only of a presence."""
        view = super().perceive(observer, look, facts)
        felt = view.felt and look.moving
        if view.sight:
            return view._replace(plain=view.sight is Grade.CLEAR and facts.cover is Cover.NONE, felt=felt)
        if felt:
            return view
        if view.heard:
            unplaced = invisible(look.conditions) and not look.moving
            return Perception(Level.AWARE if unplaced else Level.LOCATED, "hearing", heard=True)
        if _smelt(observer, facts) and look.creature:
            return Perception(Level.AWARE, "scent")
        return Perception()

    # Hide, Sneak and Avoid Notice.

    def must_be_sought(self, creature: Creature[PfStats]) -> bool:
        return invisible(creature.conditions)

    def hide(
        self, hider: Creature[PfStats], dice: Dice, total: int | None, ability: str | None, skill: str | None
    ) -> Roll:
        action = {None: "hide", "stealth": "hide", "avoid-notice": "avoid-notice"}.get(slug(skill))
        if action is None:
            raise Refusal("invalid", f"skill: {skill!r} is not `stealth` or `avoid-notice`.")
        return _stealth(action, hider, dice, total)

    def attempt(
        self, actor: Creature[PfStats], dice: Dice, total: int | None, ability: str | None, skill: str | None
    ) -> Roll:
        return _stealth("attempt", actor, dice, total)

    def sneak(self, hider: Creature[PfStats], hide: Roll, dice: Dice, distance: float) -> Roll:
        detail = hide.detail or {}
        if distance <= STEP and self.options.short_moves == "step":
            return hide._replace(detail={**detail, "stepped": True})
        return _stealth("sneak", hider, dice, None, detail.get("moves", 0) + 1)

    def exposure(self, hider: Creature[PfStats], act: Act) -> Exposure:
        return Exposure.LOCATED if act.kind in ("sound", "whisper", "speech") else Exposure.ENDS

    def notice_range(self, observer: Member[PfStats], subject: Hidden[PfStats], phase: Phase, aimed: bool) -> float:
        if phase is Phase.SEARCH:
            return SEEK_BURST if aimed else SEEK_RANGE
        return subject.notice

    def contest(self, contest: Contest[PfStats]) -> list[Finding]:
        if contest.phase is Phase.SEARCH:
            judge = self._seek
        elif contest.phase is Phase.ATTEMPT:
            judge = self._attempt
        else:
            judge = self._lurk if contest.subject.creature else self._spot
        return [judge(contest, watcher) for watcher in contest.watchers]

    def _lurk(self, contest: Contest[PfStats], watcher: Watcher[PfStats]) -> Finding:
        """A hider's roll against one Perception DC. Only a Hide or a Sneak lowers a level; anything may raise it."""
        roll, view, id = contest.subject.roll, watcher.view, watcher.member.id
        detail = roll.detail or {}
        action = detail.get("action", "hide")
        sneaking = action == "sneak" and contest.phase in (Phase.STEP, Phase.STOP) and "stepped" not in detail
        cover = self._cover(contest, watcher, sneaking)
        if view.plain and not (sneaking and contest.phase is Phase.STEP):
            return Finding(id, Level.SEEN, view.sense, "It has neither cover nor concealment", plain=True)
        if watcher.distance > contest.subject.notice:
            result, summary = Degree.SUCCESS, f"Beyond the {contest.subject.notice:g} ft within which it can be noticed"
        else:
            result, summary = _against(titled(action), roll, cover, watcher)
        reach, sense = _reach(view)
        smelt = Level.AWARE if _smelt(watcher.member.creature, watcher.facts) else Level.UNAWARE
        acting, kept = sneaking or contest.phase is Phase.HIDE, min(watcher.level, Level.LOCATED)
        if result >= Degree.SUCCESS:
            level = min(kept, Level.AWARE) if acting and action != "hide" else kept
            if smelt > level:
                level, sense, summary = smelt, "scent", f"{summary}; but it can be smelt"
        elif not (view.sight or sneaking or (acting and action != "hide")):
            level, summary = (
                max(kept, smelt),
                f"{summary}; but it is out of view, and still",
            )
        else:
            level = min(reach, Level.SEEN if action == "hide" or result is Degree.CRITICAL_FAILURE else Level.LOCATED)
            level = level if acting else max(level, kept)
        return Finding(id, level, sense, summary)

    def _cover(self, contest: Contest[PfStats], watcher: Watcher[PfStats], sneaking: bool) -> int:
        """The bonus for cover. A Sneak gets the least that it had at any step, which the memo keeps."""
        bonus, roll = COVER_BONUS[watcher.facts.cover], contest.subject.roll
        moves = (roll.detail or {}).get("moves")
        if watcher.memo and watcher.memo[:2] == [moves, roll.total]:
            if watcher.memo[2] <= bonus:
                return int(watcher.memo[2])
        elif watcher.memo and contest.phase is Phase.HIDE and not contest.dry:
            watcher.memo = None
        if sneaking and not contest.dry and _matters(roll, bonus, watcher):
            watcher.memo = [moves, roll.total, bonus]
        return bonus

    def _attempt(self, contest: Contest[PfStats], watcher: Watcher[PfStats]) -> Finding:
        result, summary = _against("Stealth", contest.subject.roll, COVER_BONUS[watcher.facts.cover], watcher)
        return Finding(watcher.member.id, Level.SEEN if result < Degree.SUCCESS else Level.UNAWARE, summary=summary)

    def _spot(self, contest: Contest[PfStats], watcher: Watcher[PfStats]) -> Finding:
        """An object is noticed in passing by one whose Perception DC meets its concealment."""
        if settled := self.outright(contest, watcher):
            return settled
        dc, concealment = 10 + watcher.member.creature.stats.perception, contest.subject.roll.total or 0
        found = dc >= concealment
        summary = f"Perception DC {dc} {'meets' if found else 'does not meet'} Stealth DC {concealment}"
        return Finding(watcher.member.id, Level.SEEN if found else Level.UNAWARE, watcher.view.sense, summary)

    # Seek.

    def search(
        self, members: Sequence[Member[PfStats]], dice_for: Callable[[str], Dice], total: int | None
    ) -> dict[str, Roll]:
        summary = "Seek: a secret Perception check"
        rolls = {} if total is None else {members[0].id: Roll(total, summary)}
        for member in members[len(rolls) :]:
            (die,) = dice_for(member.id).roll("seek", 20)
            rolls[member.id] = Roll(die + member.creature.stats.perception, summary, detail=die)
        return rolls

    def _seek(self, contest: Contest[PfStats], watcher: Watcher[PfStats]) -> Finding:
        subject, search = contest.subject, watcher.search
        reach, sense = _reach(watcher.view)
        finding = Finding(watcher.member.id, sense=sense)
        if watcher.distance > (area := self.notice_range(watcher.member, subject, Phase.SEARCH, contest.aimed)):
            finding.summary = f"Beyond the {area:g} ft that a Seek covers"
            return finding
        if subject.creature:
            base, terms = 10 + subject.creature.stats.stealth, {"cover": COVER_BONUS[watcher.facts.cover]}
        elif subject.roll.total is not None:
            base, terms = subject.roll.total, {}
        else:
            return self._spot(contest, watcher)
        dc, against = base + sum(terms.values()), f"against Stealth DC {worked(base, terms)}"

        def gives(result: Degree) -> Level:
            """The level, if it is a rise."""
            whole = result is Degree.CRITICAL_SUCCESS or watcher.level >= Level.LOCATED or not subject.creature
            level = min(reach, Level.SEEN if whole else Level.LOCATED)
            return level if result >= Degree.SUCCESS and level > watcher.level else Level.UNAWARE

        if search is None:
            bonus = watcher.member.creature.stats.perception
            finding.odds = Fraction(sum(gives(degree(die + bonus, dc, die)) > 0 for die in range(1, 21)), 20)
            finding.summary = f"Seek at {bonus:+} {against}"
        else:
            result = degree(search.total or 0, dc, search.detail)
            finding.level = gives(result)
            finding.summary = f"Seek {search.total}{_natural(search.detail)} {against}: {result.word}"
        return finding

    # Encounters.

    def attack(self, attacker: Member[PfStats], aim: Aim) -> Attacked:
        """`mode` carries no second die here. The contract fixes it for a guess."""
        if aim.guessed:
            return Attacked(
                mode="disadvantage", flat_check=HIDDEN_DC, note="The GM makes the flat check and the attack in secret."
            )
        flat = HIDDEN_DC if aim.level < Level.SEEN else CONCEALED_DC if aim.view.sight is Grade.OBSCURED else None
        note = "Roll one d20. Advantage means that the target is off-guard (-2 AC)."
        return Attacked(mode="advantage" if aim.unseen else "normal", flat_check=flat, note=note)

    def surprise(self, member: Member[PfStats], threat: Threat, dice: Dice) -> tuple[bool, str]:
        surprised, why = super().surprise(member, threat, dice)
        if threat.hide and (threat.hide.detail or {}).get("action") == "avoid-notice":
            return surprised, f"{why}. Initiative {threat.hide.total}, from Avoid Notice"
        stat = "stealth" if threat.hide else "perception"
        return surprised, f"{why}. It rolls {stat.title()} {getattr(member.creature.stats, stat):+} for Initiative"

    def sheet(self, member: Member[PfStats]) -> CharacterSheet:
        stats = member.creature.stats
        return sheet_of(
            {
                "Perception DC": 10 + stats.perception,
                "Perception": f"{stats.perception:+}",
                "Stealth DC": 10 + stats.stealth,
                "Stealth": f"{stats.stealth:+}",
                "Stealth, standard cover": f"{stats.stealth + COVER_BONUS[Cover.HALF]:+}",
                "Stealth, greater cover": f"{stats.stealth + COVER_BONUS[Cover.THREE_QUARTERS]:+}",
            }
        )


def _smelt(observer: Creature[PfStats], facts: Facts) -> bool:
    return observer.conscious and (facts.line or facts.sound) and within(facts.centre, observer.senses.scent)


def _reach(view: Perception) -> tuple[Level, str]:
    """The most that the observer's best sense can give."""
    return (Level.LOCATED if view.heard and not view.sight else view.level), view.sense


def _natural(die: int | None) -> str:
    return f" (a natural {die})" if die in (1, 20) else ""


def _result(roll: Roll, cover: int, watcher: Watcher[PfStats]) -> Degree:
    return degree(
        (roll.total or 0) + cover, 10 + watcher.member.creature.stats.perception, (roll.detail or {}).get("die")
    )


def _matters(roll: Roll, cover: int, watcher: Watcher[PfStats]) -> bool:
    """Whether better cover later in the move could change the outcome, so that this step must be remembered."""
    return _result(roll, cover, watcher) < min(_result(roll, COVER_BONUS[Cover.TOTAL], watcher), Degree.SUCCESS)


def _against(name: str, roll: Roll, cover: int, watcher: Watcher[PfStats]) -> tuple[Degree, str]:
    result, dc = _result(roll, cover, watcher), 10 + watcher.member.creature.stats.perception
    working = worked(roll.total or 0, {"cover": cover}) + _natural((roll.detail or {}).get("die"))
    return result, f"{name} {working}, against Perception DC {dc}: {result.word}"
