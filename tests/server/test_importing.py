"""What an import does to the campaign: which scene it becomes, what it keeps, and under which rules."""

import hashlib
import json
import unicodedata

import pytest

from companion.server.startup import load_scenes
from tests.importers.makers import fixture, foundry, scene_of
from tests.importers.makers import uvtt as plan
from tests.importers.scores import scores
from tests.importers.test_likeness import GROUND, SQUARE, UPPER
from tests.importers.test_portals import OPENING
from tests.server.games import b64, hall, png
from tests.server.imports import (
    TRAP,
    another_server,
    assert_edits_stand,
    bring,
    export,
    ids,
    nudged,
    outcomes,
    refusal,
)
from tests.server.imports import cellar as cellar


@pytest.fixture
def gm(bench):
    return bench.gm


def as_first_released(bench, document):
    """A scene as the first release left an import: with the bare document as all that it remembers."""
    bench.gm.ask("create-scene", document=document)
    bench.core.perform(lambda transaction: transaction.set_import_source(document["id"], document))


def test_a_player_learns_nothing_from_a_secret_door_being_nudged(bench, gm, cellar):
    player = bench.join(gm.ask("create-seat", name="ann", role="player", scene="cellar", tokens=["mira"])["key"])
    assert player.ask("subscribe", scene="cellar")["snapshot"]["walls"] == []
    assert outcomes(bring(gm, nudged(cellar))) == [("cellar", "updated")]
    assert [frame for frame in player.frames if frame["type"] == "update"] == []
    bench.reopen()
    assert outcomes(bring(bench.gm, nudged(cellar))) == [("cellar", "updated")]
    assert_edits_stand(bench.gm, door_at=15.1)


# Never on a guess.


def test_another_picture_of_the_same_name_and_size_gets_a_scene_of_its_own(gm):
    found = [outcomes(bring(gm, png(colour), "map.png", width=40))[0] for colour in ("red", "blue", "red", "blue")]
    scenes = ["map-picture", "map-picture-2"]
    assert found == [(scene, outcome) for outcome in ("added", "unchanged") for scene in scenes]
    assert export(gm, "map-picture")["image"]["data"] == b64(png("red"))


def test_another_floor_gets_a_scene_of_its_own_and_each_floor_then_updates_its_own(gm):
    bring(gm, plan(SQUARE, *GROUND))
    before = export(gm)
    assert outcomes(bring(gm, plan(SQUARE, *UPPER))) == [("cellar-2", "added")]
    assert outcomes(bring(gm, plan(SQUARE, *UPPER, [(20, 80), (30, 80)]))) == [("cellar-2", "updated")]
    assert export(gm) == before


def test_a_doubt_can_be_left_to_the_gm_who_has_three_answers(gm):
    bring(gm, plan(SQUARE, *GROUND))
    gm.ask("put", scene="cellar", objects=[TRAP])
    before, upper = export(gm), plan(SQUARE, *UPPER)
    asked = bring(gm, upper, mode="ask")
    assert (asked["scenes"], outcomes(asked), export(gm)) == ([], [("cellar", "undecided")], before)
    assert asked["placed"][0]["choices"] == ["beside", "update", "replace"]

    assert outcomes(bring(gm, upper, mode="update", scene="cellar")) == [("cellar", "updated")]
    assert (ids(gm, "objects"), len(ids(gm, "walls"))) == ({"pit"}, 4 + 2 + 3)
    assert outcomes(bring(gm, upper, mode="ask")) == [("cellar", "unchanged")]
    assert outcomes(bring(gm, upper, mode="beside")) == [("cellar-2", "added")]
    assert outcomes(bring(gm, upper, mode="replace", scene="cellar")) == [("cellar", "replaced")]
    assert ids(gm, "objects") == set()


