"""What an export holds, and what importing it again does."""

import hashlib
import json

import pytest

from companion.store.pictures import read_picture
from tests.helpers import without_log
from tests.importers.makers import uvtt as plan
from tests.importers.test_likeness import SQUARE, UPPER
from tests.server.games import b64, hall, png, upload
from tests.server.imports import (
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


def store_picture(gm, colour):
    upload(gm, png(colour))
    return gm.ask("store-picture")["asset"]


def test_an_export_of_some_lists_has_no_others_and_no_picture_or_game(gm):
    bring(gm, png("red"), "map.png", width=40)
    gm.ask("put", scene="map-picture", objects=[{"id": "key", "at": [5, 5]}], tokens=[{"id": "rat", "at": [9, 9]}])
    part = gm.ask("export-scene", scene="map-picture", lists=["objects"])["document"]
    assert (part["width"], [each["id"] for each in part["objects"]]) == (40, ["key"])
    assert not part.keys() & {"tokens", "game", "pictures"} and "data" not in part["image"]


@pytest.mark.parametrize("way", ["same server", "another server", "twice over", "create-scene"])
def test_the_map_still_knows_its_scene_after_an_export_and_the_gms_work_stays(gm, cellar, way):
    saved = export(gm)
    if way == "same server":
        gm.ask("delete-scene", scene="cellar")
    else:
        gm = another_server()
    if way == "create-scene":
        gm.ask("create-scene", document=saved)
    else:
        bring(gm, saved, "saved.json")
    if way == "twice over":
        saved, gm = export(gm), another_server()
        bring(gm, saved, "saved.json")
    assert export(gm) == saved
    assert outcomes(bring(gm, cellar)) == [("cellar", "unchanged")]
    assert outcomes(bring(gm, nudged(cellar))) == [("cellar", "updated")]
    assert_edits_stand(gm, door_at=15.05)


def test_an_export_carries_the_pictures_of_its_tokens_and_triggers(gm, cellar):
    face, wolf, night = (store_picture(gm, colour) for colour in ("green", "grey", "navy"))
    store_picture(gm, "pink")
    deeds = [
        {"type": "put", "tokens": [{"id": "mira", "image": wolf}]},
        {"type": "set-scene", "image": {"asset": night}},
    ]
    moon = {"id": "moon", "when": {"event": "custom"}, "do": deeds}
    gm.ask("put", scene="cellar", tokens=[{"id": "mira", "image": face}], triggers=[moon])
    saved, other = export(gm), another_server()
    assert set(saved["pictures"]) == {face, wolf, night}
    assert not any("holds" in line for line in bring(other, saved)["account"])
    for colour in ("green", "grey", "navy"):
        assert read_picture(other.core.campaign.store, hashlib.sha256(png(colour)).hexdigest())[1] == png(colour)
    del saved["pictures"]
    assert (
        "The file names 3 pictures that neither it nor this server holds." in bring(another_server(), saved)["account"]
    )


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ({"pictures": {"0" * 64: b64(png())}}, "is damaged"),
        ({"pictures": {"0" * 64: b64(b"<svg>")}}, "not a PNG"),
        ({"pictures": {"0" * 64: "é"}}, "not valid base64"),
        ({"source": {"stamp": "a", "files": {"map": {"document": {"id": "x"}}}}}, "source.files.map.document.width"),
    ],
)
def test_a_damaged_export_is_refused_with_its_cause(bench, gm, damage, words):
    assert words in refusal(gm, hall("a", **damage))["message"]
    assert words in gm.send({"type": "create-scene", "document": hall("a", **damage)})["error"]["message"]
    assert not bench.core.campaign.scenes


def test_an_export_comes_in_beside_its_scene_once_that_differs(gm, cellar):
    saved = export(gm)
    gm.ask("remove", scene="cellar", ids=["pit"])
    played = export(gm)
    assert bring(gm, saved, mode="ask")["placed"][0]["choices"] == ["beside", "replace"]
    assert outcomes(bring(gm, saved)) == [("cellar-2", "added")]
    assert export(gm) == played
    assert_edits_stand(gm, "cellar-2")
    assert outcomes(bring(gm, saved, mode="ask")) == [("cellar", "undecided")]
    assert outcomes(bring(gm, nudged(cellar))) == [("cellar", "updated")]


def test_a_later_export_does_not_update_a_scene_that_came_from_an_earlier_one(gm, cellar):
    other = another_server()
    bring(other, export(gm))
    gm.ask("remove", scene="cellar", ids=["pit"])
    assert outcomes(bring(other, export(gm))) == [("cellar-2", "added")]


