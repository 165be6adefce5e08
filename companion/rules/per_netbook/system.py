"""How PER plays on the map: visibility columns, checks by eye and ear, decibels and attacks."""

from functools import cached_property
from typing import Annotated, Literal

from companion.facts import Facts, Grade, Obscurement
from companion.rules.adnd_effects import SECOND_EDITION
from companion.rules.checks import Figure, best_three, modifiers, sheet_of, titled
from companion.rules.fields import Slug, about
from companion.rules.hearing import can_hear
from companion.rules.model import (
    Aim,
    Clarity,
    Contest,
    Creature,
    Dice,
    Finding,
    Hidden,
    Level,
    Look,
    Member,
    Perception,
    Phase,
    SoundWay,
    Watcher,
)
from companion.rules.per_netbook import decibels, tables
from companion.rules.per_netbook.checks import CHECKS, MURK, UNHEARD, creeping, mishearing, sense_trial
from companion.rules.per_netbook.stats import (
    PerOptions,
    PerStats,
    RaceName,
    armour,
    motion_bonus,
    proficiency_penalty,
    score,
)
from companion.rules.per_netbook.tables import IMPOSSIBLE, MISSILE_AIM, TABLE
from companion.rules.roll_under import RollUnder, Trial, resolve
from companion.rules.senses import special_ranges
from companion.rules.system import by_ear, by_special_sense
from protocol.base import Json, Record
from protocol.commands import Noise
from protocol.results import Attacked, CharacterSheet

DIVINE_PER = 19


class PerGenerateParams(Record):
    """Who is being rolled up."""

    race: RaceName = None
    being: Annotated[
        Literal["mortal", "deity", "demigod", "avatar", "elemental"],
        Slug,
        about("Being", "All but mortals have PER 19; an elemental, only for its own element."),
    ] = "mortal"