def test_a_renamed_file_updates_the_scene_that_it_is_told_to_and_is_known_from_then_on(gm, cellar):
    bring(gm, nudged(cellar), "final v2.dd2vtt", mode="update", scene="cellar")
    assert outcomes(bring(gm, nudged(cellar), "final v2.dd2vtt")) == [("cellar", "updated")]
    assert_edits_stand(gm, door_at=15.1)


def test_a_map_updates_a_scene_made_by_hand_only_when_told_and_removes_nothing(gm):
    gm.ask("create-scene", document=hall("cellar", walls=[{"id": "mine", "a": [10, 10.2], "b": [90, 10.2]}]))
    assert outcomes(bring(gm, plan(SQUARE), mode="ask")) == [("cellar", "undecided")]
    bring(gm, plan(SQUARE), mode="update")
    assert ("mine" in ids(gm, "walls"), len(ids(gm, "walls")), ids(gm, "tokens")) == (True, 4, {"mira", "ogre"})


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        ({"scene": "a"}, "invalid", "`scene` needs the `mode`"),
        ({"mode": "replace", "scene": "a"}, "invalid", "Pick one with `only`"),
        ({"mode": "replace", "scene": "c", "only": "a"}, "not-found", "No scene 'c'"),
        ({"only": "c"}, "not-found", "no scene with the id 'c'"),
        ({"mode": "over"}, "invalid", "mode"),
    ],
)
def test_a_request_that_cannot_be_met_changes_nothing(bench, gm, fields, code, words):
    gm.ask("create-scene", document=hall("a", ambient="dark"))
    error = refusal(gm, [hall("a"), hall("b")], **fields)
    assert (error["code"], words in error["message"]) == (code, True)
    assert (list(bench.core.campaign.scenes), export(gm, "a")["ambient"]) == (["a"], "dark")


# Exports.


@pytest.mark.parametrize("kind", ["export", "written"])
@pytest.mark.parametrize("taken", ["no", "by the same", "by another"])
def test_serving_a_document_at_each_start_makes_no_more_copies_and_follows_its_edits(bench, tmp_path, kind, taken):
    document, file = hall("cellar"), tmp_path / "cellar.json"
    if kind == "export":
        (other := another_server()).ask("create-scene", document=document)
        document = export(other)
    if taken != "no":
        bench.gm.ask("create-scene", document=hall("cellar", ambient="dark" if taken == "by another" else "bright"))
    scenes = ["cellar", "cellar-2"] if taken == "by another" else ["cellar"]
    for start in range(3):
        file.write_text(json.dumps(document | {"objects": [TRAP] * (start == 2)}), encoding="utf-8")
        bench.reopen()
        load_scenes(bench.core, [file])
        assert list(bench.core.campaign.scenes) == scenes
        bench.gm.ask("put", scene=scenes[-1], lights=[{"id": f"torch-{start}", "at": [1, 1]}])
    assert (len(ids(bench.gm, "lights", scenes[-1])), ids(bench.gm, "objects", scenes[-1])) == (3, {"pit"})


def test_a_document_is_known_however_the_accents_of_its_id_are_written(gm):
    found = [outcomes(bring(gm, hall(unicodedata.normalize(form, "café"))))[0] for form in ("NFC", "NFD")]
    assert found == [("café", "added"), ("café", "unchanged")]


# What the first release left behind.


def test_an_old_export_is_not_taken_for_its_map(gm, cellar):
    old = {key: value for key, value in export(gm).items() if key != "source"}
    bring(other := another_server(), old)
    assert outcomes(bring(other, cellar, mode="ask")) == [("cellar", "undecided")]
    bring(other, nudged(cellar), mode="update")
    assert {"id": "torch", "at": [9, 9], "dim": 20} in export(other)["lights"]
    assert ids(other, "objects") == {"pit"}
    assert [wall["a"][0] for wall in export(other)["walls"] if wall.get("secret")] == [15.05]


