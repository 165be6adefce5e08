"""What is known, remembered, overridden and forgotten."""

import pytest

from protocol.errors import Refusal
from tests.engine.table import Table

WALL = {"id": "wall", "a": [50, 0], "b": [50, 45]}
MIRA = {"id": "mira", "at": [10, 20], "group": "party"}
ORC = {"id": "orc", "name": "Grud", "label": "An orc", "at": [45, 20]}
GONE_BEHIND = {"label": "An orc", "size": 5, "at": [45, 20], "level": "aware"}


def lost_orc():
    table = Table(["mira"], walls=[WALL], tokens=[MIRA, ORC])
    table.do("move", token="orc", path=[[90, 20]])
    return table


def test_a_lost_creature_is_remembered_where_and_as_it_was_last_seen():
    table = lost_orc()
    # The step onto the wall's own line is still in view; the next is not.
    assert table.strangers() == [GONE_BEHIND | {"at": [50, 20]}]
    table.do("put", tokens=[{"id": "orc", "label": "A toad", "size": 2, "at": [90, 10]}])
    assert table.told == []


@pytest.mark.parametrize(
    "command",
    [
        {"type": "remove", "ids": ["orc"]},
        {"type": "put", "tokens": [{"id": "orc", "staged": True}]},
        {"type": "transfer", "tokens": ["orc"], "to": "cellar", "at": [5, 5]},
    ],
)
def test_a_creature_leaves_the_view_only_if_it_is_seen_to_go(command):
    table = lost_orc()
    table.add("cellar")
    table.do(**command)
    assert table.told == []
    table.do("forget", subject="orc")
    assert table.strangers() == []

    watched = Table(["mira"], tokens=[MIRA, ORC])
    watched.add("cellar")
    watched.do(**command)
    assert watched.strangers() == []


def test_forget_keeps_what_is_still_perceived():
    table = Table(["mira"], tokens=[MIRA, ORC])
    table.do("forget", observer="mira")
    assert table.level("mira", "orc") == "seen"


def test_a_creature_that_is_only_heard_has_no_face():
    table = Table(["mira"], ambient="dark", tokens=[MIRA, ORC | {"at": [30, 20]}])
    assert table.strangers() == [{"at": [30, 20], "level": "located"}]


def test_a_noise_carries_through_one_closed_door_but_not_a_secret_one():
    def heard(*doors):
        walls = [{"id": f"d{x}", "a": [x, -500], "b": [x, 500], "door": "closed"} | extra for x, extra in doors]
        table = Table(["mira"], walls=walls, tokens=[MIRA, ORC])
        table.do("noise", token="orc", text="A cough")
        return [event["text"] for event in table.of("presence-sensed", table.told)], table.strangers()

    assert heard((20, {})) == (["A cough"], [{"level": "aware"}])
    assert heard((20, {}), (30, {})) == ([], [])
    assert heard((20, {"secret": True})) == ([], [])


def test_conceal_lowers_but_never_grants():
    table = Table(["mira"], walls=[WALL], tokens=[MIRA, ORC, {"id": "imp", "at": [90, 20]}])
    for level in ("aware", "located"):
        table.do("conceal", subject="imp", group="party", level=level)
        assert (table.level("mira", "imp"), table.told) == ("unaware", [])
    table.do("conceal", subject="orc", observer="mira")
    table.do("move", token="orc", path=[[20, 20]])
    assert table.strangers() == [GONE_BEHIND]
    table.do("clear-override", subject="orc")
    assert table.level("mira", "orc") == "seen"


@pytest.mark.parametrize(("lasting", "after"), [(False, "aware"), (True, "seen")])
def test_reveal_is_a_detection_and_holds_until_the_subject_moves(lasting, after):
    table = Table(["mira"], walls=[WALL], tokens=[MIRA, ORC | {"at": [90, 20], "hide": 30}])
    table.do("reveal", subject="orc", group="party", lasting=lasting)
    assert [(e["cause"], e["label"]) for e in table.of("hidden-creature-detected", table.told)] == [
        ("reveal", "An orc")
    ]
    table.do("move", token="orc", path=[[95, 20]])
    assert table.level("mira", "orc") == after


@pytest.mark.parametrize(("sharing", "level"), [("presence", "aware"), ("location", "located"), ("none", "unaware")])
def test_sharing(sharing, level):
    keen = MIRA | {"senses": {"darkvision": 60}, "stats": {"passive": 20}}
    dull = {"id": "borin", "at": [10, 25], "group": "party"}
    table = Table(ambient="dark", options={"sharing": sharing}, tokens=[keen, dull, ORC | {"hide": 5}])
    assert table.level("borin", "orc") == level


