"""`necrocarcerus`: perception belongs to the group, and is the number of those paying attention."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from companion.facts import Lighting, Obscurement
from companion.rules.checks import listed, no_roll, report, sheet_of, spelt
from companion.rules.dice import roll_under
from companion.rules.distance import feet_between
from companion.rules.effects import usual_with
from companion.rules.fields import Difficulty, Percent, Slug, Stats, about, whole
from companion.rules.model import Contest, Creature, Dice, Finding, Level, Member, Phase, Roll, Watcher
from companion.rules.system import Check, Options, System
from protocol.base import Feet, Record
from protocol.results import CharacterSheet, CheckResult

Sides = Annotated[int, whole(2, 100)]
PASSIVE_ONLY = "passive-only"
TOO_FAR = "Too far from the searchers to take part"
IN_THE_DARK = "in the dark"
INATTENTIVE = ("distracted", "blinded", "asleep", "unconscious", "petrified", "burrowing", "dead")


class NecroStats(Stats):
    """A creature's place in its group, and how well it hides."""

    role: Annotated[
        Literal["character", "ally", "hireling"], Slug, about("Role", "An ally is a named NPC. Hirelings do not count.")
    ] = "character"
    stealth: Annotated[
        Literal["unskilled", "skilled", "expert", "master"], Slug, about("Stealth", "The grade, which sets the die.")
    ] = "unskilled"
    hide_in_shadows: Annotated[Percent, about("Hide in Shadows", "The percent chance that it applies to a Hide.")] = 0


class StealthDice(Record):
    """The sides of each grade's die."""

    unskilled: Annotated[Sides, about("Unskilled", "The sides of its die.")] = 6
    skilled: Annotated[Sides, about("Skilled", "The sides of its die.")] = 8
    expert: Annotated[Sides, about("Expert", "The sides of its die.")] = 10
    master: Annotated[Sides, about("Master", "The sides of its die.")] = 12


class NecroOptions(Options):
    """The table's choices."""

    hirelings_count: Annotated[bool, about("Hirelings count", "They add to the group's score.")] = False
    together: Annotated[Feet, about("Together", "Feet within which members count as one party.")] = 60
    listening: Annotated[Difficulty, about("Listening", "What a search must exceed to hear through a closed door.")] = 6
    hide_in_shadows: Annotated[
        Literal["maximum", "reroll", "passive-only"],
        Slug,
        about(
            "Hide in Shadows", "On success: the die's highest face, the better of two rolls, or no d6 for searchers."
        ),
    ] = "reroll"
    stealth_dice: Annotated[StealthDice, about("Stealth dice", "The die for each grade.")] = Field(
        default_factory=StealthDice
    )


class OppositionParams(Record):
    """What the group is up against."""

    against: Annotated[Difficulty | None, about("Against", "A Stealth result or concealment, to be exceeded.")] = None


def _heads(summary: str, rolled: bool) -> Check:
    def run(
        system: "Necrocarcerus",
        members: Sequence[Member[NecroStats]],
        params: OppositionParams,
        dice: Callable[[str], Dice],
    ) -> list[CheckResult]:
        counting = system.counting(members)
        if not counting:
            return [no_roll("Nobody counts")]
        heads = max(len(system.party(member, counting)) for member in counting)
        faces = dice(members[0].id).roll("active", 6) if rolled else ()
        total, working = sum(faces) + heads, _working(heads, faces[0] if rolled else None)
        success = None
        if params.against is not None:
            success, working = total > params.against, f"{working}, to exceed {params.against}"
        terms = {"members who count": heads}
        return [report("d6" * rolled, faces, terms, working, target=params.against, total=total, success=success)]

    return Check(summary, OppositionParams, run)


def _working(heads: int, die: int | None) -> str:
    return f"Passive score {heads}" if die is None else f"Active check d6 {die} + {heads} who count = {die + heads}"


