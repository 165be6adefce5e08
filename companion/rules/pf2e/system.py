"""How Pathfinder plays on the map: senses, sound, the ways of hiding, Seek and encounters."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Literal

from companion.facts import Cover, Facts, Grade, Lighting, Obscurement
from companion.rules.checks import sheet_of, worked
from companion.rules.fields import Slug, about, slug, whole
from companion.rules.hearing import LISTEN_DC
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
    SoundWay,
    Threat,
    Watcher,
)
from companion.rules.pf2e import cover
from companion.rules.pf2e.checks import (
    CHECKS,
    CONCEALED_DC,
    COVER_BONUS,
    HIDDEN_DC,
    Degree,
    Hazard,
    PfStats,
    degree,
    natural,
)
from companion.rules.pf2e.effects import EFFECTS
from companion.rules.pf2e.exploring import ACTIVITIES, chance, rank_too_low, searches, secret_check, stealth_dc
from companion.rules.pf2e.stealth import GRANTED, Diversion, Stealth, best_sense, is_short, smelt
from companion.rules.senses import special_ranges
from companion.rules.system import UNSEEN, Options, System, grade_of, invisible, within
from protocol.base import Record
from protocol.commands import Noise
from protocol.errors import Refusal
from protocol.results import Attacked, CharacterSheet, Factor
from protocol.scene import Glow

SEEK_RANGE, SEEK_BURST = 30, 15
DEEP_RANK = 4
WAKING_DC, ASLEEP = 5, -4


class PfOptions(Options):
    """The table's choices."""

    short_moves: Annotated[
        Literal["sneak", "step"],
        Slug,
        about("Short moves", "Whether a hider's move of 5 ft or less rolls a new Sneak."),
    ] = "sneak"


class Darkness(Record):
    """What a source of darkness has."""

    rank: Annotated[int, whole(0, 10), about("Darkness rank", "From 4 up, it conceals even from darkvision.")] = 0