class PerNetbook(RollUnder[PerStats, PerOptions]):
    """Only observers roll, each sense under its own score."""

    name = "per-netbook"
    title = "PER netbook (AD&D 2e)"
    stats_model = PerStats
    options_model = PerOptions
    generate_model = PerGenerateParams
    checks = CHECKS
    effects = SECOND_EDITION
    largest_die = 20
    sees_motion = True

    # Sight.

    @cached_property
    def _feet(self) -> list[tuple[float, ...]]:
        return [tuple(3 * reach for reach in tables.yards(self.options.visibility, vision)) for vision in range(26)]

    def columns(self, observer: Creature[PerStats], daylight: bool) -> tuple[float, ...]:
        """How far each visibility column reaches, in feet, from movement to detail."""
        return self._feet[score(observer, "sight", daylight)]

    def ranges(self, observer: Creature[PerStats]) -> set[float]:
        return super().ranges(observer).union(self.columns(observer, False), self.columns(observer, True))

    def clarity(self, observer: Creature[PerStats], facts: Facts) -> Clarity:
        """The best column that reaches."""
        return Clarity(sum(facts.near <= reach for reach in self.columns(observer, facts.observer_daylight)))

    def eyesight(self, observer: Creature[PerStats], look: Look, facts: Facts) -> Grade:
        if self.clarity(observer, facts) < (Clarity.MOVEMENT if look.moving else Clarity.SPOTTED):
            return Grade.UNSEEN
        return super().eyesight(observer, look, facts)

    def obstacle(self, observer: Creature[PerStats], look: Look, facts: Facts) -> str:
        usual, vision = super().obstacle(observer, look, facts), score(observer, "sight", facts.observer_daylight)
        if usual == Perception().obstacle and vision < tables.SEES_CREATURES_FROM:
            return f"Vision {vision} makes nothing out"
        return usual

    def perceive(self, observer: Creature[PerStats], look: Look, facts: Facts) -> Perception:
        if not score(observer, "hearing", facts.observer_daylight):
            facts = facts._replace(sound=False)
        view = super().perceive(observer, look, facts)
        if not view.sight:
            return view
        clarity = self.clarity(observer, facts)
        if view.sense != "sight":  # Such a sense tells a creature's type, and the eyes may tell more.
            clarity = max(clarity, Clarity.TYPE) if self.eyesight(observer, look, facts) else Clarity.TYPE
        made_out = clarity >= Clarity.TYPE or not look.creature
        return view._replace(level=Level.SEEN if made_out else Level.LOCATED, clarity=clarity)

    # Sound.

    def carry(self, noise: Noise) -> float:
        """Geometry takes `door_toll` from this for each door. The door's decibels cost more, so no hearer is lost."""
        return noise.range if noise.loudness is None else decibels.reach(noise.loudness)

    def arriving(self, noise: Noise, way: SoundWay) -> float:
        """The decibels that reach a listener. A door costs decibels if the noise gives its own, and otherwise feet."""
        if noise.loudness is None:
            return decibels.usual(noise) - decibels.fall(way.distance + self.door_toll * way.doors)
        return noise.loudness - decibels.fall(way.distance) - decibels.THROUGH_DOOR * way.doors

    def hears(self, listener: Member[PerStats], noise: Noise, distance: float, through_door: int) -> bool:
        if noise.loudness is None:
            reached = super().hears(listener, noise, distance, through_door)
        else:
            reached = can_hear(listener.creature)
        return reached and self.arriving(noise, SoundWay(distance, through_door)) >= _faintest(listener)

    def how_heard(self, listener: Member[PerStats], noise: Noise, way: SoundWay) -> str:
        if noise.loudness is None:
            working = super().how_heard(listener, noise, way)
        else:
            working = f"{noise.loudness:g} dB, less {decibels.fall(way.distance):.0f} for {way.words}"
            if way.doors:
                working += f" and {decibels.THROUGH_DOOR * way.doors} for {way.door_words}"
        return f"{working}: {round(self.arriving(noise, way))} dB, and it hears down to {_faintest(listener):g}"

    def wakes(
        self, sleeper: Member[PerStats], noise: Noise | None, way: SoundWay | None, dice: Dice
    ) -> tuple[bool, str]:
        if noise is None or way is None or noise.loudness is None:
            return super().wakes(sleeper, noise, way, dice)
        level, needed = self.arriving(noise, way), _faintest(sleeper) + decibels.TO_WAKE
        working = f"{round(level)} dB reached it, and it takes {needed:g} to wake it"
        return (True, working) if level >= needed else (False, f"It sleeps on: {working}")

    def listening(self, listener: Member[PerStats]) -> list[Trial]:
        return [sense_trial(listener, "hearing", {})]

    # Contests.

    def notice_range(self, observer: Member[PerStats], subject: Hidden[PerStats], phase: Phase, aimed: bool) -> float:
        """The spotted range, or as far as it can hear or sense without eyes."""
        if subject.creature is None:
            return subject.notice
        columns, senses = self.columns(observer.creature, observer.daylight), observer.creature.senses
        return max(columns[1] if columns else 0, senses.hearing, senses.blindsight, *special_ranges(observer.creature))

    def test(self, contest: Contest[PerStats], watcher: Watcher[PerStats]) -> Finding:
        """By eye, then by any sense that has no score of its own, then by ear."""
        member, view, hider, trials = watcher.member, watcher.view, contest.subject.creature, []
        motion = {"motion": motion_bonus(member.creature.stats) * (contest.phase is Phase.STEP)}
        look = Look(self.look_of(hider)) if hider else Look(creature=False)
        if view.sight and (grade := self.eyesight(member.creature, look, watcher.facts)):
            murk = "dim light" if watcher.facts.obscurement is Obscurement.NONE else "light obscurement"
            trial = sense_trial(member, "sight", {murk: MURK * (grade is Grade.OBSCURED), **motion})
            trials.append(trial._replace(level=view.level))
        # Those other senses share one roll under PER, so only the best of them is tried.
        if view.sight and view.sense != "sight":
            trials.append(sense_trial(member, None, motion)._replace(sense=view.sense, level=view.level))
        elif special := by_special_sense(contest, watcher):
            trial = sense_trial(member, None, {})
            trials.append(trial._replace(name=f"By {special}, PER", sense=special, level=Level.LOCATED))
        if hider and by_ear(contest, watcher):
            if (footfall := creeping(hider.stats.dexterity)) is not None:
                trials.append(sense_trial(member, "hearing", footfall)._replace(sense="hearing", level=Level.LOCATED))
            elif not trials:
                return Finding(member.id, summary=UNHEARD)
        return resolve(contest, watcher, trials)[0]

    # Attacks, and the sheet.

    def aim(self, member: Member[PerStats], column: str) -> int | str:
        """What vision gives an attack: `melee`, `called` or `ranged`."""
        vision = score(member.creature, "sight", member.daylight)
        entry: int | str = getattr(TABLE[vision], column)
        if column == "ranged" and self.options.missile_aim == "dexterity":
            entry = MISSILE_AIM.get(vision, IMPOSSIBLE)
        if "blind-fighting" in member.creature.stats.proficiencies:
            return max(entry, 0) if isinstance(entry, int) else 0
        return entry

    def attack(self, attacker: Member[PerStats], aim: Aim) -> Attacked:
        entry = self.aim(attacker, "ranged" if aim.ranged else "melee")
        terms = {
            "vision": entry if isinstance(entry, int) else 0,
            "Dexterity": _own_aim(attacker.creature.stats) * aim.ranged,
        }
        note = "It hits only on a natural 20." if entry == IMPOSSIBLE else None
        if note is None and (called := self.aim(attacker, "called")):
            how = "hits only on a natural 20" if called == IMPOSSIBLE else f"is {_signed(called)} for vision"
            note = f"A called shot {how}."
        usual = super().attack(attacker, aim)
        note = " ".join(filter(None, (note, usual.note))) or None
        return usual.model_copy(update={"modifiers": modifiers(terms), "note": note})

    def sheet(self, member: Member[PerStats]) -> CharacterSheet:
        creature, daylight = member.creature, member.daylight
        senses = {sense: score(creature, sense, daylight) for sense in creature.stats.natural}
        per, vision, hearing = score(creature, None, daylight), senses["sight"], senses["hearing"]
        eyes, ears = TABLE[vision], TABLE[hearing]
        reaches = tables.yards(self.options.visibility, vision) or (0,) * len(tables.COLUMNS)
        lines: dict[str, Figure] = {
            "PER": per,
            **{"Vision" if sense == "sight" else titled(sense): value for sense, value in senses.items()},
            "Acuity": eyes.acuity,
            "Column shift": "blind" if eyes.shift is None else _signed(eyes.shift),
            **{f"Visibility: {column} (yd)": reach for column, reach in zip(tables.COLUMNS, reaches, strict=True)},
            "Melee attacks": _signed(self.aim(member, "melee")),
            "Called shots": _signed(self.aim(member, "called")),
            "Ranged attacks": _signed(self.aim(member, "ranged")),
            "Ranged attacks, for Dexterity": _signed(_own_aim(creature.stats)),
            "AC (positive is better)": _signed(armour(creature, daylight)),
            "Faintest sound": f"{ears.faintest} dB" if isinstance(ears.faintest, int) else ears.faintest,
            "Mishears foreign speech (%)": mishearing(hearing, native=False),
            "Mishears its own tongue (%)": mishearing(hearing, native=True),
            "Detect noise (%)": _signed(ears.detect_noise),
            "Find and remove traps (%)": _signed(TABLE[per].traps),
            "To hear it creep by": _signed(TABLE[creature.stats.dexterity].creeping),
        }
        if bonus := motion_bonus(creature.stats):
            lines["To see motion"] = _signed(bonus)
        if vision >= tables.ARMOUR_GAPS_FROM:
            lines["With a Quality piercing weapon"] = "a called shot can find a gap in armour"
        if vision >= tables.CLOSER_BAND_FROM:
            lines["With a Quality missile weapon"] = "called shots are one range band closer"
        for name in creature.stats.proficiencies:
            if (penalty := proficiency_penalty(creature, daylight, name)) != 0:
                lines[f"Proficiency: {name}"] = "unusable" if penalty is None else _signed(penalty)
        return sheet_of(lines)

    def generate(self, params: PerGenerateParams, dice: Dice) -> tuple[Json, str]:
        """Any earlier split is cleared, as it would no longer add up."""
        split = dict.fromkeys(("vision", "hearing", "other"))
        if params.being != "mortal":
            return {"per": DIVINE_PER, "race": None, **split}, f"Every {params.being} has PER {DIVINE_PER}"
        race = tables.RACES.get(params.race or "", tables.Race())
        rolled, summary = best_three(dice, "per", 3)
        modifier = race.per
        if params.race == "half-elf":
            (coin,) = dice.roll("half-elf", 2)
            modifier, summary = modifier * (coin == 2), f"{summary}; d2 {coin}, where 2 takes after the elves"
        per = min(max(rolled + modifier, race.low), race.high)
        if modifier:
            summary += f", {modifier:+} for its race = {per}"
        return {"per": per, "race": params.race, **split}, f"PER {summary}"


def _faintest(listener: Member[PerStats]) -> float:
    return tables.threshold(score(listener.creature, "hearing", listener.daylight))


def _own_aim(stats: PerStats) -> int:
    return MISSILE_AIM[max(stats.dexterity, 1)]


def _signed(entry: int | str) -> str:
    return f"{entry:+}" if isinstance(entry, int) else entry
