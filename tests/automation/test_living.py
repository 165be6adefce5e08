"""Triggers and webhooks among guards, effects, time and the GM's say."""

import pytest

from companion import GameSet
from companion.engine import Stretch
from tests.automation.helpers import BORIN, ENTER, GOBLIN, MIRA, failures, fired, hall_game, heard, trigger, walk
from tests.automation.test_messages import FOUND, payloads, posting, texts, to_both
from tests.helpers import do, new_game, refusal, told

WALL = {"id": "wall", "a": [100, -500], "b": [100, 500]}
GUARD = GOBLIN | {"duty": {}}
ORCS = [{"id": f"orc-{n}", "at": [190, 50 + 10 * n], "group": "orcs", "staged": True} for n in (1, 2)]
PIT = {"id": "pit", "kind": "trap", "at": [75, 50], "concealment": 10}


def guarded(*triggers, **document):
    """A wall keeps the party from the guard."""
    return hall_game(*triggers, tokens=[MIRA, BORIN, GUARD, *ORCS], walls=[WALL], **document)


def test_an_alarm_brings_in_reinforcements_but_a_suspicion_does_not():
    call = {"type": "call-in", "group": "orcs", "toward": "{observer}"}
    game = guarded(trigger({"event": "alert-changed", "alert": "Alarmed"}, call, fires="once"))
    assert fired(do(game, "set-alert", alert="suspicious", at=[150, 90])) == []
    result = do(game, "attack", token="mira", target="gob-7")
    assert fired(result) == [("t", "gob-7")] and not failures(result)
    assert [game.view()["errands"][orc["id"]]["way"][-1] for orc in ORCS] == [[150, 50]] * 2


@pytest.mark.parametrize(("group", "expected"), [("party", [("t", "gob-7")]), ("raiders", [("t", "mira")]), ("x", [])])
def test_a_subject_can_be_a_group(group, expected):
    when = {"event": "creature-noticed", "subject_group": group}
    game = hall_game(trigger(when), tokens=[MIRA, GOBLIN], walls=[WALL])
    assert fired(do(game, "remove", ids=["wall"])) == expected


def watched(mira, **document):
    """Two guards with a Perception DC of 5 in this dim light. Each trigger waits for them to notice the party."""
    noticed = {"event": "creature-noticed", "subject_group": "party"}
    plain, both = (
        trigger(noticed | more, id=id, fires="always")
        for id, more in {"plain": {}, "both": {"hiding_too": True}}.items()
    )
    tokens = [MIRA | {"at": [90, 50]} | mira, GUARD | {"at": [110, 50]}, GUARD | {"id": "gob-8", "at": [110, 60]}]
    return hall_game(plain, both, tokens=tokens, walls=[WALL], ambient="dim", **document)


@pytest.mark.parametrize(
    ("mira", "expected"), [({}, ["both", "plain"]), ({"hide": 2}, ["both"]), ({"hide": 25}, [])], ids=str
)
def test_a_group_notices_a_creature_once_whether_it_hides_or_not(mira, expected):
    game = watched(mira)
    result = do(game, "remove", ids=["wall"])
    assert fired(result) == [(id, "gob-7") for id in expected]
    assert ("mira" in [each["subject"] for each in told(result, "creature-noticed")]) == (not mira)
    if mira:
        assert [id for id, _ in fired(do(game, "unhide", token="mira"))] == ([] if expected else ["both", "plain"])


def test_a_hider_is_noticed_anew_after_an_undo_or_once_it_is_forgotten():
    game = watched({"hide": 2})
    for again in ("undo", "forget"):
        assert fired(do(game, "remove", ids=["wall"])) == [("both", "gob-7")]
        if again == "forget":
            do(game, "put", walls=[WALL])
            do(game, "hide", token="mira", total=2, force=True)
        do(game, again)
    assert fired(do(game, "remove", ids=["wall"])) == [("both", "gob-7")]


def test_a_hider_is_noticed_by_its_finder_and_not_by_an_ally_who_is_told():
    game = watched({"hide": 15}, options={"sharing": "location"})
    do(game, "put", tokens=[{"id": "gob-8", "stats": {"passive": 25}}])
    assert fired(do(game, "remove", ids=["wall"])) == [("both", "gob-8")]


def test_coming_near_a_group_passes_others_by():
    tokens = [MIRA, {"id": "rat", "at": [30, 55]}, GOBLIN | {"at": [80, 55]}]
    game = hall_game(trigger({"event": "came-within", "distance": 5, "subject_group": "raiders"}), tokens=tokens)
    assert [event["subject"] for event in told(walk(game, "mira", 90), "trigger-fired")] == ["gob-7"]


