"""What the GM is told of why a hider was found, and of the rolls behind it."""

import pytest

from tests.helpers import detections, do
from tests.rules.helpers import SYSTEMS, token, under, zone


@pytest.mark.parametrize("ruleset", SYSTEMS)
def test_a_find_in_fog_names_the_sense_that_made_it(ruleset):
    tobin = token("tobin", senses={"blindsight": 10, "hearing": 0}, group="party")
    game = under(ruleset, tobin, token("crawler", 200), zones=[zone("fog", -50, 250, obscures="heavy")])
    do(game, "hide", token="crawler", force=True)
    do(game, "put", tokens=[{"id": "crawler", "cover": "none"}])
    [line] = (each["line"] for each in detections(do(game, "move", token="tobin", path=[[192, 0]], teleport=True)))
    assert line["text"] == "Tobin senses crawler by blindsight."
    assert "blindsight" in line["why"][0]
