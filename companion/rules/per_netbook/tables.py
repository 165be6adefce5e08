"""The netbook's tables."""

from typing import Literal, NamedTuple

AUTO, NEVER, IMPOSSIBLE = "auto", "never", "impossible"
Sense = Literal["sight", "hearing", "smell", "taste", "touch"]


class ScoreRow(NamedTuple):
    """What one score gives. Each column is read with its own sense."""

    acuity: str
    shift: int | None
    melee: int
    called: int | str
    ranged: int | str
    armour: int
    faintest: int | str
    """Decibels, or a description."""
    mishear: int
    detect_noise: int | str
    traps: int | str
    creeping: int | str
    """Read with the mover's Dexterity, and added to a listener's score."""


TABLE = {
    25: ScoreRow("subatomic particles", 4, 1, 3, 5, 2, "atoms moving", 0, AUTO, AUTO, NEVER),
    24: ScoreRow("atomic structure", 4, 1, 3, 4, 2, "any draught", 0, AUTO, AUTO, -50),
    23: ScoreRow("viruses", 4, 1, 3, 4, 2, "sun-warmed air", 0, AUTO, AUTO, -37),
    22: ScoreRow("1000x", 4, 1, 2, 4, 2, "insects moving", 0, AUTO, AUTO, -25),
    21: ScoreRow("500x", 3, 1, 2, 4, 2, "Tiny creatures moving", 0, AUTO, 99, -18),
    20: ScoreRow("100x", 3, 1, 2, 3, 2, "Small creatures moving", 0, 99, 80, -12),
    19: ScoreRow("50x", 3, 1, 2, 3, 2, "any creature moving", 0, 80, 60, -7),
    18: ScoreRow("20x", 3, 1, 2, 3, 2, 1, 0, 60, 40, -4),
    17: ScoreRow("10x", 2, 1, 1, 2, 1, 1, 0, 40, 20, -2),
    16: ScoreRow("4x", 2, 1, 1, 2, 1, 5, 0, 30, 10, -2),
    15: ScoreRow("2x", 1, 0, 1, 2, 1, 5, 0, 20, 5, -1),
    14: ScoreRow("2x", 1, 0, 1, 1, 0, 10, 0, 15, 0, -1),
    13: ScoreRow("20/15", 1, 0, 0, 1, 0, 10, 0, 10, 0, -1),
    12: ScoreRow("20/20", 0, 0, 0, 0, 0, 10, 0, 5, 0, 0),
    11: ScoreRow("20/20", 0, 0, 0, 0, 0, 10, 0, 5, 0, 0),
    10: ScoreRow("20/20", 0, 0, 0, 0, 0, 10, 0, 0, 0, 0),
    9: ScoreRow("20/20", 0, 0, 0, 0, 0, 10, 0, 0, 0, 0),
    8: ScoreRow("20/40", -1, 0, -1, -1, 0, 20, 5, -5, 0, 1),
    7: ScoreRow("20/60", -1, 0, -1, -2, -1, 40, 10, -10, -5, 2),
    6: ScoreRow("20/60", -1, -1, -3, -3, -1, 60, 15, -15, -10, 3),
    5: ScoreRow("20/120", -2, -1, -3, -5, -2, 90, 25, -25, -10, 5),
    4: ScoreRow("20/200", -2, -2, -5, -7, -2, 120, 35, -35, -20, 6),
    3: ScoreRow("20/400", -2, -4, -9, -10, -3, 150, 50, -50, -30, 10),
    2: ScoreRow("light levels only", -3, -8, -17, -18, -4, 200, 70, -70, -40, 14),
    1: ScoreRow(
        "very bright light only", -3, -12, -25, IMPOSSIBLE, -6, "a great wyrm's sonic breath", 95, -95, -50, 19
    ),
    0: ScoreRow("nothing", None, -18, IMPOSSIBLE, IMPOSSIBLE, -9, "nothing", 100, NEVER, NEVER, 0),
}
ARMOUR_GAPS_FROM, CLOSER_BAND_FROM = 17, 18
"""The vision at which a Quality weapon helps called shots."""
SEES_CREATURES_FROM = 3

MISSILE_AIM = dict(enumerate((-6, -4, -3, -2, -1, *[0] * 10, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5), start=1))
"""The Player's Handbook's missile adjustment, by Dexterity."""


