"""Events as sentences. Python and JavaScript must say the same."""

import pytest

from companion.wording import describe
from protocol.events import EVENTS
from protocol.notices import NOTICES
from protocol.telling import Names, in_words, with_lines
from tests import needs

SNAPSHOT = {
    "tokens": [
        {"id": "bram", "name": "Bram"},
        {"id": "h1", "level": "seen", "label": "A goblin"},
        {"id": "h2", "level": "located"},
        {"id": "h3", "level": "seen", "label": "Creature"},
        {"id": "h4", "level": "seen", "label": "Ann's cat"},
        {"id": "mira", "name": "Mira", "label": "A torchbearer"},
        {"id": "rat"},
        {"id": "snikt", "name": "Snikt", "label": "A goblin"},
        {"id": "wren", "name": "Wren"},
    ],
    "objects": [{"id": "pit", "kind": "trap"}, {"id": "scuff"}],
    "walls": [{"id": "panel", "secret": True}],
    "triggers": [{"id": "alarm"}, {"id": "t2", "name": "The gong"}],
}
BOOKKEEPING = {
    *("scene-changed", "things-changed", "things-removed", "token-moved", "door-changed"),
    *("awareness-changed", "awareness-listed", "status-changed", "log-changed"),
}
ALARMED = {"type": "alert-changed", "alert": "alarmed", "was": "calm", "why": {"summary": "attacked"}}
# Fields that an event needs and no sentence reads.
UNSPOKEN = {"level": "seen", "at": [0, 0], "observer_at": [0, 0], "first": True, "step": 1}


def event(kind, **fields):
    return {"type": kind, **fields}


def find(observer, subject, sense="sight", cause="passive", kind="creature", **fields):
    return event(f"hidden-{kind}-detected", observer=observer, subject=subject, sense=sense, cause=cause, **fields)


def sensed(observer, cause, **fields):
    return event("presence-sensed", observer=observer, cause=cause, **fields)


def miss(observer, subject, summary):
    return {"observer": observer, "subject": subject, "summary": summary}


def caught(token, surprised, summary):
    return {"token": token, "surprised": surprised, "summary": summary}


