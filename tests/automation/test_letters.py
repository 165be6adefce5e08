"""What each webhook target is told."""

import json
import re

import pytest

from companion.automation.triggers import make_react
from companion.automation.webhooks import Tap, Target
from companion.automation.webhooks.letters import Letter, write
from protocol.catalog import parse_command
from protocol.errors import Refusal, validate
from tests.automation.receiver import SECRET
from tests.automation.stagecraft import BORIN, ENTER, GOBLIN, MIRA, table, trigger

URL = "http://127.0.0.1/never-called"
SIGNED = {"url": URL, "format": "signed", "secret": SECRET}
DISCORD = {"url": URL, "format": "discord"}
FOUND = "hidden-creature-detected"


class Tapped:
    """A table with two targets, "gm" and "party"."""

    def __init__(self, *triggers, events=(), kind=SIGNED, **document):
        knowledge = {"gm": {"gm": True}, "party": {"group": "party"}}
        targets = {name: Target(**kind, **knows, events=events) for name, knows in knowledge.items()}
        self.game, self.react = table(player=(), **document), make_react(targets)
        self.tap = Tap(self.game.scene, targets)
        self.do("put", triggers=list(triggers))

    def do(self, type, **fields):
        """The payloads that the command leaves for each target."""
        outcome = self.game.run(parse_command({"type": type, "scene": "s", **fields}), react=self.react)
        sent = {"gm": [], "party": []}
        for name, packed in (letter for delta in outcome.deltas for letter in self.tap.letters(delta)):
            sent[name].append(json.loads(Letter.unpack(packed).body))
        return sent

    def texts(self, token, x):
        sent = self.do("move", token=token, path=[[x, 50]], halt=False)
        return {name: [payload["data"]["text"] for payload in payloads] for name, payloads in sent.items()}


def to_both(**fields):
    return [{"type": "webhook", "to": name, **fields} for name in ("gm", "party")]


def test_the_party_is_never_told_that_a_sentry_saw_them():
    alarm = trigger({"event": FOUND, "observer": "gob-7"}, *to_both(), *to_both(text="Alarm!"), id="alarm")
    tokens = [MIRA | {"hide": 1}, GOBLIN | {"senses": {"darkvision": 60}}]
    tapped = Tapped(alarm, events=[FOUND, "trigger-fired"], tokens=tokens, ambient="dark")
    told = 'Snikt spots Mira.\nTrigger "alarm" fires for Snikt.'
    assert tapped.texts("mira", 110) == {"gm": [told, told, "Alarm!"], "party": []}


def test_the_gm_can_announce_it_on_purpose_through_a_public_event():
    shout = trigger(ENTER, {"type": "custom", "name": "bell", "public": True}, {"type": "custom", "name": "bell"})
    relay = trigger({"event": "custom"}, *to_both(text="{observer} rings."), id="relay", fires="always")
    tapped = Tapped(shout, relay, tokens=[MIRA, GOBLIN], ambient="dark")
    assert tapped.texts("gob-7", 60) == {"gm": ["Snikt rings."] * 2, "party": ["Something rings."]}


def test_a_find_reaches_the_party_in_its_own_terms():
    hider = GOBLIN | {"hide": 30, "at": [100, 50]}
    tokens = [MIRA | {"light": {"bright": 20, "dim": 20}}, hider]
    tapped = Tapped(trigger({"event": FOUND}, *to_both()), events=[FOUND], tokens=tokens, ambient="dark")
    sent = tapped.do("move", token="mira", path=[[90, 50]])
    assert [(payload["type"], payload["data"]["text"]) for payload in sent["party"]] == [
        ("update", "Mira spots a goblin in plain view."),
        ("trigger", "Mira spots a goblin in plain view."),
    ]
    for secret in ("gob-7", "Snikt", "why", "trigger-fired"):
        assert secret in json.dumps(sent["gm"])
        assert secret not in json.dumps(sent["party"])


@pytest.mark.parametrize(
    ("goblin", "party"),
    [({}, ["Mira nears a goblin"]), ({"conditions": ["invisible", "silent"]}, [])],
)
def test_nearing_something_unperceived_sends_the_party_nothing(goblin, party):
    near = {"event": "came-within", "subject": "gob-7", "distance": 20}
    tapped = Tapped(trigger(near, *to_both(text="{observer} nears {subject}")), tokens=[MIRA, GOBLIN | goblin])
    assert tapped.texts("mira", 140) == {"gm": ["Mira nears Snikt"], "party": party}


