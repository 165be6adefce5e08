"""Finding creatures, and the figures that they come with under each system."""

import json

import pytest

from companion import bestiary
from companion.rules import registry
from companion.rules.crossing import for_system
from companion.rules.per_netbook.tables import RACES
from companion.rules.perception_score import CLASSES
from tests.importers.makers import SHARED
from tests.importers.scores import perception_check, scores
from tests.rules.helpers import SYSTEMS

FACTS = SHARED / "facts"
OLD_SCHOOL = ["perception-dc", "perception-score", "per-netbook", "necrocarcerus", "alacrity"]


def names(text, ruleset="dnd5e-2014"):
    return [entry.name for entry in bestiary.search(text, ruleset, 5)]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("gob", "Goblin"),
        (" GÖBLIN ", "Goblin"),
        ("dragon red adu", "Adult Red Dragon"),
        ("will o’ wisp", "Will-o'-Wisp"),
        ("owl bear", "Owlbear"),
        ("svirf", "Deep Gnome (Svirfneblin)"),
        ("rat", "Rat"),
    ],
)
def test_the_best_fit_comes_first(text, first):
    assert {names(text, ruleset)[0] for ruleset in (*SYSTEMS, "not-installed")} == {first}


def test_what_fits_nothing_finds_nothing():
    assert names("goblin dragon") == names("(*") == names("x" * 100_000) == []
    assert bestiary.find("gob", "pf2e") is bestiary.find("", "pf2e") is bestiary.find("Wolf", "pf2e", "nowhere") is None


def test_a_name_is_listed_once_from_the_edition_that_suits():
    def wolves(text, ruleset):
        return [entry.source for entry in bestiary.search(text, ruleset, 50) if entry.name == "Wolf"]

    assert wolves("wolf", "dnd5e-2024") == wolves("wolf 2024", "pf2e") == ["srd-5.2"]
    assert wolves("wolf", "pf2e") == wolves("SRD 5.1 wolf", "dnd5e-2024") == ["srd-5.1"]
    assert bestiary.find("grimlock", "dnd5e-2024", "srd-5.1").source == "srd-5.1"
    assert bestiary.find("goblin boss", "dnd5e-2014").source == "srd-5.2"


def test_a_note_says_that_the_title_is_that_of_the_rules():
    note = "Its stats are derived from fifth edition for the rules in use, called “Perception DC (Splat)”."
    assert note in bestiary.find("goblin", "perception-dc").notes


@pytest.mark.parametrize("ruleset", SYSTEMS)
def test_every_creature_has_valid_stats_and_keeps_some_under_other_rules(ruleset):
    entries = bestiary.search("", ruleset, 1000) + bestiary.search("2024", ruleset, 1000)
    assert len(entries) > 700
    for entry in entries:
        figures = entry.figures
        for system, stats in (figures.other_systems | {ruleset: figures.stats}).items():
            assert stats
            registry.find(system).stats_model.model_validate(stats)
        assert any("derived" in note for note in entry.notes) != ruleset.startswith("dnd5e")
        assert len(figures.model_dump_json(exclude_defaults=True)) < 1000
    wolf = bestiary.find("wolf", ruleset, "srd-5.1").figures
    assert all(for_system(wolf, ruleset, other).stats for other in SYSTEMS)
    for other in ("perception-dc", "dnd5e-2014", "dnd5e-2024"):
        stats = for_system(wolf, ruleset, other).stats
        assert (scores(stats, other), list(stats["traits"])) == ((13, 4), ["keen-hearing", "keen-smell"])


@pytest.mark.skipif(not FACTS.is_dir(), reason="the SRDs' figures are not here")
@pytest.mark.parametrize("ruleset", ["perception-dc", "dnd5e-2014", "dnd5e-2024"])
@pytest.mark.parametrize("source", ["srd-5.1", "srd-5.2"])
def test_the_figures_are_those_of_the_books(source, ruleset):
    found = {entry.name: entry.figures for entry in bestiary.search(source, ruleset, 1000)}
    for creature in json.loads((FACTS / f"{source}.json").read_bytes()):
        figures = found.pop(creature["name"])
        totals = (*scores(figures.stats, ruleset), perception_check(figures.stats, ruleset))
        assert totals == (creature["passive_perception"], creature["stealth"], creature["perception"])
        assert figures.senses.model_dump(exclude_defaults=True) == creature["senses"]
        assert ("blinded" in figures.conditions) == creature["blind_beyond"]
    assert not found


def test_unknown_rules_get_a_body_and_senses():
    ogre = bestiary.find("ogre", "not-installed")
    assert (ogre.figures.size, ogre.figures.speed, ogre.figures.senses.darkvision) == (10, 40, 60)
    assert not ogre.figures.stats and "no stats" in ogre.notes[0]


def test_each_system_offers_the_races_and_classes_of_its_tables():
    for race in RACES:
        assert bestiary.find(race, "per-netbook").figures.stats["race"] == race
    for calling in CLASSES:
        assert bestiary.find(calling, "perception-score").figures.stats["class"] == calling
    assert bestiary.find("ranger", "perception-score").figures.stats["perception"] == 15
    elf, dwarf = (bestiary.find(name, "per-netbook").figures.stats["per"] for name in ("elf", "dwarf"))
    assert (elf, dwarf) == (11, 9)
    assert bestiary.find("hireling", "necrocarcerus").figures.stats["role"] == "hireling"
    for ruleset in OLD_SCHOOL:
        senses = (bestiary.find(name, ruleset).figures.senses for name in ("fighter dwarf", "Thief"))
        assert [each.darkvision for each in senses] == [60, 0]
    assert bestiary.find("dwarf fighter", "dnd5e-2014") is None


def test_notes_name_what_is_left_to_the_gm():
    def noted(name, ruleset):
        return [note.partition(":")[0] for note in bestiary.find(name, ruleset).notes if "yours to play" in note]

    assert noted("xorn", "dnd5e-2014") == ["Treasure Sense"]
    assert noted("xorn", "alacrity") == ["Stone Camouflage", "Treasure Sense"]
    assert noted("wolf", "per-netbook") == []
    assert noted("wolf", "necrocarcerus") == ["Keen Hearing and Smell"]
