"""A scene that cannot open holds up nothing else."""

import shutil
import sys
from pathlib import Path

import pytest

from companion.rules import registry
from companion.server.local import LocalClient
from tests.rules.test_registry import install
from tests.server.games import b64, hall, png, step
from tests.server.harness import Server
from tests.server.test_files import asset_of
from tests.store.damage import flip, rows_of, started

HOUSE_RULES = Path(__file__).parents[2] / "client-demo/house-rules/x_in_six.py"
ART = png("olive")


class Ruin:
    """A server on which Ann and Bob play in `bad` and `good`, which share a picture. `bad` cannot open."""

    def __init__(self, folder, cause):
        self.cause, self.server, self._site = cause, Server(folder), folder / "site"
        self._site.mkdir()
        install(self._site, "x_in_six", {"vtt_companion.rules": {"x-in-6": "x_in_six:XInSix"}})
        shutil.copy(HOUSE_RULES, self._site)
        try:
            with pytest.MonkeyPatch.context() as patch:
                patch.syspath_prepend(self._site)
                registry.reload()
                self._prepare()
        finally:
            registry.reload()
            sys.modules.pop("x_in_six", None)
        self._flip()

    def _prepare(self):
        with started(self.server.data) as core:
            gm, art = LocalClient(core, "gm"), {"data": b64(ART), "shared": True}
            ruleset = "x-in-6" if self.cause == "no rules" else None
            gm.ask("create-scene", document=hall("bad", image=art, ruleset=ruleset))
            gm.ask("create-scene", document=hall("good", image=art))
            self.keys = {name: gm.ask("create-seat", name=name, role="player")["key"] for name in ("ann", "bob")}
            for name in self.keys:
                for scene in ("bad", "good"):
                    gm.ask("set-seat", name=name, scene=scene, tokens=["mira"])

    def _flip(self):
        if self.cause == "damage":
            flip(self.server.data / "campaign.sqlite3", "journal", rows_of("bad"))

    def start(self):
        self.gm = self.server.start().connect()

    def mend(self):
        """Between two runs of the server."""
        self.server.stop()
        self.server.close()
        self._flip()
        self.server = Server(self.server.folder, env={"PYTHONPATH": str(self._site)}, fresh=self.cause == "no rules")
        self.start()

    def health(self):
        response = self.server.get("/health")
        assert response.status_code == 200
        return response.json()


@pytest.fixture(params=["damage", "no rules"])
def ruin(request, tmp_path):
    (made := Ruin(tmp_path, request.param)).start()
    yield made
    made.server.close()


def opened(peer):
    return [frame["scene"] for frame in peer.frames("scene-opened")]


def test_it_is_named_and_play_goes_on_until_it_is_deleted(ruin):
    server, gm = ruin.server, ruin.gm
    assert ruin.health() == {"status": "cannot-open-scene"} and "The scene 'bad' cannot open" in server.log()
    assert "companion_scenes_failing 1" in server.get("/metrics", server.key).text

    ann = server.connect(ruin.keys["ann"])
    for peer in (ann, gm):
        peer.ask("subscribe", outlines=True)
    assert opened(ann) == ["good"] and "good" in opened(gm)
    assert ann.send(step("good", 12))["ok"]
    assert server.get(f"/art/{asset_of(ART)}", ruin.keys["ann"]).content == ART
    errors = [
        ann.refused("subscribe", scene="bad"),
        ann.send(step("bad", 12))["error"],
        gm.send(step("bad", 12))["error"],
        gm.refused("transfer", scene="good", tokens=["ogre"], to="bad", at=[5, 5]),
    ]
    assert [error["code"] for error in errors] == ["not-found", *["unavailable"] * 3]
    assert all("The scene 'bad' cannot open" in error["message"] for error in errors)
    assert ("damaged" if ruin.cause == "damage" else "x-in-6") in errors[0]["message"]

    gm.ask("set-seat", name="ann", scene="good", tokens=["ogre"])
    assert ann.send(step("good", 80, "ogre"))["ok"]
    gm.ask("delete-scene", scene="bad")
    assert ruin.health() == {"status": "ok"}
    assert server.log().count("cannot open") == 1 and "Traceback" not in server.log()


def test_seats_revoked_meanwhile_hold_nothing_when_it_opens_again(ruin):
    ruin.gm.ask("delete-seat", name="ann")
    key = ruin.gm.ask("create-seat", name="ann", role="player")["key"]
    ruin.gm.ask("set-seat", name="bob", new_key=True)
    ruin.mend()
    assert ruin.health() == {"status": "ok"} and ruin.server.connect(key).welcome["scenes"] == []
    assert ruin.gm.ask("subscribe", scene="bad")["snapshot"]["tokens"][0]["seats"] == ["bob"]


@pytest.mark.parametrize("ruin", ["damage"], indirect=True)
def test_a_seat_can_give_up_its_tokens_there(ruin):
    ruin.gm.ask("set-seat", name="ann", scene="bad", tokens=[])
    assert [seat["tokens"].keys() for seat in ruin.gm.ask("list-seats")["seats"]] == [{"good"}, {"bad", "good"}]


@pytest.mark.parametrize("ruin", ["no rules"], indirect=True)
def test_other_rules_open_it_for_those_who_are_waiting(ruin):
    ann = ruin.server.connect(ruin.keys["ann"])
    ann.ask("subscribe")
    assert ruin.gm.ask("export-scene", scene="bad")["document"]["ruleset"] == "x-in-6"
    ruin.gm.ask("set-scene", scene="bad", ruleset="perception-dc")
    assert ann.send(step("bad", 12))["ok"] and opened(ann) == ["good", "bad"]
    assert ruin.health() == {"status": "ok"}