class Pf2e(System[PfStats, PfOptions]):
    """Only being observed spends a Hide."""

    name = "pf2e"
    title = "Pathfinder 2e"
    events = ("secret-check-made",)
    stats_model = PfStats
    options_model = PfOptions
    checks = CHECKS
    effects = EFFECTS
    fields = {"lights": Darkness, "objects": Hazard, "walls": Hazard}
    conditions = ("concealed", "dazzled", *GRANTED)
    words = ("unnoticed", "undetected", "hidden", "observed")
    secret_rolls = True
    rolls_to_sneak = True
    memos_end_with_a_hide = True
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
            *special_ranges(observer),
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

    def eyesight(self, observer: Creature[PfStats], look: Look, facts: Facts) -> Grade:
        grade = super().eyesight(observer, look, facts)
        concealed = "concealed" in look.conditions or "dazzled" in observer.conditions
        return min(grade, Grade.OBSCURED) if concealed else grade

    def perceive(self, observer: Creature[PfStats], look: Look, facts: Facts) -> Perception:
        """A precise sense can observe, an imprecise one can place, and a vague one tells only of a presence."""
        view = super().perceive(observer, look, facts)
        felt = view.felt and look.moving
        if view.sight:
            return view._replace(plain=view.sight is Grade.CLEAR and facts.cover is Cover.NONE, felt=felt)
        if felt:
            return view
        if view.sensed:
            return view._replace(sense=view.sensed, felt=False)
        if view.heard:
            unplaced = invisible(look.conditions) and not look.moving
            return view._replace(level=Level.AWARE if unplaced else Level.LOCATED, sense="hearing", felt=False)
        if smelt(observer, look, facts):
            return Perception(Level.AWARE, "scent", obstacle=view.obstacle)
        return Perception(obstacle=view.obstacle)

    def is_deep(self, darkness: Glow) -> bool:
        return bool(getattr(darkness, "rank", 0) >= DEEP_RANK)

    def cover_from(
        self, subject: Creature[PfStats], size: float, blocker_size: float, observer_size: float = 5
    ) -> Cover:
        return cover.from_creature(blocker_size, size, observer_size)

    # Sound.

    def wakes(
        self, sleeper: Member[PfStats], noise: Noise | None, way: SoundWay | None, dice: Dice
    ) -> tuple[bool, str]:
        """An attack wakes it. A noise that would wake any other sleeper earns it a Perception check."""
        disturbed, why = super().wakes(sleeper, noise, way, dice)
        if not disturbed or noise is None:
            return disturbed, why
        (die,) = dice.roll("wake", 20)
        terms = {"Perception": sleeper.creature.stats.perception, "being asleep": ASLEEP}
        result = degree(die + sum(terms.values()), WAKING_DC, die)
        working = f"d20 {worked(die, terms)}{natural(die)}, against DC {WAKING_DC} to wake: {result.word}"
        return result >= Degree.SUCCESS, f"{why}. {working}"

    def listens(self, listener: Member[PfStats], search: Roll, dice: Dice) -> tuple[bool, str]:
        result = degree(search.total or 0, LISTEN_DC, search.detail)
        working = f"Seek {search.total}{natural(search.detail)} against DC {LISTEN_DC} to hear through a door"
        return result >= Degree.SUCCESS, f"{working}: {result.word}"

    # Hide, Sneak and Avoid Notice.

    def must_be_sought(self, creature: Creature[PfStats]) -> bool:
        return invisible(creature.conditions)

    def hides_openly(self, hider: Creature[PfStats]) -> bool:
        return not hider.conditions.isdisjoint(GRANTED)

    def hide(
        self, hider: Creature[PfStats], dice: Dice, total: int | None, ability: str | None, skill: str | None
    ) -> Roll:
        usual = "avoid-notice" if self.travels_hidden(hider) else "hide"
        action = {None: usual, "stealth": "hide", "avoid-notice": "avoid-notice"}.get(slug(skill))
        if action is None:
            raise Refusal("invalid", f"skill: {skill!r} is not `stealth` or `avoid-notice`.").worded(
                "That skill cannot be used for this."
            )
        granted = Stealth.granted(hider) if total is None else None
        return (granted or Stealth.rolled(action, hider, dice, total)).roll

    def attempt(
        self, actor: Creature[PfStats], dice: Dice, total: int | None, ability: str | None, skill: str | None
    ) -> Roll:
        return Stealth.rolled("attempt", actor, dice, total).roll

    def sneak(self, hider: Creature[PfStats], hide: Roll, dice: Dice, distance: float) -> Roll:
        """Avoid Notice keeps its one roll, and a Step needs none."""
        if self.travels_hidden(hider) and not Diversion.of(hide):
            kept = Stealth.rolled_for(hide) or Stealth.rolled("avoid-notice", hider, dice, None)
            return kept._replace(action="avoid-notice").after(hide, distance)
        if is_short(distance) and self.options.short_moves == "step":
            return hide if Diversion.of(hide) else Stealth.of(hide)._replace(stride="step").roll
        return Stealth.rolled("sneak", hider, dice, None).after(hide, distance)

    def rolled_anew(self, hide: Roll, sneak: Roll) -> bool:
        """A Sneak can come to the same total again."""
        stealth = Stealth.rolled_for(sneak)
        is_sneak = stealth is not None and stealth.action == "sneak" and stealth.stride != "step"
        return is_sneak or super().rolled_anew(hide, sneak)

    def given_sneak(self, hide: Roll, total: int, distance: float) -> Roll:
        return Stealth(total, "sneak").after(hide, distance)

    def with_natural(self, roll: Roll, face: int | None) -> Roll:
        if face is None:
            return roll
        return Stealth.of(roll)._replace(die=face).roll if roll.detail else roll._replace(detail=face)

    def exposure(self, hider: Creature[PfStats], act: Act) -> Exposure:
        if act.kind == "door" and self.travels_hidden(hider):
            return Exposure.NONE
        return Exposure.LOCATED if act.kind in ("sound", "whisper", "speech") else Exposure.ENDS

    def activity(self, creature: Creature[PfStats]) -> str | None:
        return ACTIVITIES.get(creature.stats.activity or "")

    def travels_hidden(self, creature: Creature[PfStats]) -> bool:
        return creature.stats.activity == "avoid-notice" and not creature.in_combat

    def take_cover(self, has: Cover) -> Cover:
        return Cover.THREE_QUARTERS if has else Cover.HALF

    def divert(self, actor: Creature[PfStats], dice: Dice, total: int | None, wary: Sequence[str]) -> Roll:
        if total is not None:
            return Diversion(total, None, [*wary]).roll(f"Create a Diversion: Deception {total}, as given")
        (die,), bonus = dice.roll("diversion", 20), actor.stats.deception
        return Diversion(die + bonus, die, [*wary]).roll(f"Create a Diversion: d20 {worked(die, {'Deception': bonus})}")

    def notice_range(self, observer: Member[PfStats], subject: Hidden[PfStats], phase: Phase, aimed: bool) -> float:
        if phase is Phase.SEARCH:
            return SEEK_BURST if aimed else SEEK_RANGE
        return subject.notice

    def contest(self, contest: Contest[PfStats]) -> list[Finding]:
        if contest.phase is Phase.SEARCH:
            judge = self._seek
        elif contest.subject.creature is None:
            judge = self._spot
        elif contest.phase is Phase.ATTEMPT:
            judge = Stealth.of(contest.subject.roll).attempt
        else:
            lurk = (Diversion.of(contest.subject.roll) or Stealth.of(contest.subject.roll)).lurk
            return [self._search_for(contest, watcher, lurk(contest, watcher)) for watcher in contest.watchers]
        return [judge(contest, watcher) for watcher in contest.watchers]

    def _search_for(self, contest: Contest[PfStats], watcher: Watcher[PfStats], lurking: Finding) -> Finding:
        """One who Searches gets a check against a hider within the range of a Seek, on top of its Perception DC."""
        if not searches(contest, watcher) or watcher.distance > SEEK_RANGE:
            return lurking
        reach, sense = best_sense(watcher.view)
        if reach <= max(lurking.level, Level.AWARE):
            return lurking
        sought = secret_check(contest, watcher, reach, sense)
        if sought.level > lurking.level:
            return sought
        return replace(lurking, summary=f"{lurking.summary}. {sought.summary}", odds=sought.odds, notes=sought.notes)

    def _spot(self, contest: Contest[PfStats], watcher: Watcher[PfStats]) -> Finding:
        """Everyone gets a check against a hazard, unless it has a least proficiency.

        Any other object is noticed by a Perception DC that meets its concealment, or failing that by a Search.
        """
        if settled := self.outright(contest, watcher):
            return settled
        subject, id, searching = contest.subject, watcher.member.id, searches(contest, watcher)
        if reason := rank_too_low(subject, watcher):
            return Finding(id, summary=reason)
        if (demanding := "proficiency" in subject.fields) and not searching:
            return Finding(id, summary="Only a Search or a Seek finds what has a least proficiency")
        dc, concealment = watcher.member.creature.stats.perception_dc, contest.subject.roll.total or 0
        found = dc >= concealment
        if subject.kind == "trap" or demanding or (searching and not found):
            return secret_check(contest, watcher, Level.SEEN, watcher.view.sense)
        summary = f"Perception DC {dc} {'meets' if found else 'does not meet'} Stealth DC {concealment}"
        return Finding(id, Level.SEEN if found else Level.UNAWARE, watcher.view.sense, summary)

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
        reach, sense = best_sense(watcher.view)
        finding = Finding(watcher.member.id, sense=sense)
        if watcher.distance > (area := self.notice_range(watcher.member, subject, Phase.SEARCH, contest.aimed)):
            finding.summary = f"Beyond the {area:g} ft that a Seek covers"
            return finding
        if not subject.creature and subject.roll.total is None:
            return self._spot(contest, watcher)
        if reason := rank_too_low(subject, watcher):
            finding.summary = reason
            return finding
        dc, against = stealth_dc(subject, watcher)

        def gives(result: Degree) -> Level:
            """The level, if it is a rise."""
            whole = result is Degree.CRITICAL_SUCCESS or watcher.level >= Level.LOCATED or not subject.creature
            level = min(reach, Level.SEEN if whole else Level.LOCATED)
            return level if result >= Degree.SUCCESS and level > watcher.level else Level.UNAWARE

        if search is None:
            finding.odds = chance(watcher, dc, gives)
            finding.summary = f"Seek at {watcher.member.creature.stats.perception:+} {against}"
        else:
            result = degree(search.total or 0, dc, search.detail)
            finding.level = gives(result)
            finding.summary = f"Seek {search.total}{natural(search.detail)} {against}: {result.word}"
        return finding

    # Encounters.

    def attack(self, attacker: Member[PfStats], aim: Aim) -> Attacked:
        """`mode` means no second die here. A guess is `disadvantage` under every system, so it is here too."""
        factors = []
        if aim.level < Level.SEEN:
            state = "undetected by" if aim.level < Level.LOCATED else "hidden from"
            factors.append(Factor(kind="flat-check", value=HIDDEN_DC, why=f"The target is {state} the attacker"))
        elif aim.view.sight is Grade.OBSCURED:
            factors.append(Factor(kind="flat-check", value=CONCEALED_DC, why="The target is concealed"))
        flat = factors[0].value if factors else None
        if aim.guessed:
            note = "The GM makes the flat check and the attack in secret."
            return Attacked(mode="disadvantage", flat_check=flat, note=note, factors=factors)
        note = "Roll one d20. Advantage means that the target is off-guard (-2 AC)."
        if aim.unseen:
            factors.append(Factor(kind="off-guard", why=UNSEEN))
        if covered := cover.factor(aim):
            note += f" The target has {self.name_cover(aim)}."
            factors.append(covered)
        return Attacked(mode="advantage" if aim.unseen else "normal", flat_check=flat, note=note, factors=factors)

    def name_cover(self, aim: Aim) -> str | None:
        return cover.name_of(aim)

    def surprise(self, member: Member[PfStats], threat: Threat, dice: Dice) -> tuple[bool, str]:
        surprised, why = super().surprise(member, threat, dice)
        stealth = Stealth.rolled_for(threat.hide)
        if member.creature.stats.activity == "avoid-notice" or (stealth and stealth.action == "avoid-notice"):
            stealth = stealth or Stealth.rolled("avoid-notice", member.creature, dice, None)
            return surprised, f"{why}. Initiative {stealth.total}, from Avoid Notice"
        if threat.hide and Diversion.of(threat.hide):
            return surprised, f"{why}. It rolls Deception {member.creature.stats.deception:+} for Initiative"
        stat = "stealth" if threat.hide else "perception"
        return surprised, f"{why}. It rolls {stat.title()} {getattr(member.creature.stats, stat):+} for Initiative"

    def sheet(self, member: Member[PfStats]) -> CharacterSheet:
        stats = member.creature.stats
        return sheet_of(
            {
                "Perception DC": stats.perception_dc,
                "Perception": f"{stats.perception:+}",
                "Perception rank": stats.perception_rank,
                "Deception": f"{stats.deception:+}",
                "Exploration activity": self.activity(member.creature) or "none",
                "Stealth DC": stats.stealth_dc,
                "Stealth": f"{stats.stealth:+}",
                "Stealth, standard cover": f"{stats.stealth + COVER_BONUS[Cover.HALF]:+}",
                "Stealth, greater cover": f"{stats.stealth + COVER_BONUS[Cover.THREE_QUARTERS]:+}",
            }
        )