def test_first_does_not_tell_a_player_of_a_distant_allys_find():
    scout = {"id": "scout", "at": [60, 20], "group": "party"}
    table = Table(["mira"], walls=[WALL], tokens=[MIRA, scout, ORC | {"at": [90, 20], "hide": 30}])
    table.do("remove", ids=["wall"])
    assert [event["first"] for event in table.of("hidden-creature-detected")] == [False]
    assert [event["first"] for event in table.of("hidden-creature-detected", table.told)] == [True]


def test_a_bystander_makes_no_contest_and_no_event():
    table = Table(ambient="dim", tokens=[MIRA | {"bystander": True}, ORC])
    table.do("hide", token="orc", total=-5)
    assert table.level("mira", "orc") == "aware"
    table.do("set-scene", ambient="bright")
    assert table.level("mira", "orc") == "seen"
    assert [event for event in table.events if event.get("observer") == "mira"] == []


def test_found_things_and_seats_survive_a_trip_downstairs():
    pit = {"id": "pit", "kind": "trap", "at": [20, 20], "concealment": 5}
    table = Table(["mira"], objects=[pit], tokens=[MIRA])
    cellar = table.add("cellar")
    table.do("transfer", tokens=["mira"], to="cellar", at=[5, 5])
    assert (table.scene.seats(), cellar.seats()) == (set(), {"player"})
    table.do("transfer", scene="cellar", tokens=["mira"], to="s", at=[150, 150])
    assert [thing["at"] for thing in table.player.snapshot()["objects"]] == [[20, 20]]


def test_a_found_trap_changes_for_the_player_only_when_seen_again():
    pit = {"id": "pit", "kind": "trap", "at": [20, 20], "concealment": 5}
    table = Table(["mira"], walls=[WALL], objects=[pit], tokens=[MIRA])
    table.do("move", token="mira", path=[[60, 20]], teleport=True)
    table.do("put", objects=[{"id": "pit", "armed": False}])
    assert table.told == []
    table.do("move", token="mira", path=[[40, 20]], teleport=True)
    assert [thing["armed"] for thing in table.player.snapshot()["objects"]] == [False]


def test_history_keeps_reasons_and_undo_takes_them_back():
    table = Table(ambient="dark", tokens=[MIRA, ORC | {"hide": 4}])
    table.do("set-scene", ambient="dim")
    (entry,) = table.do("history", creature="orc")["entries"]
    assert "Hide 4" in entry["event"]["why"]["summary"]
    assert table.do("history", creature="nobody") == {"entries": []}
    table.do("undo")
    assert table.do("history") == {"entries": []}
    with pytest.raises(Refusal, match="nothing to undo"):
        table.do("undo")


def test_listening_at_a_door_locates_those_who_are_not_hiding():
    door = {"id": "door", "a": [15, -500], "b": [15, 500], "door": "closed"}
    table = Table(["mira"], walls=[door], tokens=[MIRA, ORC | {"at": [25, 20]}])
    assert table.strangers() == []
    assert len(table.play("search", token="mira")["found"]) == 1
    assert table.strangers() == [{"at": [25, 20], "level": "located"}]


def test_what_an_ally_sees_removed_stays_remembered():
    table = lost_orc()
    table.do("put", tokens=[{"id": "scout", "at": [80, 20], "group": "party"}])
    table.do("remove", ids=["orc"])
    assert table.told == []


@pytest.mark.parametrize("elsewhere", [{"at": [90, 10]}, {"elevation": 80}])
def test_a_creature_that_vanishes_and_moves_at_once_is_not_followed(elsewhere):
    table = Table(["mira"], ruleset="pf2e", walls=[WALL], tokens=[MIRA, ORC])
    table.do("put", tokens=[{"id": "orc", "conditions": ["invisible"], **elsewhere}])
    assert table.strangers() == [GONE_BEHIND]


def test_allies_who_take_the_stairs_one_by_one_leave_no_ghosts():
    table = Table(["mira"], tokens=[MIRA, {"id": "borin", "at": [15, 20], "group": "party"}])
    table.add("cellar")
    for id in ("mira", "borin"):
        table.do("transfer", tokens=[id], to="cellar", at=[5, 5])
    table.do("transfer", scene="cellar", tokens=["mira"], to="s", at=[10, 20])
    assert table.strangers() == []


def test_hiding_after_the_first_attack_does_not_undo_surprise():
    sniper = ORC | {"at": [60, 20], "hide": 30, "senses": {"darkvision": 60}}
    table = Table(["mira"], ambient="dark", tokens=[MIRA, sniper])
    table.do("attack", token="orc", target="mira")
    table.play("hide", token="mira")
    assert [(c["token"], c["surprised"]) for c in table.do("start-combat")["creatures"]] == [
        ("mira", True),
        ("orc", False),
    ]
