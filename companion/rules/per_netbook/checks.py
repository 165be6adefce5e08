"""PER checks, on the map and off it."""

from typing import Annotated, Any

from companion.rules.checks import Terms, each, no_roll, report, titled, worked
from companion.rules.fields import Adjustment, Bonus, Percent, about, whole
from companion.rules.model import Dice, Member
from companion.rules.per_netbook.stats import PerStats, Proficiency, Score, motion_bonus, proficiency_penalty, score
from companion.rules.per_netbook.tables import AUTO, NEVER, TABLE, Sense
from companion.rules.roll_under import Trial
from companion.rules.system import Check
from protocol.base import Record
from protocol.results import CheckResult

MURK = -2
NATIVE_TONGUE = 3
UNHEARD = "Nobody hears a creature of Dexterity 25 creep by"


def sense_trial(member: Member[PerStats], sense: Sense | None, terms: Terms) -> Trial:
    """d20 at or under the sense, where 20 always fails."""
    name = {None: "PER", "sight": "Vision"}.get(sense) or titled(sense or "")
    return Trial(sense or "per", name, score(member.creature, sense, member.daylight), terms, hopeless=1)


class SenseParams(Record):
    """A check with one sense."""

    modifier: Adjustment = 0
    mental: Annotated[Bonus, about("Mental modifier", "For Intelligence or Wisdom, as against an illusion.")] = 0

    def terms(self, stats: PerStats) -> dict[str, int]:
        return {"Intelligence or Wisdom": self.mental, "circumstances": self.modifier}

    def why_it_must_fail(self) -> str | None:
        """If it fails with no roll."""
        return None


class SightParams(SenseParams):
    """A check by sight."""

    dim: Annotated[bool, about("Dim", "The light is dim, or the view lightly obscured.")] = False
    motion: Annotated[bool, about("Motion", "It is movement that would be noticed.")] = False

    def terms(self, stats: PerStats) -> dict[str, int]:
        return {"a poor view": MURK * self.dim, "motion": motion_bonus(stats) * self.motion} | super().terms(stats)


class HearingParams(SenseParams):
    """A check by ear."""

    dexterity: Annotated[Score | None, about("Mover's Dexterity", "Of one creeping by without Move Silently.")] = None

    def terms(self, stats: PerStats) -> dict[str, int]:
        return (creeping(self.dexterity) or {}) | super().terms(stats)

    def why_it_must_fail(self) -> str | None:
        return UNHEARD if creeping(self.dexterity) is None else None


def creeping(dexterity: int | None) -> dict[str, int] | None:
    """What a mover's Dexterity does to a listener's check, or None if the listener must fail."""
    modifier = 0 if dexterity is None else TABLE[dexterity].creeping
    return {f"Dexterity {dexterity}": modifier} if isinstance(modifier, int) else None


class JudgeParams(SenseParams):
    """Judging distance or direction."""

    rounds: Annotated[int, whole(0, 100), about("Rounds", "Spent concentrating; each eases the penalty by 1.")] = 0


def _sense(summary: str, sense: Sense | None, model: type[SenseParams] = SenseParams) -> Check:
    def run(system: Any, member: Member[PerStats], params: SenseParams, dice: Dice) -> CheckResult:
        stats = member.creature.stats
        terms = params.terms(stats)
        if isinstance(params, JudgeParams):
            organ, left = ("eye", stats.eyes) if sense == "sight" else ("ear", stats.ears)
            terms[f"judging with one {organ}"] = min(params.rounds - 4, 0) * (left == 1)
        trial = sense_trial(member, sense, terms)
        reason = params.why_it_must_fail() if trial.score else f"{trial.name} is 0"
        return no_roll(reason) if reason else trial.check(dice)

    return each(summary, model, run)