def test_an_effect_is_waited_for_by_name():
    game = hall_game(trigger({"event": "effect-ended", "name": "torch"}, {"type": "whisper", "text": "Dark."}))
    do(game, "apply-effect", name="faerie-fire", token="mira")
    do(game, "apply-effect", name="torch", token="mira")
    assert heard(do(game, "advance", seconds=60)) == []
    assert heard(do(game, "advance", seconds=3540)) == ["Dark."]


def test_time_passing_is_no_change_of_the_scene():
    game = guarded(trigger({"event": "scene-changed"}, fires="always"), trigger({"event": "time-passed"}, id="time"))
    assert fired(do(game, "set-scene", running=True)) == []
    assert fired(do(game, "advance", seconds=60)) == [("time", None)]


def test_a_group_marches_in_its_order():
    march = {"type": "march", "tokens": ["{group}"], "path": [[10, 100]]}
    tokens = [MIRA | {"order": 0, "at": [10, 60]}, BORIN | {"order": 1, "at": [10, 55]}]
    game = hall_game(trigger({"event": "creature-hid"}, march), tokens=tokens)
    do(game, "hide", token="borin", force=True)
    assert [game.scene.tokens[id].at for id in ("mira", "borin")] == [(10, 100), (10, 95)]


def test_a_group_closes_up_behind_the_first_in_its_order():
    tokens = [MIRA | {"order": 0, "at": [10, 60]}, BORIN | {"order": 1, "at": [10, 30]}]
    game = hall_game(trigger({"event": "creature-hid"}, {"type": "close-up", "tokens": ["{group}"]}), tokens=tokens)
    do(game, "hide", token="borin", force=True)
    assert [game.scene.tokens[id].at for id in ("mira", "borin")] == [(10, 60), (10, 55)]


def test_totals_and_whispers_take_placeholders():
    sneak = {"type": "sneak", "tokens": ["{observer}", "{group}"], "totals": {"{group}": 17}}
    game = guarded(trigger(ENTER, sneak, {"type": "whisper", "tokens": ["mira"], "text": "{observer} says hush."}))
    result = walk(game, "borin", 55, 60)
    assert {event["token"]: event["total"] for event in told(result, "creature-hid")} == {"mira": 17, "borin": 17}
    assert heard(result) == ["Borin says hush."]


def test_a_trigger_can_decide_and_another_wait_for_the_verdict():
    hint = {"type": "decide", "observer": "{observer}", "subject": "{subject}", "verdict": "hint"}
    waits = [trigger({"event": "find-decided", "verdict": verdict}, id=verdict) for verdict in ("hint", "deny")]
    game = hall_game(trigger({"event": "detection-held"}, hint), *waits, objects=[PIT], approval=True, tokens=[MIRA])
    assert fired(walk(game, "mira", 50)) == [("t", "mira"), ("hint", "mira")]


def test_a_trigger_can_start_the_clock():
    game = guarded(trigger(ENTER, {"type": "set-scene", "running": True}))
    walk(game, "mira", 55)
    assert game.view()["running"]


def test_time_that_sets_off_more_time_comes_to_rest():
    game = guarded(trigger({"event": "time-passed"}, {"type": "advance", "seconds": 60}, fires="always"))
    assert "Stopped" in failures(do(game, "advance", seconds=1))[0][1]


@pytest.mark.parametrize("preparing", [False, True])
@pytest.mark.parametrize(
    ("when", "action", "cause"),
    [
        (ENTER | {"alert": "calm"}, None, "`alert` does not apply"),
        ({"event": "trap-sprung", "subject_group": "party"}, None, "`subject_group` does not apply"),
        ({"event": "effect-ended", "name": "tourch"}, None, "no effect 'tourch'. There are: torch"),
        (ENTER, {"type": "apply-effect", "name": "fog", "at": [1, 1]}, "fog-cloud"),
        (ENTER, {"type": "call-in", "group": "orcs", "toward": "gob-8"}, "do[0].toward: No token or object 'gob-8'"),
        (ENTER, {"type": "call-in", "group": "orcs", "toward": "{group}"}, "this takes one"),
        (ENTER, {"type": "set-alert", "alert": "suspicious", "toward": "{subject}"}, "has no {subject}"),
        (ENTER, {"type": "set-alert", "alert": "calm", "toward": "{observer}"}, "only a `suspicious` guard"),
        (ENTER, {"type": "set-duration", "thing": "wall", "seconds": 6}, "No token, light or zone 'wall'"),
        (ENTER, {"type": "sneak", "tokens": ["mira"], "totals": {"mria": 3}}, "do[0].totals: No token 'mria'"),
        (ENTER, {"type": "whisper", "tokens": ["mria"], "text": "Hm."}, "do[0].tokens: No token 'mria'"),
        (ENTER, {"type": "whisper", "tokens": ["mira"], "to": "gm", "text": "Hm."}, "not both"),
        (ENTER, {"type": "set-scene", "preparing": True}, "leave out `preparing`"),
    ],
)
def test_mistakes_are_refused_as_they_are_written(when, action, cause, preparing):
    assert cause in refusal(guarded(preparing=preparing), "put", triggers=[trigger(when, *filter(None, [action]))])


