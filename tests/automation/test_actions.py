"""What a trigger does, and to whom it tells it."""

import pytest

from companion.wording import describe
from tests.automation.helpers import (
    BORIN,
    ENTER,
    GOBLIN,
    MIRA,
    failures,
    fired,
    hall_game,
    heard,
    trigger,
    walk,
    whisper,
)
from tests.helpers import SEAT, across, do, halted, new_game, play, told, without

NEAR = {"event": "came-within", "subject": "gob-7", "distance": 20}


def custom(name, **fields):
    return {"type": "custom", "name": name, **fields}


def on(name):
    return {"event": "custom", "name": name}


@pytest.mark.parametrize(
    ("to", "mover", "hears"),
    [
        ("token", "mira", True),
        ("token", "borin", False),
        ("group", "borin", True),
        ("group", "gob-7", False),
        ("everyone", "gob-7", True),
        ("gm", "mira", False),
    ],
)
def test_who_gets_a_whisper(to, mover, hears):
    game = hall_game(trigger(ENTER, whisper(to=to)), tokens=[MIRA, BORIN, GOBLIN])
    result = walk(game, mover, 60)
    assert heard(result) == ["Psst"] * hears
    assert [event["text"] for event in told(result, "whisper")] == ["Psst"]
    assert "trigger" not in str(told(result, seat=SEAT))
    assert "gob-7" not in str(told(result, seat=SEAT))


@pytest.mark.parametrize(
    ("goblin", "text"),
    [
        ({}, "A goblin stirs. Mira of the party nears a goblin."),
        ({"conditions": ["invisible"]}, "Something stirs. Mira of the party nears something."),
        ({"conditions": ["invisible"], "hide": 30}, "Something stirs. Mira of the party nears something."),
    ],
)
def test_a_whisper_names_only_what_its_reader_has_seen(goblin, text):
    words = "{subject} stirs. {observer} of the {group} nears {subject}."
    game = hall_game(trigger(NEAR, whisper(words), whisper(words, to="gm")), tokens=[MIRA, GOBLIN | goblin])
    result = walk(game, "mira", 140)
    assert heard(result) == [text]
    assert without(told(result, "whisper"), "line")[-1] == whisper("Snikt stirs. Mira of the party nears Snikt.")


def test_each_member_of_a_group_is_told_by_its_own_knowledge():
    tokens = [MIRA | {"conditions": ["blinded"]}, BORIN, GOBLIN]
    game = hall_game(trigger(NEAR, whisper("{observer} nears {subject}", to="group")), tokens=tokens)
    result = walk(game, "borin", 140)
    assert heard(result) == ["Borin nears something"]
    assert "Borin nears a goblin" in [event["text"] for event in told(result, "whisper")]


def test_a_hider_who_is_told_of_being_spotted_is_not_told_by_whom():
    found = {"event": "hidden-creature-detected", "observer": "gob-7"}
    sentry = GOBLIN | {"senses": {"darkvision": 60}}
    action = whisper("{observer} of {group} is watching {subject}.", to="subject")
    game = hall_game(trigger(found, action), tokens=[MIRA | {"hide": 1}, sentry], ambient="dark")
    result = walk(game, "mira", 110)
    assert heard(result) == ["Something of others is watching Mira."]


def test_braces_are_only_text():
    text = "{0} {} {observer.__class__} {{subject {gold} %s \\1 {observer}"
    game = hall_game(trigger(ENTER, whisper(text)), tokens=[MIRA | {"name": "{group} \\g<0>"}])
    result = walk(game, "mira", 60)
    assert heard(result) == [text.removesuffix("{observer}") + "{group} \\g<0>"]


def test_a_custom_event_reaches_players_only_if_public():
    private = custom("gong", data={"by": ["{observer}"], "loud": 3})
    game = hall_game(trigger(ENTER, private, custom("music", data={"track": 2}, public=True)))
    result = walk(game, "borin", 60)
    assert without(told(result, "custom"), "line") == [
        custom("gong", data={"by": ["borin"], "loud": 3}),
        custom("music", data={"track": 2}, public=True),
    ]
    assert without(told(result, "custom", SEAT), "line") == [custom("music", data={"track": 2})]


def test_a_players_step_runs_commands_as_the_gm_on_the_token_and_its_group():
    blind = {"type": "put", "tokens": [{"id": "{group}", "conditions": ["blinded"]}]}
    fling = {"type": "move", "token": "{observer}", "path": [[5, 5]], "teleport": True}
    game = hall_game(trigger(ENTER, blind, fling), tokens=[MIRA, BORIN, GOBLIN])
    assert play(game, "move", token="mira", path=[[100, 50]]).data == halted([5, 5])
    assert [id for id, token in game.scene.tokens.items() if token.conditions] == ["mira", "borin"]