class SpeechParams(Record):
    """Following what is said."""

    native: Annotated[bool, about("Native tongue", "Or a second one from childhood, if the GM allows.")] = True
    read_lips: Annotated[bool, about("Read lips", "It has passed a Reading Lips check.")] = False
    noise: Annotated[Percent, about("Noise", "Percent that the GM adds for a din.")] = 0


def mishearing(hearing: int, native: bool) -> int:
    """The percent chance to mishear speech."""
    return TABLE[min(hearing + NATIVE_TONGUE, 25) if native and hearing else hearing].mishear


def _mishear(system: Any, member: Member[PerStats], params: SpeechParams, dice: Dice) -> CheckResult:
    if params.read_lips:
        return no_roll("It reads their lips", "understood", success=True)
    base, terms = mishearing(score(member.creature, "hearing", member.daylight), params.native), {"noise": params.noise}
    chance = base + params.noise
    if not chance:
        return no_roll("It has no chance to mishear", "understood", success=True)
    (face,) = dice.roll("mishear", 100)
    working = f"Chance to mishear {worked(base, terms)}; rolled {face} on d100"
    outcome = "understood" if face > chance else "misheard"
    return report("d100", [face], terms, working, target=chance, success=face > chance, outcome=outcome)


class ThiefParams(Record):
    """A thief skill."""

    chance: Annotated[Percent, about("Chance", "Percent, with every adjustment but PER's.")]


def _thief(name: str, sense: Sense | None, column: str) -> Check:
    def run(system: Any, member: Member[PerStats], params: ThiefParams, dice: Dice) -> CheckResult:
        trial = sense_trial(member, sense, {})
        entry, why = getattr(TABLE[trial.score], column), f"{trial.name} {trial.score}"
        if entry == NEVER:
            return no_roll(f"{name} is useless at {why}")
        if entry == AUTO:
            (face,) = dice.roll("thief", 100)
            return report("d100", [face], {}, f"At {why} it fails only on 01; rolled {face}", success=face != 1)
        return Trial("thief", name, params.chance, {why: entry}, sides=100).check(dice)

    return each(f"{name}, adjusted for {sense or 'PER'}.", ThiefParams, run)


class ProficiencyParams(Record):
    """A proficiency check."""

    name: Annotated[Proficiency, about("Proficiency", "Any; only some suffer from an impaired sense.")]
    score: Annotated[int, whole(1, 40), about("Score", "What it would roll under with its senses whole.")]
    helper: Annotated[bool, about("Helper", "Someone acts as its eyes or ears.")] = False


def _proficiency(system: Any, member: Member[PerStats], params: ProficiencyParams, dice: Dice) -> CheckResult:
    penalty = proficiency_penalty(member.creature, member.daylight, params.name, params.helper)
    if penalty is None:
        return no_roll(f"{titled(params.name)} needs a sense that is gone", "unusable")
    terms = {"an impaired sense": penalty}
    return Trial("proficiency", titled(params.name), params.score, terms, hopeless=1).check(dice)


CHECKS = {
    "per": _sense("d20 at or under PER.", None),
    "sight": _sense("d20 at or under vision.", "sight", SightParams),
    "hearing": _sense("d20 at or under hearing.", "hearing", HearingParams),
    "smell": _sense("d20 at or under smell.", "smell"),
    "taste": _sense("d20 at or under taste.", "taste"),
    "touch": _sense("d20 at or under touch.", "touch"),
    "distance": _sense("Judge a distance, which is harder with one eye.", "sight", JudgeParams),
    "direction": _sense("Judge where a sound comes from, which is harder with one ear.", "hearing", JudgeParams),
    "mishear": each("Whether speech is misheard.", SpeechParams, _mishear),
    "detect-noise": _thief("Detect noise", "hearing", "detect_noise"),
    "find-traps": _thief("Find traps", None, "traps"),
    "remove-traps": _thief("Remove traps", None, "traps"),
    "proficiency": each("A proficiency, with any penalty for an impaired sense.", ProficiencyParams, _proficiency),
}