def test_an_export_that_the_first_release_imported_loses_nothing_to_the_map(bench, gm, cellar):
    old = {key: value for key, value in export(gm).items() if key not in ("source", "image")} | {"ambient": "dim"}
    gm.ask("delete-scene", scene="cellar")
    as_first_released(bench, old)
    assert outcomes(bring(gm, nudged(cellar))) == [("cellar", "updated")]
    assert {"id": "torch", "at": [9, 9], "dim": 20} in export(gm)["lights"]
    assert (ids(gm, "objects"), export(gm)["ambient"]) == ({"pit"}, "dim")
    assert [wall["a"][0] for wall in export(gm)["walls"] if wall.get("secret")] == [15.05]


def test_a_map_that_the_first_release_numbered_is_still_followed(bench, gm):
    data = fixture("cellar.dd2vtt") | {"image": ""}
    as_first_released(bench, scene_of(data, filename="cellar.dd2vtt").plain() | {"id": "cellar-2"})
    data["lights"][0]["range"] = 2
    assert outcomes(bring(gm, data)) == [("cellar-2", "updated")]
    assert export(gm, "cellar-2")["lights"][0]["dim"] == 10


@pytest.mark.parametrize(("name", "old_id"), [("Vampire ambush", "vampire-ambush"), ("Gele\u0301e", "gele-e")])
def test_a_foundry_scene_under_its_old_id_is_recognised_and_gets_its_label(bench, gm, name, old_id):
    prisoner = {"_id": "prisoner", "name": "Aldo", "x": 0, "y": 0, "disposition": 1, "actorLink": True}
    walls = [{"_id": id * 16, "c": [x, 0, x, 900]} for id, x in (("z", 200), ("a", 400))]
    data = foundry(_id=None, name=name, walls=walls, tokens=[prisoner | {"actor": {"type": "npc"}}])
    old = scene_of(data).plain() | {"id": old_id}
    old["tokens"][0]["group"] = "party"
    as_first_released(bench, old)
    result = bring(gm, data | {"name": unicodedata.normalize("NFC", name), "navName": "A quiet chapel"})
    assert outcomes(result) == [(old_id, "updated")]
    assert (export(gm, old_id)["label"], export(gm, old_id)["tokens"][0].get("group")) == ("A quiet chapel", None)
    assert any("the name that its label hides" in line for line in result["account"]) == (old_id == "vampire-ambush")
    assert outcomes(bring(gm, data | {"navName": "A quiet chapel"})) == [(old_id, "unchanged")]


def test_players_get_neither_a_foundry_scenes_name_nor_its_prisoner(bench, gm):
    linked = {"y": 400, "disposition": 1, "actorLink": True}
    tokens = [linked | {"_id": "mira", "x": 0}, linked | {"_id": "p", "name": "Aldo", "x": 1800}]
    wall = {"c": [1000, -900, 1000, 2000]}
    data = foundry(_id=None, name="Vampire ambush", navName="A quiet chapel", walls=[wall], tokens=tokens)
    (scene,) = bring(gm, data, "vampire-ambush.json")["scenes"]
    player = bench.join(gm.ask("create-seat", name="ann", role="player", scene=scene, tokens=["mira"])["key"])
    assert player.ask("subscribe", scene=scene)["snapshot"]["name"] == "A quiet chapel"
    assert not any(secret in str(player.frames).lower() for secret in ("vampire", "aldo"))


# Rules.


@pytest.mark.parametrize(
    "data", [plan(SQUARE), foundry(), hall("cellar"), png()], ids=["uvtt", "foundry", "own", "png"]
)
def test_a_scene_that_names_no_rules_follows_those_in_use(bench, gm, data):
    gm.ask("create-scene", document=hall("keep", name="The keep", ruleset="dnd5e-2024"))
    gm.ask("create-seat", name="ann", role="player", scene="keep", tokens=["mira"])
    gm.ask("create-scene", document=hall("trial", ruleset="pf2e"))
    bench.reopen()
    result = bring(bench.gm, data, width=40)
    assert export(bench.gm, result["scenes"][0])["ruleset"] == "dnd5e-2024"
    assert result["account"][-1].endswith("Its rules are 5e (2024 rules), like those of the scene 'The keep'.")


