"""A stat block, and the score of each sense once race, age and injury are counted."""

from functools import cached_property
from typing import Annotated, Literal, Self, get_args

from pydantic import model_validator

from companion.rules.fields import FreeName, Slug, Stats, about, spelt_like, whole
from companion.rules.model import Creature
from companion.rules.per_netbook.tables import AGES, IMPAIRED, PROFICIENCIES, RACES, TABLE, Race, Sense
from companion.rules.system import Options

Score = Annotated[int, whole(0, 25)]
Pair = Annotated[int, whole(0, 2)]
RaceName = Annotated[
    Literal[
        "human", "elf", "half-elf", "dwarf", "gnome", "tinker-gnome", "halfling", "satyr", "minotaur", "thri-kreen",
        "orc", "goblin",
    ]
    | None,
    Slug,
    about("Race", "It bounds PER and may adjust a sense. Leave it out for any other creature."),
]  # fmt: skip
_LOOKALIKES = ("locksmithing",)
"""The game's own proficiencies that would be taken for a misspelling of one that these rules read."""
Proficiency = Annotated[FreeName, spelt_like("blind-fighting", "reading-lips", *PROFICIENCIES, *_LOOKALIKES)]


class PerStats(Stats):
    """PER, and how it is split among the senses."""

    per: Annotated[Score, about("PER", "From 0 to 25, with the race's modifier included. A deity has 19.")] = 10
    vision: Annotated[Score | None, about("Vision", "PER by default. With hearing and other, three times PER.")] = None
    hearing: Annotated[Score | None, about("Hearing", "PER by default.")] = None
    other: Annotated[Score | None, about("Other senses", "Smell, taste and touch. PER by default.")] = None
    specialty: Annotated[
        Literal["smell", "taste", "touch"] | None,
        Slug,
        about("Specialty", "The one that Other stands for; the rest stay at PER."),
    ] = None
    race: RaceName = None
    age: Annotated[Literal["old", "venerable"] | None, Slug, about("Age", "Takes 1 or 2 from sight and hearing.")] = (
        None
    )
    dexterity: Annotated[Score, about("Dexterity", "How quietly it creeps, and its own missile adjustment.")] = 10
    eyes: Annotated[Pair, about("Eyes", "How many work.")] = 2
    ears: Annotated[Pair, about("Ears", "How many work.")] = 2
    proficiencies: Annotated[
        tuple[Proficiency, ...],
        about("Proficiencies", "Any; Blind-fighting cancels attack penalties.", max_length=50),
    ] = ()
    levels_since_impaired: Annotated[
        Annotated[int, whole(0, 100)] | None,
        about("Levels since impaired", "0 for a new loss of sight or hearing. Leave it out for one who has adapted."),
    ] = None

    @model_validator(mode="after")
    def _possible(self) -> Self:
        split = [self.per if score is None else score for score in (self.vision, self.hearing, self.other)]
        if sum(split) != 3 * self.per:
            raise ValueError(
                f"vision, hearing and other must add up to three times PER, which is {3 * self.per}, "
                f"but {' + '.join(map(str, split))} = {sum(split)}"
            )
        race = RACES.get(self.race or "", Race())
        if not race.low <= self.per <= race.high:
            raise ValueError(f"the {self.race} race has PER {race.low} to {race.high}, not {self.per}")
        return self

    @cached_property
    def natural(self) -> dict[Sense, int]:
        """Each sense, before daylight and conditions, and not yet held between 0 and 25."""
        given: dict[Sense, int | None] = {"sight": self.vision, "hearing": self.hearing}
        organs: dict[Sense, int] = {"sight": self.eyes, "hearing": self.ears}
        scores = {}
        for sense in get_args(Sense):
            score = given.get(sense, self.other if self.specialty in (None, sense) else None)
            score = (self.per if score is None else score) + RACES.get(self.race or "", Race()).senses.get(sense, 0)
            if sense in organs:
                score = score + AGES[self.age] - 2 * (organs[sense] == 1) if organs[sense] else 0
            scores[sense] = score
        return scores


class PerOptions(Options):
    """The weather, and the table's choice of missile rule."""

    visibility: Annotated[
        Literal["clear", "mist", "light-fog", "moderate-fog", "dense-fog", "twilight", "full-moon", "moonless"],
        Slug,
        about("Visibility", "Light rain counts as mist, snow as light fog, and a blizzard as dense fog."),
    ] = "clear"
    missile_aim: Annotated[
        Literal["table", "dexterity"],
        Slug,
        about("Missile aim", "Read vision in the ranged column, or as if it were Dexterity."),
    ] = "table"


LOST = {"sight": "blinded", "hearing": "deafened"}


def score(creature: Creature[PerStats], sense: Sense | None, daylight: bool) -> int:
    """A sense as it is now, or PER itself."""
    stats = creature.stats
    if LOST.get(sense or "") in creature.conditions:
        return 0
    dazzled = daylight and stats.race in ("orc", "goblin")
    return min(max((stats.natural[sense] if sense else stats.per) - 2 * dazzled, 0), 25)


def motion_bonus(stats: PerStats) -> int:
    """A thri-kreen's eye for movement."""
    return 2 * (stats.race == "thri-kreen")


def armour(creature: Creature[PerStats], daylight: bool) -> int:
    """The AC benefit of keen sight, and the worse penalty for sight or hearing newly lost."""
    sight, hearing = (TABLE[score(creature, sense, daylight)].armour for sense in ("sight", "hearing"))
    levels = creature.stats.levels_since_impaired
    if not creature.conditions.isdisjoint(LOST.values()):
        levels = 0
    return max(sight, 0) + (0 if levels is None else min(min(sight, hearing) + levels, 0))


def proficiency_penalty(creature: Creature[PerStats], daylight: bool, name: str, helper: bool = False) -> int | None:
    """What an impaired sense costs a proficiency, or None if it cannot be used."""
    craft = PROFICIENCIES.get(name)
    if craft is None:
        return 0
    worst = min(score(creature, sense, daylight) for sense in craft.senses)
    if craft.penalty is None:
        return 0 if worst else None
    if worst > IMPAIRED:
        return 0
    return craft.penalty // 2 if helper and craft.helped else craft.penalty