# Events, then each line followed by its reasons.
CASES = [
    ([find("mira", "snikt", why={"summary": "14 beats 8"})], [["Mira spots Snikt.", "Mira: 14 beats 8"]]),
    (
        [
            find("mira", "snikt"),
            find("bram", "rat", "tremorsense"),
            find("wren", "snikt", "darkvision"),
            find("bram", "snikt"),
        ],
        [["Mira, Wren and Bram spot Snikt."], ["Bram feels rat."]],
    ),
    ([find("mira", "snikt"), find("wren", "snikt", "hearing")], [["Mira spots Snikt, also heard by Wren."]]),
    ([find("mira", "h1", cause="plain-view")], [["Mira spots a goblin in plain view."]]),
    ([find("mira", "h1", cause="search"), find("wren", "h1")], [["Mira and Wren spot a goblin."]]),
    ([find("mira", "h2", "hearing", "search")], [["Mira hears something while searching."]]),
    ([find("mira", "h3"), find("mira", "h4")], [["Mira spots a creature and Ann's cat."]]),
    (
        [
            find(observer, subject, why={"summary": summary})
            for subject, total in (("mira", 9), ("bram", 4))
            for observer, summary in (("snikt", f"12 beats {total}"), ("rat", "It is tame"))
        ],
        [
            [
                "Snikt and rat spot Mira and Bram.",
                "Snikt, about Mira: 12 beats 9",
                "Rat: It is tame",
                "Snikt, about Bram: 12 beats 4",
            ]
        ],
    ),
    (
        [find("snikt", "mira"), find("snikt", "bram"), find("rat", "bram"), find("snikt", "wren", "hearing")],
        [["Snikt spots Mira."], ["Snikt and rat spot Bram."], ["Snikt hears Wren."]],
    ),
    ([find("mira", id, cause="reveal") for id in ("rat", "snikt")], [["Mira spots rat."], ["Mira spots Snikt."]]),
    (
        [sensed("mira", "ally", subject=f"~{number}") for number in range(6)] + [sensed("bram", "ally", subject="h1")],
        [["Mira is alerted to six creatures."], ["Bram is alerted to a goblin."]],
    ),
    ([find("mira", "gone", label="An ogre", cause="attack")], [["Mira spots an ogre attacking."]]),
    (
        [find("mira", id, kind="object") for id in ("pit", "scuff", "panel")],
        [["Mira spots a trap."], ["Mira spots a clue."], ["Mira spots a secret door."]],
    ),
    (
        [sensed("bram", "ally", subject="h2"), sensed("wren", "ally", subject="h2")],
        [["Bram and Wren are alerted to something."]],
    ),
    (
        [sensed("bram", "noise", text="A crash."), sensed("wren", "noise", subject="snikt")],
        [["Bram hears something: A crash."], ["Wren hears Snikt."]],
    ),
    (
        [sensed("mira", "noise", direction="north", near=True), sensed("wren", "glow", direction="south-east")],
        [["Mira hears something close by to the north."], ["Wren sees a glow to the south-east."]],
    ),
    (
        [sensed("snikt", "glow", subject="mira", direction="west", why={"summary": "Lit ground"})],
        [["Snikt sees the glow of the light that Mira carries.", "Snikt: Lit ground"]],
    ),
    ([sensed("mira", "reveal", subject="h2")], [["Mira senses that something is about."]]),
    ([find("mira", "snikt", "smell"), find("wren", "snikt", "scent")], [["Mira and Wren smell Snikt."]]),
    ([find("mira", "snikt", "lifesense")], [["Mira senses Snikt."]]),
    ([find("mira", "snikt", "blindsight", "plain-view")], [["Mira senses Snikt by blindsight."]]),
    ([event("creature-woke", token="snikt", cause="noise", why={"summary": "A shout"})], [["Snikt wakes.", "A shout"]]),
    (
        [event("creature-hid", token="rat", total=0), event("creature-hid", token="wren")],
        [["Rat hides (0)."], ["Wren hides."]],
    ),
    (
        [event("hide-failed", token="wren", total=9, summary="Under 15")],
        [["Wren fails to hide (9).", "Under 15"]],
    ),
    (
        [event("search-made", token="mira", total=7, found=[], missed=[miss("mira", "snikt", "7 does not beat 14")])],
        [["Mira searches (7) and finds nothing.", "Mira misses Snikt: 7 does not beat 14"]],
    ),
    (
        [event("search-made", token="mira", found=["pit", "rat"], missed=[])],
        [["Mira searches and finds a trap and rat."]],
    ),
    ([event("tokens-left", names=["a rat", "Wren"], to="c", to_name="Cellar")], [["A rat and Wren go to Cellar."]]),
    ([event("stairs-barred", token="wren")], [["Wren cannot take the stairs. The way is barred."]]),
    ([event("creature-unhid", token="wren")], [["Wren stops hiding."]]),
    ([event("trap-sprung", object="pit")], [["Something springs a trap."]]),
    ([event("attack-made", token="snikt", target="mira", mode="advantage")], [["Snikt attacks Mira with advantage."]]),
    ([event("attack-made", token="mira", mode="normal")], [["Mira attacks an empty spot."]]),
    ([event("attempt-made", token="wren", noticed=[])], [["Wren makes an attempt, unnoticed."]]),
    (
        [event("attempt-made", token="wren", act="theft", noticed=[{"observer": "snikt", "summary": "9 beats 4"}])],
        [["Wren makes an attempt (theft), noticed by Snikt.", "Snikt: 9 beats 4"]],
    ),
    (
        [event("perception-misread", observer="mira", subject="snikt", summary="20")],
        [["Mira misreads the signs of Snikt.", "20"]],
    ),
    (
        [event("tailing-progressed", observer="mira", subject="snikt", passed=True, summary="3")],
        [["Mira grows suspicious of Snikt, who is following.", "3"]],
    ),
    (
        [event("combat-started", creatures=[caught("mira", False, ""), caught("bram", True, "saw no threat")])],
        [["Combat starts. Bram is surprised.", "Bram: saw no threat"]],
    ),
    (
        [event("whisper", text="<b>Hush</b>", token="mira", readers=["mira"]), event("whisper", text="Now.")],
        [["To Mira: <b>Hush</b>"], ["Now."]],
    ),
    ([event("trigger-fired", trigger="t2", token="mira")], [['Trigger "The gong" fires for Mira.']]),
    ([event("clock-failed", reason="The disk is full.")], [["The clock has stopped. The disk is full."]]),
    ([event("trigger-failed", trigger="alarm", reason="No light.")], [['Trigger "alarm" failed: No light.']]),
    (
        [event("custom", name="gong"), event("undone", command="move", what="moving Mira", redo=True)],
        [['Event "gong".'], ["Redone: moving Mira."]],
    ),
    ([event("creature-seen", observer="mira", subject="snikt")], [["Mira now sees Snikt."]]),
    ([event("own-roll", token="mira", text="listens (12)")], [["Mira listens (12)."]]),
    (
        [event("detection-held", observer="mira", subject="pit", why={"summary": "14 beats 12"})],
        [["Mira would find a trap, if you agree.", "14 beats 12"]],
    ),
    (
        [event("find-decided", observer="mira", subject="snikt", verdict=each) for each in ("reveal", "hint", "deny")],
        [
            ["The GM lets Mira find Snikt."],
            ["The GM gives Mira a hint of Snikt."],
            ["The GM rules that Mira misses Snikt."],
        ],
    ),
    (
        [event("creature-noticed", observer="snikt", subject=id, sense="darkvision") for id in ("mira", "bram")],
        [["Snikt sees Mira and Bram."]],
    ),
    (
        [event("creature-noticed", observer="mira", subject="h2", sense="hearing", level="located")],
        [["Mira hears something."]],
    ),
    (
        [
            event("alert-changed", token=id, alert="alarmed", was="calm", why={"summary": "saw Mira"})
            for id in ("snikt", "rat")
        ],
        [["Snikt and rat are alarmed: saw Mira."]],
    ),
    (
        [
            ALARMED | {"token": "rat"},
            event("creature-woke", token="snikt", cause="noise"),
            ALARMED | {"token": "snikt"},
        ],
        [["Rat is alarmed: attacked."], ["Snikt wakes."], ["Snikt is alarmed: attacked."]],
    ),
    ([event("play-changed", change="paused")], [["The game is paused."]]),
    ([event("guard-stuck", token="snikt", to=[5, 7.5])], [["Snikt finds its way barred. A door may be locked."]]),
    ([event("group-called-in", tokens=["snikt"])], [["Snikt is called in."]]),
    (
        [event("party-marched", token="mira", followers=["bram", "wren"], feet=35.2, halted=True)],
        [["Mira leads Bram and Wren 35 ft, and halts."]],
    ),
    (
        [
            event("time-passed", time=0, seconds=3661, halted=False),
            event("time-passed", time=0, seconds=120, halted=True),
        ],
        [["The clock moves on 1 hour, 1 minute and 1 second."], ["The clock stops after 2 minutes."]],
    ),
    (
        [event("effect-began", title="Fog cloud"), event("effect-ended", title="Blur", token="mira")],
        [["Fog cloud begins."], ["Blur ends on Mira."]],
    ),
    (
        [event(kind, title="Hooded lantern", token="mira", light=True) for kind in ("effect-began", "effect-ended")],
        [["Mira lights a hooded lantern."], ["Mira's hooded lantern goes out."]],
    ),
    ([event("effect-began", title="Oil lamp", token="mira", light=True)], [["Mira lights an oil lamp."]]),
    (
        [
            event(
                "check-made", name="hear-noise", rolls=[{"token": "mira", "outcome": "success", "summary": "1 on 1d6"}]
            )
        ],
        [["Hear noise check. Mira: success.", "Mira: 1 on 1d6"]],
    ),
    (
        [event("secret-check-made", observer="mira", subject="pit", total=9, summary="9 is under 15")],
        [["Mira gets a secret check (9) to find a trap.", "9 is under 15"]],
    ),
    (
        [event("activity-changed", token="mira", activity="Search"), event("cover-taken", token="wren", cover="half")],
        [["Mira will Search on the way."], ["Wren takes standard cover."]],
    ),
    (
        [event("diversion-created", token="wren", total=17, fooled=["snikt"])],
        [["Wren creates a diversion (17), and fools Snikt."]],
    ),
    ([event(kind) for kind in sorted(BOOKKEEPING)], []),
]