def test_the_rules_of_the_scene_on_show_come_first_and_else_those_last_used(bench, gm):
    def rules(client, **fields):
        return export(gm, bring(client, plan(SQUARE), mode="beside", **fields)["scenes"][0])["ruleset"]

    for id, ruleset in (("a", "dnd5e-2014"), ("b", "pf2e")):
        gm.ask("create-scene", document=hall(id, ruleset=ruleset))
    (screen := bench.join("gm")).ask("subscribe", scene="a")
    assert [rules(gm), rules(screen), rules(screen, ruleset="Alacrity")] == ["pf2e", "dnd5e-2014", "alacrity"]


def test_a_files_creatures_get_stats_for_the_rules_in_use_and_choose_only_if_none_are(gm):
    adventure = {"name": "Tale", "scenes": [fixture("chapel.json")], "actors": [fixture("scout.json")]}
    gm.ask("create-scene", document=hall("demo"))
    assert bring(gm, adventure)["account"][-1].endswith("Its rules are 5e (2014 rules), to suit its creatures.")
    gm.ask("set-scene", scene="demo", ruleset="dnd5e-2024")
    gm.ask("subscribe", scene="demo")
    scene = export(gm, bring(gm, adventure, mode="beside")["scenes"][0])
    assert (scene["ruleset"], scores(scene["tokens"][0]["stats"], "dnd5e-2024")[0]) == ("dnd5e-2024", 15)


def test_a_document_keeps_the_rules_that_it_names_or_is_written_for(gm):
    gm.ask("create-scene", document=hall("keep", ruleset="pf2e"))
    gm.ask("subscribe", scene="keep")
    tokens = [{"id": "mira", "at": [1, 1], "stats": {"passive": 16}}]
    result = bring(gm, [hall("a", ruleset="perception-dc"), hall("b", tokens=tokens)])
    assert [export(gm, id)["ruleset"] for id in result["scenes"]] == ["perception-dc"] * 2
    assert "Its stats or options are written for perception-dc, and not for pf2e." in result["account"]


def test_a_plain_picture_changes_only_the_art_of_the_scene_that_it_updates(gm, cellar):
    gm.ask("set-scene", scene="cellar", ambient="dark", image={"shared": True})
    before, art = export(gm), png("blue", (80, 40))
    bring(gm, art, "art.png", mode="update", scene="cellar", width=40)
    after = export(gm)
    assert {key for key in before if before[key] != after[key]} == {"image", "source"}
    assert (after["image"]["asset"], after["image"].get("shared", False)) == (hashlib.sha256(art).hexdigest(), False)


def test_a_map_with_another_picture_is_a_question_and_its_art_is_not_shared_unasked(gm, cellar):
    gm.ask("set-scene", scene="cellar", image={"shared": True})
    repainted = cellar | {"image": b64(png("blue", (80, 40)))}
    assert outcomes(bring(gm, repainted, mode="ask")) == [("cellar", "undecided")]
    assert outcomes(bring(gm, repainted, mode="update")) == [("cellar", "updated")]
    assert not export(gm)["image"].get("shared")
    assert_edits_stand(gm)


def test_stairs_from_another_scene_land_on_the_same_ground_after_a_new_crop(gm):
    bring(gm, plan(SQUARE, *GROUND))
    down = {"type": "transfer", "tokens": ["{observer}"], "to": "cellar", "at": [40, 40]}
    stairs = {"id": "stairs", "when": {"event": "creature-hid"}, "do": [down]}
    gm.ask("create-scene", document=hall("hall", triggers=[stairs]))
    bring(gm, plan(*([(x + 15, y) for x, y in line] for line in (SQUARE, *GROUND))))
    gm.ask("hide", scene="hall", token="mira")
    assert [token["at"] for token in export(gm)["tokens"]] == [[55, 40]]


