"""Players' files over the wire."""

import json

from tests.importers.heroes import pathbuilder, well_equipped
from tests.server.imports import bring


def test_a_hero_comes_from_a_file_or_a_long_paste_with_its_rules(gm):
    for hero, rules in ((well_equipped(), "dnd5e-2014"), (pathbuilder(), "pf2e")):
        filed = bring(gm, hero, "hero.json")
        pasted = gm.ask("read-stat-block", text=json.dumps(hero | {"notes": "lore " * 200_000}))
        assert (filed["scenes"], filed["written_for"], filed["token"]["group"]) == ([], rules, "party")
        assert pasted == {key: filed[key] for key in ("token", "account", "written_for")}