class Race(NamedTuple):
    """A race's range of PER, and what it adds."""

    low: int = 0
    high: int = 25
    per: int = 0
    senses: dict[Sense, int] = {}


RACES = {
    "human": Race(3, 18),
    "elf": Race(4, 19, 1),
    "half-elf": Race(3, 19, 1),
    "dwarf": Race(2, 17, -1, {"taste": 1}),
    "gnome": Race(3, 19),
    "tinker-gnome": Race(3, 19, senses={"sight": 1}),
    "halfling": Race(3, 18, senses={"taste": 1}),
    "satyr": Race(per=2),
    "minotaur": Race(senses={"smell": 5}),
    "thri-kreen": Race(),
    "orc": Race(),
    "goblin": Race(),
}
AGES = {None: 0, "old": -1, "venerable": -2}

COLUMNS = ("movement", "spotted", "type", "id", "detail")
VISIBILITY = {
    "clear": (1500, 1000, 500, 100, 10),
    "mist": (1000, 500, 250, 30, 10),
    "light-fog": (500, 200, 100, 30, 10),
    "moderate-fog": (100, 50, 25, 15, 10),
    "dense-fog": (10, 10, 5, 5, 3),
    "twilight": (500, 300, 150, 30, 10),
    "full-moon": (100, 50, 30, 10, 5),
    "moonless": (50, 20, 10, 5, 3),
}
"""Yards."""


def yards(visibility: str, vision: int) -> tuple[float, ...]:
    """How far each column reaches for these eyes; nothing, for those that see no creature."""
    row, shift = VISIBILITY[visibility], TABLE[vision].shift
    if shift is None or vision < SEES_CREATURES_FROM:
        return ()
    last = len(row) - 1
    places = (column - shift for column in range(len(row)))
    return tuple(
        row[0] * (1 - at) if at < 0 else row[last] / 2 ** (at - last) if at > last else row[at] for at in places
    )


def threshold(hearing: int) -> float:
    """The faintest sound heard, in decibels. The rows that only describe one get 0 at the top and 250 at the foot."""
    faintest = TABLE[hearing].faintest
    if isinstance(faintest, int):
        return faintest
    return {0: float("inf"), 1: 250}.get(hearing, 0)


class ProficiencyPenalty(NamedTuple):
    """How a proficiency suffers when one of its senses is badly impaired."""

    penalty: int | None
    """None for one that takes no penalty, but is unusable once a sense is gone."""
    senses: tuple[Sense, ...] = ("sight",)
    helped: bool = True


IMPAIRED = 5
PROFICIENCIES = {
    "carpentry": ProficiencyPenalty(-2),
    "cobbling": ProficiencyPenalty(-2),
    "gem-cutting": ProficiencyPenalty(-2),
    "cooking": ProficiencyPenalty(-2, ("sight", "taste")),
    "tightrope-walking": ProficiencyPenalty(-2, helped=False),
    "tailoring": ProficiencyPenalty(-2, ("sight", "touch"), helped=False),
    "weaving": ProficiencyPenalty(-2, ("sight", "touch"), helped=False),
    "boat-piloting": ProficiencyPenalty(-4),
    "engineering": ProficiencyPenalty(-4),
    "fire-building": ProficiencyPenalty(-4),
    "fishing": ProficiencyPenalty(-4, ("sight", "touch")),
    "singing": ProficiencyPenalty(-4, ("hearing",)),
    "appraising": ProficiencyPenalty(-4, helped=False),
    "cryptography": ProficiencyPenalty(-4, helped=False),
    "survival": ProficiencyPenalty(-4, ("sight", "hearing"), helped=False),
    "deep-diving": ProficiencyPenalty(-8),
    "navigation": ProficiencyPenalty(-8),
    "reading/writing": ProficiencyPenalty(-8),
    "painting": ProficiencyPenalty(-8),
    "artistic-ability": ProficiencyPenalty(None),
    "blacksmithing": ProficiencyPenalty(None),
    "mining": ProficiencyPenalty(None),
    "weaponsmithing": ProficiencyPenalty(None),
    "tracking": ProficiencyPenalty(None, ("sight", "smell")),
}