IN_NODE = """
import { describe } from "./client-demo/client/wording.js";
return input.updates.map((events) => describe(events, input.snapshot).map((line) => [line.text, ...line.why]));
"""


def as_sent(events):
    """An update as it travels, with the lines that the server gives it."""
    things = {thing["id"]: (kind, thing) for kind, listed in SNAPSHOT.items() for thing in listed}
    notices = [as_notice(each) for each in events if each["type"] not in BOOKKEEPING]
    return [each for each in events if each["type"] in BOOKKEEPING] + with_lines(notices, Names(things.get))


def as_notice(event):
    model = NOTICES[event["type"]]
    return model.model_validate({name: value for name, value in UNSPOKEN.items() if name in model.model_fields} | event)


@pytest.mark.parametrize(("events", "lines"), CASES)
def test_in_python(events, lines):
    assert [[line.text, *line.why] for line in describe(as_sent(events), SNAPSHOT)] == lines


def test_a_sentence_keeps_every_event_that_it_tells_of():
    sentences = describe(as_sent([find("mira", "snikt"), find("bram", "rat"), find("wren", "snikt")]))
    assert [[each["observer"] for each in sentence.events] for sentence in sentences] == [["mira", "wren"], ["bram"]]


def test_in_javascript():
    told = needs.javascript(IN_NODE, {"snapshot": SNAPSHOT, "updates": [as_sent(events) for events, _ in CASES]})
    assert told == [lines for _, lines in CASES]


