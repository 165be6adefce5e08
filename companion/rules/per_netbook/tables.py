"""The netbook's tables."""

from typing import Literal, NamedTuple

AUTO, NEVER, IMPOSSIBLE = "auto", "never", "impossible"
Sense = Literal["sight", "hearing", "smell", "taste", "touch"]


class Row(NamedTuple):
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
    25: Row("subatomic particles", 4, 1, 3, 5, 2, "atoms moving", 0, AUTO, AUTO, AUTO),
    24: Row("atomic structure", 4, 1, 3, 4, 2, "any draught", 0, AUTO, AUTO, -50),
    23: Row("viruses", 4, 1, 3, 4, 2, "sun-warmed air", 0, AUTO, AUTO, -37),
    22: Row("1000x", 4, 1, 2, 4, 2, "insects moving", 0, AUTO, AUTO, -25),
    21: Row("500x", 3, 1, 2, 4, 2, "Tiny creatures moving", 0, AUTO, 99, -18),
    20: Row("100x", 3, 1, 2, 3, 2, "Small creatures moving", 0, 99, 80, -12),
    19: Row("50x", 3, 1, 2, 3, 2, "any creature moving", 0, 80, 60, -7),
    18: Row("20x", 3, 1, 2, 3, 2, 1, 0, 60, 40, -4),
    17: Row("10x", 2, 1, 1, 2, 1, 1, 0, 40, 20, -2),
    16: Row("4x", 2, 1, 1, 2, 1, 5, 0, 30, 10, -2),
    15: Row("2x", 1, 0, 1, 2, 1, 5, 0, 20, 5, -1),
    14: Row("2x", 1, 0, 1, 1, 0, 10, 0, 15, 0, -1),
    13: Row("20/15", 1, 0, 0, 1, 0, 10, 0, 10, 0, -1),
    12: Row("20/20", 0, 0, 0, 0, 0, 10, 0, 5, 0, 0),
    11: Row("20/20", 0, 0, 0, 0, 0, 10, 0, 5, 0, 0),
    10: Row("20/20", 0, 0, 0, 0, 0, 10, 0, 0, 0, 0),
    9: Row("20/20", 0, 0, 0, 0, 0, 10, 0, 0, 0, 0),
    8: Row("20/40", -1, 0, -1, -1, 0, 20, 5, -5, 0, 1),
    7: Row("20/60", -1, 0, -1, -2, -1, 40, 10, -10, -5, 2),
    6: Row("20/60", -1, -1, -3, -3, -1, 60, 15, -15, -10, 3),
    5: Row("20/120", -2, -1, -3, -5, -2, 90, 25, -25, -10, 5),
    4: Row("20/200", -2, -2, -5, -7, -2, 120, 35, -35, -20, 6),
    3: Row("20/400", -2, -4, -9, -10, -3, 150, 50, -50, -30, 10),
    2: Row("light levels only", -3, -8, -17, -18, -4, 200, 70, -70, -40, 14),
    1: Row("very bright light only", -3, -12, -25, IMPOSSIBLE, -6, "a great wyrm's sonic breath", 95, -95, -50, 19),
    0: Row("nothing", None, -18, IMPOSSIBLE, IMPOSSIBLE, -9, "nothing", 100, NEVER, NEVER, 0),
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


class Craft(NamedTuple):
    """How a proficiency suffers when one of its senses is badly impaired."""

    penalty: int | None
    """None for one that takes no penalty, but is unusable once a sense is gone."""
    senses: tuple[Sense, ...] = ("sight",)
    helped: bool = True


IMPAIRED = 5
PROFICIENCIES = {
    "carpentry": Craft(-2),
    "cobbling": Craft(-2),
    "gem-cutting": Craft(-2),
    "cooking": Craft(-2, ("sight", "taste")),
    "tightrope-walking": Craft(-2, helped=False),
    "tailoring": Craft(-2, ("sight", "touch"), helped=False),
    "weaving": Craft(-2, ("sight", "touch"), helped=False),
    "boat-piloting": Craft(-4),
    "engineering": Craft(-4),
    "fire-building": Craft(-4),
    "fishing": Craft(-4, ("sight", "touch")),
    "singing": Craft(-4, ("hearing",)),
    "appraising": Craft(-4, helped=False),
    "cryptography": Craft(-4, helped=False),
    "survival": Craft(-4, ("sight", "hearing"), helped=False),
    "deep-diving": Craft(-8),
    "navigation": Craft(-8),
    "reading/writing": Craft(-8),
    "painting": Craft(-8),
    "artistic-ability": Craft(None),
    "blacksmithing": Craft(None),
    "mining": Craft(None),
    "weaponsmithing": Craft(None),
    "tracking": Craft(None, ("sight", "smell")),
}