def test_the_stairs_take_the_group_down_with_their_whispers_and_do_not_bounce():
    stairs = {"type": "transfer", "tokens": ["{group}"], "to": "cellar", "at": [60, 50]}
    game = hall_game(trigger(ENTER, whisper("Down"), stairs, whisper("{observer} lands"), fires="always"))
    back = trigger(ENTER, stairs | {"to": "s"}, fires="always")
    cellar = new_game(id="cellar", zones=[game.scene.zones["hall"].plain()], triggers=[back])
    result, _ = across([game, cellar], "move", SEAT, token="mira", path=[[100, 50]])
    assert (sorted(game.scene.tokens), sorted(cellar.scene.tokens)) == ([], ["borin", "mira"])
    assert cellar.scene.seats() == {"player"}
    assert heard(result) == ["Down", "Mira lands"]
    across([game, cellar], "undo")
    assert (game.scene.tokens["mira"].at, cellar.scene.tokens, game.scene.fired) == ((10, 50), {}, {})


def test_an_action_that_fails_is_rolled_back_alone():
    clash = {"type": "put", "lights": [{"id": "lamp", "at": [1, 1]}], "objects": [{"id": "borin", "at": [1, 1]}]}
    game = hall_game(trigger(ENTER, whisper("before"), clash, whisper("after")))
    result = walk(game, "mira", 100)
    assert result.data["at"] == [100, 50]
    assert heard(result) == ["before", "after"]
    assert game.scene.lights == {}
    [(id, reason)] = failures(result)
    assert id == "t"
    assert reason.startswith("do[1]: The id 'borin' is already used")


def test_triggers_chain_and_pass_on_the_token_concerned():
    after = trigger({"event": "trigger-fired", "subject": "b"}, whisper("{observer} again"), id="c")
    game = hall_game(trigger(ENTER, custom("gong"), id="a"), trigger(on("gong"), whisper("{observer}"), id="b"), after)
    result = walk(game, "mira", 60)
    assert heard(result) == ["Mira", "Mira again"]


def test_a_trigger_can_switch_another_off_before_it_acts():
    disable = {"type": "put", "triggers": [{"id": "b", "enabled": False}]}
    game = hall_game(trigger(ENTER, disable, id="a"), trigger(ENTER, id="b"))
    result = walk(game, "mira", 60)
    assert fired(result) == [("a", "mira")]


def test_a_loop_stops_at_the_stated_depth_and_the_gm_is_told_which():
    def flip(id, state, to):
        action = {"type": "set-door", "wall": "gate", "state": to}
        return trigger({"event": "door-changed", "state": state}, action, id=id, fires="always")

    door = {"id": "gate", "a": [100, 0], "b": [100, 5], "door": "closed"}
    game = hall_game(flip("shut", "open", "closed"), flip("open", "closed", "open"), walls=[door])
    result = do(game, "set-door", wall="gate", state="open")
    assert len(fired(result)) == 8
    [(id, reason)] = failures(result)
    assert id == "shut"
    assert "8 deep: shut → open → shut" in reason


@pytest.mark.parametrize(
    ("extra", "least", "most"),
    [([], 500, 5_000), ([{"type": "allow-rolls"}], 100, 500), ([{"type": "new-outing"}], 10, 50)],
)
def test_triggers_that_fan_out_are_cut_off_and_the_move_succeeds(extra, least, most):
    swarm = [trigger(on("x"), *extra, custom("x"), id=f"t{n}", fires="always") for n in range(50)]
    game = hall_game(trigger(ENTER, *extra, custom("x"), id="start"), *swarm)
    result = walk(game, "mira", 100)
    assert result.data["at"] == [100, 50]
    assert least <= len(fired(result)) <= most
    assert sum("all the work that one may" in reason for _, reason in failures(result)) == 1


def test_a_trigger_that_answers_its_own_failure_ends():
    absent = {"type": "unhide", "token": "{subject}"}
    game = hall_game(
        trigger({"event": "trigger-failed"}, absent, id="echo", fires="always"),
        trigger({"event": "trigger-fired"}, absent, id="spin", fires="always"),
        trigger(ENTER),
    )
    result = walk(game, "mira", 100)
    assert result.data["at"] == [100, 50]
    assert {id for id, _ in failures(result)} == {"echo", "spin"}