def test_only_its_own_members_steps_are_told_to_a_group():
    tapped = Tapped(trigger(ENTER, *to_both(text="{observer} is in")), tokens=[MIRA, BORIN, GOBLIN])
    assert tapped.texts("gob-7", 60) == {"gm": ["Snikt is in"], "party": []}
    assert tapped.texts("mira", 60) == {"gm": ["Mira is in"], "party": ["Mira is in"]}


def test_changes_of_state_follow_the_groups_view():
    wall = {"id": "w", "a": [100, -500], "b": [100, 600]}
    tapped = Tapped(events=["token-moved"], tokens=[MIRA, GOBLIN], walls=[wall])
    sent = tapped.do("move", token="gob-7", path=[[140, 50]])
    assert sent["gm"][0]["data"]["events"] == [{"type": "token-moved", "token": "gob-7", "at": [140, 50]}]
    assert sent["party"] == []
    [payload] = tapped.do("move", token="mira", path=[[20, 50]])["party"]
    assert payload["data"]["events"] == [{"type": "token-moved", "token": "mira", "at": [20, 50]}]


def test_a_what_if_sends_nothing():
    tapped = Tapped(trigger(ENTER, *to_both(text="In")), events=["trigger-fired"])
    assert tapped.do("what-if", command={"type": "move", "token": "mira", "path": [[60, 50]]}) == {
        "gm": [],
        "party": [],
    }
    assert tapped.texts("mira", 60)["party"] == ["In"]


def discord(text):
    return [json.loads(letter.body) for letter in write(Target(**DISCORD, gm=True), "trigger", "s", [text], [], 0)]


def test_discord_gets_text_with_no_pings_or_markup():
    [payload] = discord("@everyone <@1> **x** ||y|| [a](http://b) `c` _d_ ~~e~~ \\\n# f\n> g\n- h\n1. i, 3.5 - ok.")
    assert payload["allowed_mentions"] == {"parse": []}
    assert payload["content"].splitlines() == [
        r"\@everyone \<\@1\> \*\*x\*\* \|\|y\|\| \[a\](http\://b) \`c\` \_d\_ \~\~e\~\~ " + "\\\\",
        r"\# f",
        r"\> g",
        r"\- h",
        r"1\. i, 3.5 - ok.",
    ]


@pytest.mark.parametrize("text", ["x" + "*" * 1999, "🐉" * 1500, "word " * 900, "a line\n" * 700, "x" + "\\" * 1999])
def test_long_text_is_split_for_discord_and_nothing_is_lost(text):
    pieces = [payload["content"] for payload in discord(text)]
    assert len(pieces) > 1
    assert all(len(piece.encode("utf-16-le")) <= 4000 for piece in pieces)
    assert "".join("".join(re.sub(r"\\(.)", r"\1", piece) for piece in pieces).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (SIGNED, "whose knowledge"),
        (SIGNED | {"gm": True, "group": "party"}, "whose knowledge"),
        (SIGNED | {"gm": True, "secret": "whsec_aHVudGVyMg=="}, "24 to 64"),
        (SIGNED | {"gm": True, "secret": "hunter2 é"}, "24 to 64"),
        (DISCORD | {"gm": True, "format": "signed"}, "24 to 64"),
        (DISCORD | {"gm": True, "url": "ftp://127.0.0.1/hunter2"}, "http or https"),
        (DISCORD | {"gm": True, "url": "http://127.0.0.1:hunter2"}, "http or https"),
        (DISCORD | {"gm": True, "events": ["token-moved"]}, "no sentence"),
        (DISCORD | {"gm": True, "events": ["wisper"]}, "not 'wisper'"),
    ],
)
def test_a_faulty_target_is_refused_without_repeating_its_secrets(table, words):
    with pytest.raises(Refusal) as refusal:
        validate(Target, table)
    assert words in refusal.value.message
    assert not re.search("hunter2|aHVudGVy|never-called", refusal.value.message)
