"""The creature is made up, and laid out as each kind of source copies."""

import pytest

from companion.importers.statblock import read_stat_block
from protocol.errors import Refusal
from tests.importers.scores import scores

HEAD = "Marsh Stalker\nLarge monstrosity, unaligned\nArmor Class 14 (natural armor)\nHit Points 52 (7d10 + 14)\n"
TAIL = """
Saving Throws Dex +6, Wis +2
Skills Perception +2, Stealth +9
Senses blindsight 10 ft., darkvision 120 ft., passive Perception 12
Languages —
Challenge 5 (1,800 XP)
Keen Hearing and Smell. It has advantage on Wisdom (Perception) checks that rely on hearing or smell.
Actions
Bite. The target must make a DC 13 Con save. A creature with truesight 60 ft. is immune."""
ROW = "STR DEX CON INT WIS CHA\n18 (+4) 16 (+3) 15 (+2) 3 (−4) 8 (−1) 6 (−2)"
COLUMN = "STR\n18 (+4)\nDEX\n16 (+3)\nCON\n15 (+2)\nINT\n3 (-4)\nWIS\n8 (-1)\nCHA\n6 (-2)"
MODERN = """Marsh Stalker
Large Monstrosity, Unaligned
AC 14 Initiative +3 (13)
HP 52 (7d10 + 14)
{}
Skills Perception +2, Stealth +9
Senses Blindsight 10 ft., Darkvision 120 ft.; Passive Perception 12
Languages None
CR 5 (XP 1,800; PB +3)
Traits
Keen Hearing. It has Advantage on checks to hear."""
LAYOUTS = {
    "2014 row": HEAD + ROW + TAIL,
    "2014 column": HEAD + COLUMN + TAIL,
    "2014 names then scores": HEAD + ROW.replace(" ", "\n") + TAIL,
    "tabs and Windows line ends": (HEAD + ROW.replace(" ", "\t") + TAIL).replace("\n", "\r\n\r\n").replace(" ", "\xa0"),
    "one line": (HEAD + ROW + TAIL).replace("\nKeen", ". Keen").replace("\n", " "),
    "wrapped PDF": (HEAD.upper() + ROW + TAIL)
    .replace("darkvision 120", "dark-\nvision\n120")
    .replace("ve Per", "ve\nPer"),
    "page clutter": "Home\nSkills\nSenses\nMonsters\n"
    + HEAD.replace("Stalker", "Stalker Legacy This is old")
    + COLUMN
    + TAIL,
    "Markdown": """___
> ## Marsh Stalker
>*Large monstrosity, unaligned*
> ___
>|STR|DEX|CON|INT|WIS|CHA|
>|:---:|:---:|:---:|:---:|:---:|:---:|
>|18 (+4)|16 (+3)|15 (+2)|3 (-4)|8 (-1)|6 (-2)|
> - **Skills:** [Perception](/skills#perception) +2, Stealth + 9
> - **Senses:** Blindsight 10 ft., [Darkvision](/senses) 120 feet, Passive Perception: 12
> - **Challenge** 5 (1,800 XP)
> ***Keen Hearing.*** It hears well.""",
    "2024 PDF": MODERN.format(
        "MOD SAVE MOD SAVE\nS tr 18 +4 +4 Dex 16 +3 +6 Con 15 +2 +2\nI nt 3 −4 −4 WIS 8 –1 +2 Cha 6 −2 −2"
    ),
    "2024 web": MODERN.format(
        "Mod\tSave\nSTR\t18\t+4\t+4\nDEX\t16\t+3\t+6\nCON\t15\t+2\t+2\nMod\tSave\nINT\t3\t-4\t-4\nWIS\t8\t-1\t+2\nCHA\t6\t-2\t-2"
    ),
    "2024 run together": MODERN.format("Str18+4+4\nDex16+3+6\nCon15+2+2\nInt3-4-4\nWis8-1+2\nCha6-2-2"),
    "2024 table": MODERN.format(
        "STR DEX CON INT WIS CHA\nScore 18 16 15 3 8 6\nMod +4 +3 +2 -4 -1 -2\nSave +4 +6 +2 -4 +2 -2"
    ),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_reads_the_same(text):
    token, account = read_stat_block(text, "dnd5e-2014")
    assert (token["name"], token["size"]) == ("Marsh Stalker", 10)
    assert token["senses"] == {"blindsight": 10, "darkvision": 120}
    assert token["stats"] == {
        "strength": 18,
        "dexterity": 16,
        "constitution": 15,
        "intelligence": 3,
        "wisdom": 8,
        "charisma": 6,
        "proficiency": 3,
        "passive": 12,
        "skills": ["perception", "stealth"],
        "expertise": ["stealth"],
        "traits": ["keen-hearing"],
    }
    assert account == [
        "Marsh Stalker: passive Perception 12, Stealth +9, keen-hearing, blindsight 10 ft, darkvision 120 ft."
    ]


@pytest.mark.parametrize("ruleset", ["perception-dc", "dnd5e-2014", "dnd5e-2024"])
def test_by_default_the_stats_suit_any_fifth_edition_system(ruleset):
    odd = LAYOUTS["2014 row"].replace("Stealth +9", "Stealth +7")
    assert scores(read_stat_block(odd)[0]["stats"], ruleset) == (12, 7)
    assert scores(read_stat_block(odd, ruleset)[0]["stats"], ruleset) == (12, 7)


def test_a_fragment_is_read_and_its_gaps_are_told():
    token, account = read_stat_block("Skills Perception +4\nSenses blindsight 30 ft. (blind beyond this radius)")
    assert (scores(token["stats"]), token["senses"], token["conditions"]) == ((14, 0), {"blindsight": 30}, ["blinded"])
    assert "Found no score for Dexterity or Wisdom, and took 10." in account


@pytest.mark.parametrize(
    "text",
    [
        "Senses Darkvision 120 ft. (unimpeded by magical Darkness); Passive Perception 11",
        "Senses darkvision 120 ft., passive Perception 11\nLanguages Infernal\nDevil’s Sight. It sees well.",
    ],
)
def test_devils_sight(text):
    assert read_stat_block(text)[0]["senses"] == {"darkvision": 120, "devils_sight": 120}


def test_a_second_stat_block_does_not_bleed_into_the_first():
    token, account = read_stat_block(HEAD + ROW + "\n" + LAYOUTS["2014 row"])
    assert (scores(token["stats"]), token.get("senses")) == ((9, 3), None)
    assert "Read only the first of several stat blocks." in account


@pytest.mark.parametrize(
    ("text", "code"),
    [("", "invalid"), ("Two eggs, one cup of flour", "invalid"), ("x" * 40_001, "too-large")],
    ids=["empty", "prose", "long"],
)
def test_other_text_is_refused(text, code):
    with pytest.raises(Refusal) as caught:
        read_stat_block(text)
    assert caught.value.code == code
