"""The rule interface. Its methods are the default rules; a system overrides those in which it differs.

Those for the senses are in `senses.py`, and those for sound in `hearing.py`.
A system is pure: it keeps no state, and takes all chance from the dice that it is handed.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar

from companion.facts import Cover, Facts
from companion.rules.effects import USUAL, Effect
from companion.rules.fields import Slug, about
from companion.rules.hearing import Hearing
from companion.rules.model import (
    LEVEL_NAMES,
    Act,
    Aim,
    Contest,
    Creature,
    Dice,
    Exposure,
    Finding,
    Hidden,
    Level,
    Member,
    Perception,
    Phase,
    Roll,
    S,
    Threat,
    Watcher,
)
from companion.rules.senses import ARMS_LENGTH, Sensing, grade_of, invisible, within
from protocol.base import Json, Record
from protocol.errors import Refusal
from protocol.results import Attacked, CharacterSheet, CheckResult, Factor, SheetLine
from protocol.scene import Zone

__all__ = [
    "ARMS_LENGTH",
    "COVER_WORDS",
    "OUT_OF_VIEW",
    "UNSEEN",
    "Check",
    "NoParams",
    "Options",
    "OptionsT",
    "System",
    "by_ear",
    "by_special_sense",
    "cover_factor",
    "grade_of",
    "invisible",
    "within",
]

COMMON_CONDITIONS = (
    *("asleep", "blinded", "burrowing", "dead", "deafened", "distracted", "ethereal"),
    *("flying", "invisible", "outlined", "petrified", "silent", "total-cover", "unconscious"),
)
UNSEEN = "The attacker is unseen by the target"
COVER_WORDS = {Cover.HALF: "half cover", Cover.THREE_QUARTERS: "three-quarters cover"}
OUT_OF_VIEW = "Out of view; a hider is heard only as it moves, or by a search"
_TESTED_UNSEEN = (Phase.STEP, Phase.SEARCH)


class Options(Record):
    """The options that every system has."""

    sharing: Annotated[
        Literal["presence", "location", "none"], Slug, about("Sharing", "What allies learn when one finds a hider.")
    ] = "presence"
    trust_totals: Annotated[bool, about("Trust totals", "Players may supply their own totals.")] = False


class NoParams(Record):
    """Takes nothing."""


OptionsT = TypeVar("OptionsT", bound=Options)


@dataclass(frozen=True, slots=True)
class Check:
    """A named check. `run(system, members, params, dice_for)` gets the params validated."""

    summary: str
    params: type[Record]
    run: Callable[[Any, Sequence[Member[Any]], Any, Callable[[str], Dice]], list[CheckResult]]
    wakes: bool = False
    """It is for waking up, so a sleeper can pass it."""


class System(Sensing[S], Hearing[S], Generic[S, OptionsT]):
    """One way of deciding who notices whom."""

    name: ClassVar[str]
    title: ClassVar[str]
    stats_model: ClassVar[type[Record]]
    options_model: ClassVar[type[Options]] = Options
    generate_model: ClassVar[type[Record]] = NoParams
    checks: ClassVar[Mapping[str, Check]] = {}
    usual_check: ClassVar[str | None] = None
    """The one to offer first, if that is not the first of `checks`."""
    words: ClassVar[tuple[str, ...]] = LEVEL_NAMES
    conditions: ClassVar[tuple[str, ...]] = ()
    """Those that it reads, besides the ones that every system does."""
    fields: ClassVar[Mapping[str, type[Record]]] = {}
    """What it adds to the things of each list, such as `zones`, and to `senses`. Every field needs a default."""
    effects: ClassVar[Mapping[str, Effect]] = USUAL
    """What `apply-effect` can start, by name."""
    events: ClassVar[tuple[str, ...]] = ()
    """Those that only some systems cause, for the trigger editor: its findings' `notes`, and `hide-failed`."""

    totals: ClassVar[bool] = True
    """Hides have totals, and objects need a `concealment` to be found. False where only observers roll."""
    secret_rolls: ClassVar[bool] = False
    """Players are not told their totals."""
    rolls_to_sneak: ClassVar[bool] = False
    """`sneak` makes a new roll, for which `given_sneak` takes the table's."""
    memos_end_with_a_hide: ClassVar[bool] = False
    """What observers remember of a creature, in `watcher.memo`, is dropped when it begins a new Hide."""
    spent_at: ClassVar[Level] = Level.LOCATED
    """The level that spends a Hide for an observer. Any rise to a lower one is a detection too."""
    found_by_all: ClassVar[bool] = False
    """One enemy finding a hider spends its Hide for everyone."""
    counts_heads: ClassVar[bool] = False
    """A group contests and searches as one, so a change to any member has them all judged again."""
    sees_motion: ClassVar[bool] = False
    """`Look.moving` matters, and a move ends with a STOP contest."""
    vanishes_to: ClassVar[Level] = Level.UNAWARE
    """What those who saw a creature turn invisible keep, until it moves."""

    def __init__(self, options: OptionsT) -> None:
        self.options = options

    @classmethod
    def all_conditions(cls) -> list[str]:
        return sorted({*COMMON_CONDITIONS, *cls.conditions})

    @property
    def together(self) -> float:
        """Where heads are counted: how near an ally must come for a member's contests to be held again."""
        return math.inf

    # Hiding.

    def may_hide(self, views: Sequence[tuple[Facts, Perception]]) -> bool:
        """Given how each foe that the hider sees perceives it."""
        return not views or not all(view.plain for _, view in views)

    def hides_openly(self, hider: Creature[S]) -> bool:
        """Whether it may hide whoever is watching, so that `may_hide` is not asked."""
        return False

    def must_be_sought(self, creature: Creature[S]) -> bool:
        """Whether a search contests it even when it is not hiding."""
        return False

    def roller(self, member: Member[S]) -> Creature[S]:
        """The creature as it makes its own rolls, with whatever its place imposes."""
        return member.creature

    def standing_in(self, creature: Creature[S], zones: Callable[[], Sequence[Zone]]) -> Creature[S]:
        """The creature with its `ground`, for its own rolls."""
        return creature

    def hide(self, hider: Creature[S], dice: Dice, total: int | None, ability: str | None, skill: str | None) -> Roll:
        """Roll to hide, or take a supplied total. It serves for hiding objects too."""
        return Roll()

    def attempt(
        self, actor: Creature[S], dice: Dice, total: int | None, ability: str | None, skill: str | None
    ) -> Roll:
        """Roll to act unnoticed."""
        return self.hide(actor, dice, total, ability, skill)

    def sneak(self, hider: Creature[S], hide: Roll, dice: Dice, distance: float) -> Roll:
        """The roll that a hider has from the start of a move."""
        return hide

    def rolled_anew(self, hide: Roll, sneak: Roll) -> bool:
        """Whether `sneak` made a new roll in place of `hide`, which the GM is then told of."""
        return sneak.total != hide.total

    def given_sneak(self, hide: Roll, total: int, distance: float) -> Roll:
        """The same, from a roll that was made at the table."""
        raise Refusal("invalid", f"Under `{self.name}` a hider does not roll to move.").worded(
            "Under these rules a hider does not roll to move."
        )

    def with_natural(self, roll: Roll, face: int | None) -> Roll:
        """A Hide, a Sneak or a search whose total was given, with what its d20 showed, if that is known."""
        return roll

    def exposure(self, hider: Creature[S], act: Act) -> Exposure:
        """What an act does to a Hide."""
        return Exposure.ENDS if act.kind == "attack" else Exposure.NONE

    def take_cover(self, has: Cover) -> Cover:
        """What a creature gets by making the most of the cover that it has."""
        raise Refusal("invalid", f"`{self.name}` has no action to take cover. The GM can give a token `cover`.").worded(
            "These rules have no action to take cover."
        )

    def divert(self, actor: Creature[S], dice: Dice, total: int | None, wary: Sequence[str]) -> Roll:
        """Roll for a diversion, which is a Hide that lasts a round. The `wary` saw it try one in the last minute."""
        raise Refusal("invalid", f"`{self.name}` has no action to create a diversion. Use `attempt` or `hide`.").worded(
            "These rules have no action to create a diversion."
        )

    def activity(self, creature: Creature[S]) -> str | None:
        """The title of what it does as it travels, if it does anything."""
        return None

    def travels_hidden(self, creature: Creature[S]) -> bool:
        """Whether it starts a Hide by itself as it sets off."""
        return False

    def search(
        self, members: Sequence[Member[S]], dice_for: Callable[[str], Dice], total: int | None
    ) -> dict[str, Roll]:
        """Each searcher's own roll, made before anything hidden is consulted. The first member leads."""
        return {member.id: Roll(total if member is members[0] else None) for member in members}

    def notice_range(self, observer: Member[S], subject: Hidden[S], phase: Phase, aimed: bool) -> float:
        """How near a hidden thing must be for `test` to be asked. `test` may not turn on exact distance otherwise."""
        return subject.notice

    def minds_light(self, observer: Creature[S]) -> bool:
        """Whether its contests turn on the light that it stands in, and so are held again when that changes."""
        return False

    def contest(self, contest: Contest[S]) -> list[Finding]:
        """One finding for each watcher, in order."""
        return [self.outright(contest, watcher) or self.test(contest, watcher) for watcher in contest.watchers]

    def outright(self, contest: Contest[S], watcher: Watcher[S]) -> Finding | None:
        """The finding, if it needs no test: plain view, a sense that cannot be fooled, or too far away."""
        view, subject, id = watcher.view, contest.subject, watcher.member.id
        if contest.phase is Phase.ATTEMPT:
            return None
        if subject.creature and view.plain:
            return Finding(id, view.level, view.sense, view.by_its_sense("In plain view"), plain=True)
        if subject.creature and view.felt:
            return Finding(id, view.level, "tremorsense", "Felt through the ground")
        reach = self.notice_range(watcher.member, subject, contest.phase, contest.aimed)
        if watcher.distance > reach:
            return Finding(id, summary=f"Beyond the {reach:g} ft within which it can be noticed")
        if self.totals and subject.roll.total is None:
            return Finding(id, summary="It has no concealment to beat, so only the GM can reveal it")
        return None

    def test(self, contest: Contest[S], watcher: Watcher[S]) -> Finding:
        """The system's own contest, for one watcher."""
        raise NotImplementedError

    # Creatures that come from other rules.

    @classmethod
    def is_kin(cls, other: "type[System[Any, Any]]") -> bool:
        """Whether another system's stats and Hide totals can be read under this one."""
        return cls.stats_model is other.stats_model and cls.totals == other.totals

    @classmethod
    def adopt_stats(cls, stats: Json, kin: "type[System[Any, Any]]", earlier: Json) -> Json:
        """A creature's stats under a system that `is_kin`, written for this one.

        `earlier` are those that it last had under this one, which may hold things that the other has no word for.
        """
        return stats

    # Combat and the character sheet.

    def attack(self, attacker: Member[S], aim: Aim) -> Attacked:
        """How the attack is rolled."""
        edge = -1 if aim.guessed else aim.unseen - (aim.level < Level.SEEN)
        cover = self.name_cover(aim)
        factors = [Factor(kind="advantage", why=UNSEEN)] if aim.unseen else []
        if aim.level < Level.SEEN:
            factors.append(Factor(kind="disadvantage", why="The attacker cannot see the target"))
        return Attacked(
            factors=factors,
            mode="advantage" if edge > 0 else "disadvantage" if edge < 0 else "normal",
            note=cover and f"The target has {cover}.",
        )

    def cover_against(self, aim: Aim) -> Cover:
        """The cover that an attacker knows its target to have. Any creature between them gives at least half."""
        return max(aim.seen_cover, Cover.HALF if aim.blockers else Cover.NONE)

    def name_cover(self, aim: Aim) -> str | None:
        """The target's cover in the game's terms, if it has any."""
        return COVER_WORDS.get(self.cover_against(aim))

    def surprise(self, member: Member[S], threat: Threat, dice: Dice) -> tuple[bool, str]:
        """Whether a creature is surprised, and why."""
        return (False, "It had noticed a threat") if threat.noticed else (True, "It had noticed no threat")

    def sheet(self, member: Member[S]) -> CharacterSheet:
        """Everything derived from a creature's stats. By default, the stats themselves."""
        stats: Any = member.creature.stats
        lines = [
            SheetLine(
                name=field.title or name,
                value=value if isinstance(value := getattr(stats, name), int | float) else str(value),
            )
            for name, field in self.stats_model.model_fields.items()
        ]
        first, *rest = lines or [SheetLine(name="Rules", value=self.title)]
        return CharacterSheet(passive=first, lines=rest)

    def generate(self, params: Any, dice: Dice) -> tuple[Json, str]:
        """Rolled-up stats, and how they came about."""
        raise Refusal("invalid", f"`{self.name}` has no way to roll up a character.").worded(
            "These rules have no way to roll up a character."
        )


def cover_factor(bonus: int, name: str, from_creature: bool) -> Factor:
    """What cover adds to the target's AC."""
    source = " from a creature in the way" if from_creature else ""
    return Factor(kind="cover", value=bonus, why=f"The target has {name}{source}")


def by_ear(contest: Contest[S], watcher: Watcher[S]) -> bool:
    """Whether hearing is tested: only as a hider moves, or in a search."""
    return watcher.view.heard and contest.phase in _TESTED_UNSEEN


def by_special_sense(contest: Contest[S], watcher: Watcher[S]) -> str:
    """The name of an imprecise special sense that is tested, on the same occasions as hearing. Empty if none is."""
    return watcher.view.sensed if contest.phase in _TESTED_UNSEEN else ""
