"""The demo dungeon shows off every kind of detection."""

from uuid import uuid4

import pytest

from companion.demo import dungeon


@pytest.fixture(scope="module")
def document():
    return dungeon().plain() | {"image": None}


@pytest.fixture
def play(gm, document):
    """Runs a command in a fresh abbey, and gives the events that it caused."""
    scene = gm.ask("create-scene", document=document | {"id": uuid4().hex})["scene"]

    def play(kind, **fields):
        gm.received.clear()
        gm.ask(kind, scene=scene, **fields)
        return gm.events()

    play.start = gm.ask("subscribe", scene=scene)["snapshot"]
    return play


def finds(events):
    detections = [event for event in events if event["type"].endswith("-detected")]
    return [(event["observer"], event["subject"], event["sense"], event["cause"]) for event in detections]


def fired(events):
    return [event["trigger"] for event in events if event["type"] == "trigger-fired"]


def jump(play, token, at):
    return play("move", token=token, path=[at], teleport=True)


def test_nothing_is_found_at_the_start(play):
    assert not play.start["awareness"].keys() & {"mira", "wren", "bram", "tobin"}


def test_a_torch_carried_up_the_nave_finds_one_thing_at_each_halt(play):
    walk = [finds(play("move", token="mira", path=[[92.5, 52.5]])) for _ in range(4)]
    assert walk == [
        [("mira", "tracks", "sight", "passive")],
        [("mira", "snikt", "sight", "passive")],
        [("mira", "pit", "sight", "passive")],
        [("mira", "grub", "sight", "plain-view")],
    ]


def test_a_find_alerts_an_ally(play):
    events = jump(play, "mira", [62.5, 52.5])
    assert ("tobin", "snikt") in [
        (each["observer"], each["subject"]) for each in events if each["type"] == "presence-sensed"
    ]


def test_the_archer_is_found_only_by_a_search_or_her_own_attack(play):
    assert "vex" not in [subject for _, subject, _, _ in finds(jump(play, "mira", [97.5, 47.5]))]
    assert ("mira", "vex", "sight", "search") in finds(play("search", token="mira", total=19))
    play("undo")
    assert ("mira", "vex", "sight", "attack") in finds(play("attack", token="vex", target="mira"))


def test_the_crawler_is_felt_by_the_dwarf_and_heard_as_it_moves(play):
    assert finds(jump(play, "wren", [42.5, 82.5])) == []
    assert [find[:3] for find in finds(jump(play, "bram", [50, 85]))] == [("bram", "crawler", "tremorsense")]
    assert ("wren", "crawler", "hearing", "passive") in finds(play("move", token="crawler", path=[[65, 88]]))


def test_only_blindsight_shows_the_shade_and_coming_near_wakes_the_ghoul(play):
    assert finds(jump(play, "wren", [122.5, 47.5])) == []
    events = jump(play, "tobin", [132.5, 47.5])
    assert [find[:3] for find in finds(events)] == [("tobin", "shade", "blindsight")]
    assert fired(events) == ["waking"]


def test_a_draught_hints_at_the_secret_door_and_a_search_finds_it(play):
    jump(play, "mira", [87.5, 45])
    events = play("move", token="mira", path=[[87.5, 35]], halt=False)
    assert fired(events) == ["draught"]
    assert "vault-door" not in [subject for _, subject, _, _ in finds(events)]
    assert ("mira", "vault-door", "sight", "search") in finds(play("search", token="mira", total=17))


def test_the_unwary_spring_the_pit(play):
    jump(play, "tobin", [77.5, 52.5])
    events = play("move", token="tobin", path=[[92.5, 52.5]], halt=False)
    assert [(each["object"], each["token"]) for each in events if each["type"] == "trap-sprung"] == [("pit", "tobin")]
    assert fired(events) == ["crash"]


def test_the_sentry_raises_the_alarm_and_the_captive_does_not(play):
    play("hide", token="wren", total=20)
    events = jump(play, "wren", [57.5, 12.5])
    assert [find for find in finds(events) if find[1] == "wren"] == [("sentry", "wren", "sight", "plain-view")]
    assert fired(events) == ["alarm"]
    assert [light["id"] for each in events for light in each.get("lights", ()) if light.get("on", True)] == ["beacon"]