def test_triggers_walk_tokens_only_so_far():
    def march(id, *ys):
        return trigger(ENTER, *({"type": "move", "token": "borin", "path": [[10, y]]} for y in ys), id=id)

    game = hall_game(march("a", 2560), march("b", 10_000, 60, 10_000))
    result = walk(game, "mira", 60)
    assert game.scene.tokens["borin"].at == (10, 2560)
    assert failures(result) == [
        ("b", "Stopped, with all after it, as this command has caused all the work that one may.")
    ]


# What the GM is told.


def lines(result):
    return [sentence.text for sentence in describe(result.updates[None])]


@pytest.mark.parametrize("to", ["everyone", "group"])
@pytest.mark.parametrize(
    ("played", "named"), [(["mira"], "Mira"), (["mira", "borin"], "Borin and Mira"), ([], "Borin and Mira")]
)
def test_the_gm_reads_whose_players_got_a_whisper(to, played, named):
    game = hall_game(trigger(ENTER, whisper("Brr.", to=to)), player=played)
    assert lines(walk(game, "borin", 60, 60))[-1] == f"To {named}: Brr."


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ({"type": "add-creature", "name": "Skeleton", "count": 2, "at": [90, 50]}, "Skeleton 1 and Skeleton 2 appear."),
        ({"type": "put", "tokens": [{"id": "gob-7", "staged": False}]}, "Snikt appears."),
        ({"type": "put", "tokens": [{"id": "{observer}", "at": [150, 150]}]}, "It moves Mira."),
        ({"type": "move", "token": "{observer}", "path": [[150, 150]], "teleport": True}, "It moves Mira."),
    ],
)
def test_a_firing_tells_whom_it_brings_or_moves(action, words):
    game = hall_game(trigger(ENTER, action, name="Rune"), tokens=[MIRA, GOBLIN | {"staged": True}])
    assert lines(walk(game, "mira", 60))[0] == f'Trigger "Rune" fires for Mira. {words}'


def test_a_teleport_ends_a_march_and_is_told_before_what_is_seen_there():
    jump = {"type": "move", "token": "{observer}", "path": [[150, 150]], "teleport": True}
    post = {"type": "webhook", "to": "log"}
    rat = {"id": "rat", "name": "Nib", "at": [60, 150]}
    walls = [{"id": "east", "a": [100, -500], "b": [100, 500]}, {"id": "south", "a": [-500, 100], "b": [47, 100]}]
    game = hall_game(
        trigger(ENTER, post, jump, name="Rune"), tokens=[MIRA, GOBLIN, rat], walls=walls, webhooks={"log": {"gm": True}}
    )
    result = do(game, "march", tokens=["mira"], path=[[90, 50]])
    assert result.data["at"] == {"mira": [150, 150]} and len(result.webhooks) == 1
    # She walks from 10 to 55, the end of her first step into the hall.
    assert [each["feet"] for each in told(result, "party-marched")] == [45]
    said = [line for line in lines(result) if line.startswith(("Mira sees", "Trigger"))]
    assert said == ["Mira sees Nib.", 'Trigger "Rune" fires for Mira. It moves Mira.', "Mira sees Snikt."]


def test_that_is_also_the_player_of_a_token_which_the_trigger_has_just_staged():
    stage = {"type": "put", "tokens": [{"id": "borin", "staged": True}]}
    game = hall_game(trigger(ENTER, stage, whisper("Brr.", tokens=["mira", "borin"])))
    game.hold("bo", ["borin"])
    game.follow("bo")
    result = walk(game, "mira", 60)
    assert [each["text"] for each in told(result, "whisper", seat="bo")] == ["Brr."]
    assert lines(result)[-1] == "To Mira and Borin: Brr."


def test_a_copy_that_a_trigger_makes_is_among_those_that_it_brought():
    game = hall_game(trigger(ENTER, {"type": "duplicate", "ids": ["borin"]}))
    before = set(game.scene.tokens)
    [fired] = told(walk(game, "mira", 60), "trigger-fired")
    [copy] = game.scene.tokens.keys() - before
    assert fired["brought"] == [copy]


def test_a_chained_triggers_post_says_whom_the_first_one_moved():
    jump = {"type": "move", "token": "{observer}", "path": [[110, 150]], "teleport": True}
    chained = trigger({"event": "trigger-fired", "subject": "first"}, {"type": "webhook", "to": "log"}, id="second")
    game = hall_game(trigger(ENTER, jump, id="first"), chained, webhooks={"log": {"gm": True}})
    [post] = walk(game, "mira", 60).webhooks
    assert [each.get("moved") for each in post.events if each.get("trigger") == "first"] == [["mira"]]