def test_every_event_has_a_case():
    assert {each["type"] for events, _ in CASES for each in events} == set(EVENTS)


def test_like_names_are_counted():
    assert in_words(["a creature"] * 5) == "five creatures"
    assert in_words(["a wolf", "Mira", "a wolf", "an orc"]) == "two wolves, Mira and an orc"
    assert (
        in_words(["a swarm of rats", "a harpy", "a human"] * 3)
        == "three swarms of rats, three harpies and three humans"
    )
    assert in_words(["Guard"] * 2 + ["an old woman"] * 13) == "Guard (2 of them) and 13 old women"


@pytest.mark.parametrize(
    ("one", "two"),
    [
        ("a guard by the door", "two guards by the door"),
        ("a goblin riding a wolf", "two goblins riding a wolf"),
        ("a black riding horse", "two black riding horses"),
        ("a man-at-arms", "two men-at-arms"),
        ("a cloaked halfling in a hood", "two cloaked halflings in a hood"),
        ("a many-legged thing", "two many-legged things"),
        ("a black steed", "two black steeds"),
        ("a flying knife", "two flying knives"),
        ("a goose", "two geese"),
        ("a caiman", "two caimans"),
        ("a matriarch", "two matriarchs"),
        ("a man dressed in black", "a man dressed in black (2 of them)"),
        ("an orc guarding the door", "an orc guarding the door (2 of them)"),
        ("a figure crawling", "a figure crawling (2 of them)"),
    ],
)
def test_a_plural_is_on_the_noun_or_else_not_made(one, two):
    assert in_words([one, one]) == two


@pytest.mark.parametrize(
    ("kind", "thing", "called"),
    [
        ("tokens", {"name": "Somerled"}, "Somerled"),
        ("tokens", {"name": "An"}, "An"),
        ("tokens", {"name": "The ghoul"}, "the ghoul"),
        ("tokens", {"label": "Someone in a hood"}, "someone in a hood"),
        ("objects", {"label": "Some wet footprints"}, "some wet footprints"),
        ("walls", {}, "a wall"),
        ("walls", {"door": "open"}, "a door"),
    ],
)
def test_a_name_in_mid_sentence(kind, thing, called):
    assert Names({"x": (kind, {"id": "x", **thing})}.get).of("x") == called
