"""The JavaScript `describe`, on events that a real server sent."""

from dataclasses import asdict

import pytest

from companion.wording import describe
from tests import needs

IN_NODE = """
import { describe } from "./client-demo/client/wording.js";
return input.updates.map((events) => describe(events, input.snapshot));
"""
GOBLIN = {"group": "raiders", "cover": "three-quarters", "label": "A goblin", "stats": {"passive": 0}}
NOTICED = ["<b>Snikt</b> sees Mira and Wren."]
HALL = {
    "id": "hall",
    "width": 60,
    "height": 30,
    "walls": [{"id": "gate", "a": [30, 0], "b": [30, 30], "door": "closed"}],
    "tokens": [
        {"id": "mira", "name": "Mira", "at": [22.5, 12.5], "group": "party"},
        {"id": "wren", "name": "Wren", "at": [22.5, 17.5], "group": "party"},
        {**GOBLIN, "id": "snikt", "name": "<b>Snikt</b>", "at": [42.5, 12.5], "hide": 2},
        {**GOBLIN, "id": "vexil", "name": "Vexil", "at": [42.5, 17.5], "hide": 40},
    ],
}


@pytest.fixture(scope="module")
def peers(server):
    """The GM and a player, after a find, a step and a failed search."""
    gm = server.connect()
    gm.ask("create-scene", document=HALL)
    player = server.connect(gm.ask("create-seat", name="Sam", role="player", scene="hall", tokens=["mira"])["key"])
    for peer in (gm, player):
        peer.ask("subscribe", scene="hall")
    gm.ask("set-door", scene="hall", wall="gate", state="open")
    gm.ask("move", scene="hall", token="mira", path=[[17.5, 12.5]])
    gm.ask("search", scene="hall", token="mira", total=19)
    player.drain()
    return gm, player


def in_javascript(updates):
    told = needs.javascript(IN_NODE, {"updates": updates, "snapshot": {}})
    assert told == [[asdict(sentence) for sentence in describe(events)] for events in updates]
    return [sentence for sentences in told for sentence in sentences]


def updates_of(peer):
    return [frame["events"] for frame in peer.frames("update")]


def test_the_gm_gets_each_sentence_with_its_events_and_reasons(peers):
    find, *noticed, search = in_javascript(updates_of(peers[0]))
    assert [each["text"] for each in noticed] == NOTICED
    assert (find["type"], find["text"]) == ("hidden-creature-detected", "Mira and Wren spot <b>Snikt</b>.")
    assert [event["observer"] for event in find["events"]] == ["mira", "wren"]
    assert [reason.split(":")[0] for reason in find["why"]] == ["Mira and Wren"]
    assert search["text"] == "Mira searches (19) and finds nothing."
    assert search["why"][0].startswith("Mira misses Vexil: ")


def test_a_player_gets_its_own_words_and_no_reasons(peers):
    assert [(each["text"], each["why"]) for each in in_javascript(updates_of(peers[1]))] == [
        ("Mira spots a goblin.", [])
    ]


def test_history_reads_the_same_and_an_event_without_its_first_is_left_out(peers):
    kinds = ["hidden-creature-detected", "creature-noticed"]
    events = [entry["event"] for entry in reversed(peers[0].ask("history", scene="hall", types=kinds)["entries"])]
    told = [each["text"] for each in in_javascript([events, events[1:]])]
    assert told == ["Mira and Wren spot <b>Snikt</b>.", *NOTICED, *NOTICED]