def test_a_new_crop_tells_of_no_step_to_undo_where_stairs_needed_no_moving(gm):
    bring(gm, plan(SQUARE, *GROUND))
    gm.ask("create-scene", document=hall("hall"))
    gm.ask("add-stairs", scene="hall", at=[5, 5], to="cellar", to_at=[40, 40])
    result = bring(gm, plan(*([(x + 15, y) for x, y in line] for line in (SQUARE, *GROUND))))
    assert [end["at"] for end in export(gm)["objects"]] == [[55, 40]]
    assert "undo there" not in str(result["account"])


def test_only_a_scene_that_the_import_creates_starts_out_preparing(gm):
    data = fixture("cellar.dd2vtt")
    bring(gm, data, preparing=True)
    assert export(gm)["preparing"]
    gm.ask("set-scene", scene="cellar", preparing=False)
    assert outcomes(bring(gm, nudged(data), preparing=True)) == [("cellar", "updated")]
    assert "preparing" not in export(gm)
    bring(gm, data, mode="replace", preparing=True)
    assert export(gm)["preparing"]


@pytest.mark.parametrize("flag", ["approval", "paused", "preparing"])
def test_importing_again_keeps_the_gms_say_the_time_and_the_guards(gm, cellar, flag):
    guard = {"speed": 20, "order": 2, "duty": {"route": [[17, 9], [17, 11]], "waits": [3]}}
    gm.ask("advance", scene="cellar", seconds=90)
    gm.ask("put", scene="cellar", tokens=[{"id": "mira", **guard}])
    gm.ask("set-scene", scene="cellar", **{flag: True})
    assert outcomes(bring(gm, nudged(cellar))) == [("cellar", "updated")]
    document = export(gm)
    assert (document[flag], document["time"]) == (True, 90) and document["tokens"][0].items() >= guard.items()


def test_a_guards_round_moves_with_the_ground(gm):
    def drawn(x):
        walls = [{"id": f"w{n}", "a": [x, 10 * n], "b": [x + 1 + n, 10 * n]} for n in range(4)]
        return {"id": "cellar", "width": 99, "height": 99, "walls": walls}

    bring(gm, drawn(0), "cellar.json")
    gm.ask("put", scene="cellar", tokens=[{"id": "guard", "at": [20, 5], "duty": {"route": [[20, 5], [40, 5]]}}])
    bring(gm, drawn(10), "cellar.json", mode="update")
    [guard] = export(gm)["tokens"]
    assert (guard["at"], guard["duty"]["route"]) == ([30, 5], [[30, 5], [50, 5]])


def test_a_new_version_keeps_the_reading_of_open_portals_and_finds_a_scene_named_by_its_label(gm):
    second = {"bounds": [{"x": 3, "y": 5}, {"x": 4, "y": 5}], "closed": False}
    first = bring(gm, plan(SQUARE, *GROUND, portals=[OPENING]), open_portals="doors", label="A hut")
    assert outcomes(first) == [("a-hut", "added")]
    again = bring(gm, plan(SQUARE, *GROUND, portals=[OPENING, second]))
    assert outcomes(again) == [("a-hut", "updated")]
    assert "Read 2 portals not marked closed as open doors." in again["account"]
    scene = export(gm, "a-hut")
    assert (scene["label"], [wall["door"] for wall in scene["walls"] if "door" in wall]) == ("A hut", ["open"] * 2)


def test_a_number_that_is_too_large_to_store_is_named(gm):
    trigger = {"id": "t", "when": {"event": "custom"}, "do": [{"type": "custom", "name": "x", "data": {"n": 10**30}}]}
    error = refusal(gm, {"id": "vast", "width": 9, "height": 9, "triggers": [trigger]})
    assert error["code"] == "invalid" and f"64 bits, and {10**30} has more" in error["message"]
    assert "vast" not in [scene["id"] for scene in gm.ask("list-scenes")["scenes"]]
