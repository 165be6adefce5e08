"""Stats, degrees of success, and the checks made off the map."""

from enum import IntEnum
from typing import Annotated, Any, Literal, get_args

from companion.facts import Cover
from companion.rules.checks import each, report, worked
from companion.rules.fields import Adjustment, Difficulty, Slug, Stats, about, whole
from companion.rules.model import Dice, Member
from companion.rules.system import Check
from protocol.base import Record
from protocol.results import CheckResult

COVER_BONUS = {Cover.NONE: 0, Cover.HALF: 2, Cover.THREE_QUARTERS: 4, Cover.TOTAL: 4}
CONCEALED_DC, HIDDEN_DC = 5, 11
Modifier = Annotated[int, whole(-10, 100)]
Rank = Literal["untrained", "trained", "expert", "master", "legendary"]
RANKS: tuple[Rank, ...] = get_args(Rank)


class Degree(IntEnum):
    """How well a check went."""

    CRITICAL_FAILURE = 0
    FAILURE = 1
    SUCCESS = 2
    CRITICAL_SUCCESS = 3

    @property
    def word(self) -> str:
        return self.name.lower().replace("_", " ")


_DEGREES = tuple(Degree)


def degree(total: int, dc: int, die: int | None) -> Degree:
    """Ten over or under is critical, and a natural 20 or 1 shifts the result one step."""
    step = (total > dc - 10) + (total >= dc) + (total >= dc + 10) + (die == 20) - (die == 1)
    return _DEGREES[min(max(step, 0), 3)]


def natural(die: int | None) -> str:
    """A note for a summary, if the die shifted the result."""
    return f" (a natural {die})" if die in (1, 20) else ""


class PfStats(Stats):
    """Modifiers. Each DC is 10 more."""

    perception: Annotated[Modifier, about("Perception", "The modifier; its DC is 10 more.")] = 0
    stealth: Annotated[Modifier, about("Stealth", "The modifier; its DC is 10 more.")] = 0
    deception: Annotated[Modifier, about("Deception", "The modifier, to Create a Diversion.")] = 0
    perception_rank: Annotated[
        Rank, Slug, about("Perception rank", "Some hazards can be found only from a certain rank up.")
    ] = "trained"
    activity: Annotated[
        Literal["avoid-notice", "search"] | None,
        Slug,
        about("Exploration activity", "What it does as it travels, outside combat."),
    ] = None

    @property
    def perception_dc(self) -> int:
        return 10 + self.perception

    @property
    def stealth_dc(self) -> int:
        return 10 + self.stealth


class Hazard(Record):
    """What an object or a secret door has."""

    proficiency: Annotated[
        Rank | None, Slug, about("Least proficiency", "Only one who searches, with this Perception rank, can find it.")
    ] = None


class DcParams(Record):
    """A check against a DC."""

    dc: Annotated[Difficulty | None, about("DC", "The total to meet, if there is one.")] = None
    modifier: Adjustment = 0


class FlatParams(Record):
    """A flat check."""

    dc: Annotated[int, whole(1, 21), about("DC", "5 against a concealed target, 11 against a hidden one.")] = HIDDEN_DC


def _check(summary: str, stat: str) -> Check:
    def run(system: Any, member: Member[PfStats], params: DcParams, dice: Dice) -> CheckResult:
        faces = dice.roll("check", 20)
        terms = {stat.title(): getattr(member.creature.stats, stat), "circumstances": params.modifier}
        terms |= member.creature.aid_terms if stat == "stealth" else {}
        total, working = faces[0] + sum(terms.values()), f"d20 {worked(faces[0], terms)}"
        if params.dc is None:
            return report("d20", faces, terms, working, total=total)
        result, working = degree(total, params.dc, faces[0]), f"{working}, against DC {params.dc}"
        success = result >= Degree.SUCCESS
        return report("d20", faces, terms, working, target=params.dc, total=total, success=success, outcome=result.word)

    return each(summary, DcParams, run)


def _flat(system: Any, member: Member[PfStats], params: FlatParams, dice: Dice) -> CheckResult:
    (die,) = dice.roll("flat", 20)
    working = f"d20 {die}, against DC {params.dc}"
    return report("d20", [die], {}, working, target=params.dc, total=die, success=die >= params.dc)


CHECKS = {
    "perception": _check("A Perception check, or Initiative.", "perception"),
    "stealth": _check("A Stealth check, or Initiative for one who was Avoiding Notice.", "stealth"),
    "flat": each("A flat check, to target what is concealed or hidden.", FlatParams, _flat),
}