@pytest.mark.parametrize("preparing", [False, True])
def test_a_goal_that_is_deleted_goes_missing(preparing):
    game = guarded(trigger(ENTER, {"type": "call-in", "group": "orcs", "toward": "gob-7"}), preparing=preparing)
    assert failures(do(game, "remove", ids=["gob-7"])) == [("t", "do[0].toward: The token or object 'gob-7' is gone.")]
    assert game.scene.triggers["t"].missing == ("gob-7",)


def test_a_rehearsal_fires_and_posts_nothing_and_play_goes_on_from_its_end():
    def moves(result):
        sent = payloads(result).items()
        return {name: [event.get("at") for each in all for event in each["data"]["events"]] for name, all in sent}

    events = ["token-moved", "creature-hid", "door-changed"]
    game = posting(trigger(ENTER, *to_both()), events=events, tokens=[MIRA], preparing=True)
    for _ in range(2):
        assert not (rehearsal := walk(game, "mira", 60)).webhooks and not fired(rehearsal)
        assert not do(game, "hide", token="mira", force=True).webhooks
        walk(game, "mira", 30)
        assert not do(game, "set-scene", preparing=False).webhooks
        assert moves(walk(game, "mira", 10)) == {"gm": [[10, 50]], "party": [[10, 50]]}
        assert not do(game, "reset-scene").webhooks


def test_what_is_found_as_preparing_ends_is_posted():
    game = posting(events=["hidden-object-detected", "token-moved"], objects=[PIT | {"at": [20, 50]}], preparing=True)
    assert all(texts(do(game, "set-scene", preparing=False)).values())


def test_a_held_find_reaches_the_partys_target_only_once_revealed():
    relay = trigger({"event": "detection-held"}, *to_both(text="A find!"))
    events = [FOUND, "detection-held", "find-decided", "awareness-changed"]
    game = posting(relay, events=events, tokens=[MIRA, GOBLIN | {"hide": 5}], ambient="dim", approval=True)
    game.hold("ann", ["mira"])
    held = texts(walk(game, "mira", 140))
    assert "A find!" in held["gm"] and held["party"] == []
    revealed = texts(do(game, "decide", observer="mira", subject="gob-7", verdict="reveal"))
    assert revealed["party"] == ["Mira spots a goblin."]


@pytest.mark.parametrize("besides", [[], ["token-moved"]])
def test_the_party_is_told_once_whom_it_notices_and_never_who_notices_it(besides):
    game = posting(events=["creature-noticed", "alert-changed", *besides], tokens=[MIRA, BORIN, GUARD], walls=[WALL])
    game.hold("ann", ["mira", "borin"])
    assert texts(do(game, "remove", ids=["wall"]))["party"] == ["Borin sees a goblin."]


def test_a_groups_webhook_cannot_count_the_parts_of_a_long_wait():
    candles = [{"id": f"candle{n}", "at": [10, 10]} for n in range(3)]
    actions = [{"type": "whisper", "to": "everyone", "text": "One goes out."}]
    gutter = {"id": "gutter", "fires": "always", "when": {"event": "effect-ended"}, "do": actions}
    targets = {"party": {"group": "party", "events": ["whisper"]}, "gm": {"gm": True, "events": ["whisper"]}}
    hero = {"id": "hero", "at": [20, 20], "group": "party"}
    game = new_game(["hero"], tokens=[hero], lights=candles, triggers=[gutter], webhooks=targets)
    for number, candle in enumerate(candles):
        do(game, "set-duration", thing=candle["id"], seconds=10 * (number + 1))
    stretch, posted = Stretch(total=60, is_enough=lambda: True), []
    while left := 60 - game.scene.time:
        (result,) = GameSet([game]).apply({"type": "advance", "scene": "s", "seconds": left}, part_of=stretch)
        posted += [(message.target, len(message.events)) for message in result.webhooks]
    assert posted == [("gm", 1)] * 3 + [("party", 3)]