def _aided(creature: Creature[NecroStats], face: int, working: str) -> Roll:
    total = face + sum(creature.aid_terms.values())
    return Roll(total, f"{working}{spelt(creature.aid_terms)} = {total}" if creature.aid else working)


class Necrocarcerus(System[NecroStats, NecroOptions]):
    """A head count, or that and a d6, must exceed the Stealth result."""

    name = "necrocarcerus"
    title = "Necrocarcerus"
    stats_model = NecroStats
    options_model = NecroOptions
    checks = {
        "passive": _heads("The group's passive score.", rolled=False),
        "active": _heads("One d6 for the whole group, plus its passive score.", rolled=True),
        "tracking": _heads("An active check to follow a trail.", rolled=True),
    }
    usual_check = "active"
    effects = usual_with(stealth=2)
    counts_heads = True

    # Who counts.

    @property
    def together(self) -> float:
        return self.options.together

    def excuse(self, member: Member[NecroStats]) -> str | None:
        """Why a member does not count, if it does not."""
        creature = member.creature
        if creature.stats.role == "hireling" and not self.options.hirelings_count:
            return "a hireling"
        for state in INATTENTIVE if creature.conditions else ():
            if state in creature.conditions:
                return state
        if member.light < Lighting.DIM and not (
            creature.senses.blindsight
            or any(sense.precise and sense.range for sense in creature.senses.special)
            or self.grade(creature, member.light, Obscurement.NONE, 0)
        ):
            return IN_THE_DARK
        return None

    def counting(self, members: Sequence[Member[NecroStats]]) -> list[Member[NecroStats]]:
        """Those who are paying attention, and have light enough."""
        return [member for member in members if self.excuse(member) is None]

    def party(self, centre: Member[NecroStats], members: Sequence[Member[NecroStats]]) -> set[str]:
        """The ids of those near enough to count with this one."""
        together = self.together
        return {member.id for member in members if feet_between(member.at, centre.at) <= together}

    # Hiding.

    def sides(self, stats: NecroStats) -> int:
        """The Stealth die."""
        sides: int = getattr(self.options.stealth_dice, stats.stealth)
        return sides

    def hide(
        self, hider: Creature[NecroStats], dice: Dice, total: int | None, ability: str | None, skill: str | None
    ) -> Roll:
        chance, reading, sides = hider.stats.hide_in_shadows, self.options.hide_in_shadows, self.sides(hider.stats)
        if not chance or (total is not None and reading != PASSIVE_ONLY):
            return self.attempt(hider, dice, total, ability, skill)
        (face,) = roll_under(dice, "shadows", 100, 1, chance)
        shadows = f"Hide in Shadows {face} against {chance}%: {'success' if face <= chance else 'failure'}"
        if face > chance or reading == PASSIVE_ONLY:
            roll = self.attempt(hider, dice, total, ability, skill)
            return Roll(roll.total, f"{shadows}. {roll.summary}", detail=PASSIVE_ONLY if face <= chance else None)
        if reading == "maximum":
            return _aided(hider, sides, f"{shadows}. Stealth {sides}, the most on a d{sides}")
        faces = dice.roll("stealth", sides, 2)
        working = f"{shadows}. Stealth {max(faces)}, the better of {listed(faces)} on a d{sides}"
        return _aided(hider, max(faces), working)

    def attempt(
        self, actor: Creature[NecroStats], dice: Dice, total: int | None, ability: str | None, skill: str | None
    ) -> Roll:
        """Plain Stealth: shadows are no help to one who is seen."""
        if total is not None:
            return Roll(total, f"Stealth {total}, as given")
        sides = self.sides(actor.stats)
        (face,) = dice.roll("stealth", sides)
        return _aided(actor, face, f"Stealth {face} on a d{sides}")

    # Noticing.

    def search(
        self, members: Sequence[Member[NecroStats]], dice_for: Callable[[str], Dice], total: int | None
    ) -> dict[str, Roll]:
        """One roll for the leader's party. Those who are elsewhere have no total, and take no part."""
        leader = members[0]
        if total is None:
            (die,) = dice_for(leader.id).roll("active", 6)
            heads = len(self.party(leader, self.counting(members)))
            roll = Roll(die + heads, _working(heads, die), detail=die)
        else:
            roll = Roll(total, f"Active check {total}, as given")
        party = self.party(leader, members)
        return {member.id: roll if member.id in party else Roll() for member in members}

    def listens(self, listener: Member[NecroStats], search: Roll, dice: Dice) -> tuple[bool, str]:
        """The group's active check. Ears need no light, so a listener in the dark adds itself to a rolled one."""
        if search.total is None:
            return False, TOO_FAR
        score, working = search.total, search.summary
        if search.detail is not None and self.excuse(listener) == IN_THE_DARK:
            score += 1
            working = _working(score - search.detail, search.detail)
        heard = score > self.options.listening
        verb = "exceeds" if heard else "does not exceed"
        return heard, f"{working}, {verb} {self.options.listening} to hear through a door"

    def contest(self, contest: Contest[NecroStats]) -> list[Finding]:
        """Each counting member in range and view scores for its own party. On success, all of them in view find it."""
        findings, looking, scouts = {}, [], []
        for watcher in contest.watchers:
            id, settled = watcher.member.id, self.outright(contest, watcher)
            if settled and settled.level:
                findings[id] = settled
            elif excuse := self.excuse(watcher.member):
                findings[id] = Finding(id, summary=f"It does not count, being {excuse}")
            elif not watcher.view.sight:
                findings[id] = Finding(id, summary="Out of view, and hiders are not tested by ear")
            else:
                findings[id] = settled or Finding(id, summary=TOO_FAR)
                looking.append(watcher)
                if not settled and (watcher.search is None or watcher.search.total is not None):
                    scouts.append(watcher)
        counting = self.counting(contest.group()) if scouts else []
        for scout in scouts:
            party = self.party(scout.member, counting)
            verdict = self._verdict(contest, scout, len(party))
            if not verdict.level:
                if not findings[verdict.observer].level:
                    findings[verdict.observer] = verdict
                continue
            for watcher in looking:
                if (id := watcher.member.id) in party:
                    findings[id] = Finding(id, Level.SEEN, watcher.view.sense, verdict.summary, total=verdict.total)
            looking = [watcher for watcher in looking if watcher.member.id not in party]
            if not looking:
                break
        return list(findings.values())

    def _verdict(self, contest: Contest[NecroStats], scout: Watcher[NecroStats], heads: int) -> Finding:
        roll, search, id = contest.subject.roll, scout.search, scout.member.id
        assert roll.total is not None
        against = f"{'Stealth' if contest.subject.creature else 'concealment'} {roll.total}"
        score, working = heads, _working(heads, None)
        if contest.phase is Phase.SEARCH:
            shadowed = roll.detail == PASSIVE_ONLY
            if search is None:
                odds = Fraction(sum(heads + (0 if shadowed else die) > roll.total for die in range(1, 7)), 6)
                return Finding(id, summary=f"A search by {heads} who count must exceed {against}", odds=odds)
            if shadowed:
                working += " (no d6 against Hide in Shadows)"
            elif search.detail is None:
                score, working = search.total or 0, search.summary
            else:
                score, working = search.detail + heads, _working(heads, search.detail)
        if score > roll.total:
            return Finding(id, Level.SEEN, summary=f"{working}, exceeds {against}", total=score)
        return Finding(id, summary=f"{working}, does not exceed {against}", total=score)

    def sheet(self, member: Member[NecroStats]) -> CharacterSheet:
        stats, excuse = member.creature.stats, self.excuse(member)
        return sheet_of(
            {
                "Adds to its group's score": int(excuse is None),
                "Counts": f"no, being {excuse}" if excuse else "yes",
                "Stealth die": f"d{self.sides(stats)}",
                "Hide in Shadows (%)": stats.hide_in_shadows,
                "Hide in Shadows reading": self.options.hide_in_shadows,
            }
        )
