"""Every row of the netbook's tables, copied here column by column, from score 0 up to 25."""

import pytest

from tests.rules.helpers import alone, check, sheet_of

PER = "per-netbook"
COLUMNS = {
    "Column shift": "blind -3 -3 -2 -2 -2 -1 -1 -1 0 0 0 0 1 1 1 2 2 3 3 3 3 4 4 4 4",
    "Melee attacks": "-18 -12 -8 -4 -2 -1 -1 0 0 0 0 0 0 0 0 0 1 1 1 1 1 1 1 1 1 1",
    "Called shots": "impossible -25 -17 -9 -5 -3 -3 -1 -1 0 0 0 0 0 1 1 1 1 2 2 2 2 2 3 3 3",
    "Ranged attacks": "impossible impossible -18 -10 -7 -5 -3 -2 -1 0 0 0 0 1 1 2 2 2 3 3 3 4 4 4 4 5",
    "AC (positive is better)": "-9 -6 -4 -3 -2 -2 -1 -1 0 0 0 0 0 0 0 1 1 1 2 2 2 2 2 2 2 2",
    "Mishears foreign speech (%)": "100 95 70 50 35 25 15 10 5" + " 0" * 17,
    "Detect noise (%)": "never -95 -70 -50 -35 -25 -15 -10 -5 0 0 5 5 10 15 20 30 40 60 80 99" + " auto" * 5,
    "Find and remove traps (%)": "never -50 -40 -30 -20 -10 -10 -5 0 0 0 0 0 0 0 5 10 20 40 60 80 99" + " auto" * 4,
    "To hear it creep by": "0 19 14 10 6 5 3 2 1 0 0 0 0 -1 -1 -1 -2 -2 -4 -7 -12 -18 -25 -37 -50 never",
}
ACUITY = (
    "nothing|very bright light only|light levels only|20/400|20/200|20/120|20/60|20/60|20/40|20/20|20/20|20/20|20/20|"
    "20/15|2x|2x|4x|10x|20x|50x|100x|500x|1000x|viruses|atomic structure|subatomic particles"
)
FAINTEST = [
    *("nothing", "a great wyrm's sonic breath"),
    *(f"{level} dB" for level in (200, 150, 120, 90, 60, 40, 20, 10, 10, 10, 10, 10, 10, 5, 5, 1, 1)),
    *("any creature moving", "Small creatures moving", "Tiny creatures moving", "insects moving"),
    *("sun-warmed air", "any draught", "atoms moving"),
]
AIM = {1: -6, 2: -4, 3: -3, 4: -2, 5: -1, 6: 0, 15: 0, 16: 1, 17: 2, 18: 2, 19: 3, 20: 3, 21: 4, 23: 4, 24: 5, 25: 5}


@pytest.mark.parametrize("score", range(26))
def test_the_table(score):
    sheet = sheet_of(alone(PER, per=score, dexterity=score, levels_since_impaired=0))
    assert {name: str(sheet[name]).lstrip("+") for name in COLUMNS} == {
        name: column.split()[score] for name, column in COLUMNS.items()
    }
    assert (sheet["Acuity"], sheet["Faintest sound"]) == (ACUITY.split("|")[score], FAINTEST[score])
    assert ("With a Quality piercing weapon" in sheet, "With a Quality missile weapon" in sheet) == (
        score > 16,
        score > 17,
    )


@pytest.mark.parametrize(("score", "adjustment"), AIM.items())
def test_missile_aim_as_dexterity(score, adjustment):
    sheet = sheet_of(alone(PER, {"missile_aim": "dexterity"}, per=score, dexterity=score))
    assert int(sheet["Ranged attacks"]) == int(sheet["Ranged attacks, for Dexterity"]) == adjustment


@pytest.mark.parametrize(
    ("visibility", "vision", "yards"),
    [
        ("clear", 10, [1500, 1000, 500, 100, 10]),
        ("mist", 10, [1000, 500, 250, 30, 10]),
        ("light-fog", 10, [500, 200, 100, 30, 10]),
        ("moderate-fog", 10, [100, 50, 25, 15, 10]),
        ("dense-fog", 10, [10, 10, 5, 5, 3]),
        ("twilight", 10, [500, 300, 150, 30, 10]),
        ("full-moon", 10, [100, 50, 30, 10, 5]),
        ("moonless", 10, [50, 20, 10, 5, 3]),
        ("clear", 13, [3000, 1500, 1000, 500, 100]),
        ("clear", 25, [7500, 6000, 4500, 3000, 1500]),
        ("clear", 8, [1000, 500, 100, 10, 5]),
        ("clear", 3, [500, 100, 10, 5, 2.5]),
        ("clear", 2, [0, 0, 0, 0, 0]),
    ],
)
def test_visibility(visibility, vision, yards):
    sheet = sheet_of(alone(PER, {"visibility": visibility}, per=vision))
    assert [value for name, value in sheet.items() if name.startswith("Visibility")] == yards


def impaired(sense, score):
    """A creature with one low sense, and the rest above 5."""
    low = {"sight": {"vision": score}, "hearing": {"hearing": score}}.get(sense, {"other": score, "specialty": sense})
    return alone(PER, **low, **{"hearing" if sense == "sight" else "vision": 20 - score})


@pytest.mark.parametrize(
    ("names", "senses", "penalty", "helped"),
    [
        ("carpentry,cobbling,Gem Cutting", "sight", -2, -1),
        ("cooking", "sight taste", -2, -1),
        ("tightrope walking", "sight", -2, -2),
        ("tailoring,weaving", "sight touch", -2, -2),
        ("boat piloting,engineering,fire building", "sight", -4, -2),
        ("fishing", "sight touch", -4, -2),
        ("singing", "hearing", -4, -2),
        ("appraising,cryptography", "sight", -4, -4),
        ("survival", "sight hearing", -4, -4),
        ("deep diving,navigation,reading/writing,painting", "sight", -8, -4),
        ("artistic ability,blacksmithing,mining,weaponsmithing", "sight", None, None),
        ("tracking", "sight smell", None, None),
        ("etiquette", "", 0, 0),
    ],
)
def test_proficiencies(names, senses, penalty, helped):
    for sense in ("sight", "hearing", "smell", "taste", "touch"):
        poor, fair = (impaired(sense, score) for score in ((0, 1) if penalty is None else (5, 6)))
        for name in names.split(","):
            targets = [
                check(poor, "proficiency", name=name, score=15, helper=helper)["target"] for helper in (False, True)
            ]
            if sense not in senses:
                assert targets == [15, 15]
            else:
                assert targets == ([None, None] if penalty is None else [15 + penalty, 15 + helped])
            assert check(fair, "proficiency", name=name, score=15)["target"] == 15