def test_stairs_between_scenes_of_one_file_lead_to_the_copies(gm):
    def floor(id, to):
        go = {"type": "transfer", "tokens": ["mira"], "to": to, "at": [5, 5]}
        return hall(id, triggers=[{"id": "stairs", "when": {"event": "custom"}, "do": [go]}])

    bring(gm, [floor("a", "b"), floor("b", "a")])
    assert bring(gm, [floor("a", "b"), floor("b", "a")], mode="beside")["scenes"] == ["a-2", "b-2"]
    assert [export(gm, id)["triggers"][0]["do"][0]["to"] for id in ("a", "a-2", "b-2")] == ["b", "b-2", "a-2"]


def test_so_do_stairs_that_are_objects_but_not_those_that_lead_out_of_the_file(gm):
    def floor(id, *others):
        ends = [{"id": to, "kind": "stairs", "at": [5, 5], "leads_to": {"scene": to, "stairs": id}} for to in others]
        return hall(id, objects=ends)

    for mode in ("auto", "beside"):
        bring(gm, [floor("a", "b", "c"), floor("b", "a")], mode=mode)
    assert [end["leads_to"]["scene"] for end in export(gm, "a-2")["objects"]] == ["b-2", "c"]
    assert [end["leads_to"] for end in export(gm, "b-2")["objects"]] == [{"scene": "a-2", "stairs": "b"}]


def test_an_export_replaces_its_scene_whole_in_one_commit(bench, gm, cellar):
    saved = export(gm)
    gm.ask("put", scene="cellar", tokens=[{"id": "mira", "at": [9, 9]}, {"id": "rat", "at": [8, 8]}])
    follower = bench.join("gm")
    epoch = follower.ask("subscribe", scene="cellar")["epoch"]
    upload(gm, json.dumps(saved).encode())
    commits = bench.core.metrics.commits
    assert outcomes(gm.ask("import-file", filename="x.json", mode="replace")) == [("cellar", "replaced")]
    (opened,) = (frame for frame in follower.frames if frame["type"] != "result")
    assert (opened["type"], opened["epoch"] != epoch, bench.core.metrics.commits) == ("scene-opened", True, commits + 1)
    assert [token["at"] for token in opened["snapshot"]["tokens"]] == [[17, 9]]
    gm.ask("set-scene", scene="cellar", name="Later")
    assert follower.frames[-1]["type"] == "update"
    gm.ask("undo", scene="cellar")
    bench.reopen()
    assert without_log(export(bench.gm)) == without_log(saved)


@pytest.mark.parametrize("fault", ["the document", "the disk"])
def test_a_replacement_that_fails_leaves_the_scene_as_it_was(bench, gm, fault):
    gm.ask("create-scene", document=hall("cellar"))
    before, follower = export(gm), bench.join("gm")
    follower.ask("subscribe", scene="cellar")
    bench.disk_works(fault != "the disk")
    tokens = [{"id": "x", "at": [1, 1], "stats": {"wisdom": 99 if fault == "the document" else 9}}]
    assert refusal(gm, hall("cellar", tokens=tokens), mode="replace")["code"] in ("invalid", "unavailable")
    bench.disk_works(True)
    assert export(gm) == before
    gm.ask("set-scene", scene="cellar", name="Later")
    assert [frame["type"] for frame in follower.frames if frame["type"] != "result"] == ["update"]
    bench.reopen()
    assert ids(bench.gm, "tokens") == {"mira", "ogre"}


def test_an_export_has_nothing_to_do_with_another_map_that_had_its_files_name(gm, cellar):
    document = export(gm)
    bring(gm, plan(SQUARE, *UPPER), mode="beside")
    gm.ask("delete-scene", scene="cellar")
    assert outcomes(bring(gm, document, "cellar.json", mode="ask")) == [("cellar", "added")]


def test_a_saved_game_that_is_imported_for_preparing_goes_on_as_it_was(gm):
    gm.ask("create-scene", document=hall("cellar"))
    for x in (60, 10):
        gm.ask("move", scene="cellar", token="mira", path=[[x, 10]], teleport=True)
    other = another_server()
    bring(other, export(gm), "cellar.json", preparing=True)
    assert "preparing" not in export(other)
    assert other.ask("explain", scene="cellar", observer="mira", subject="ogre")["level"] == "aware"
