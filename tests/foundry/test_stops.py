"""Moves that stop at a find or a trap, and finds that wait for the GM. `fake/movement.js` cites how Foundry moves.

The hall is dim, so Mira notices what has a DC of 11 or less, once she is within 30 ft.
"""

import pytest

from tests.foundry import worlds
from tests.foundry.table import click_map, place, stands
from tests.foundry.test_bridge import Hall, mira

PAUSED = ["VTT Companion: The GM has paused."]


@pytest.fixture
def version():
    return 13


def hall(version=13, **tiles):
    world = worlds.world(version)
    world["scenes"][0]["tiles"] = [worlds.tile(version, id, at, dc=dc, kind="trap") for id, (at, dc) in tiles.items()]
    return world


def two_pits(version=13):
    return hall(version, near=((22.5, 22.5), 30), far=((37.5, 22.5), 30))


def armed(foundry):
    return [id for id, trap in foundry.mirrored("objects").items() if trap.get("armed", True)]


def banners(person):
    return person.run("return [...document.querySelectorAll('.vtt-companion-prompt')].map((b) => b.firstChild.data)")


def drag(person, token, *waypoints):
    person.run(f"await scene.tokens.get('{token}').move(value, {{ method: 'dragging' }})", list(waypoints))


@pytest.mark.parametrize("version", [13, 14])
def test_a_move_stops_at_a_trap_and_nothing_beyond_is_sprung_or_told(play, version):
    foundry, gm, ann = play("ann", world=two_pits(version))
    ann.move("mira", (42.5, 22.5))
    assert (stands(foundry, "mira"), armed(foundry)) == ((22.5, 22.5), ["far"])
    assert (ann.whispers(), gm.buttons()) == (["Mira springs a trap."], ["Reveal GM's pit"])
    answers = [each["message"] for each in foundry.traffic() if each.get("recipients") == ["ann"]]
    assert [each["answer"] for each in answers] == [{"stop": {"passed": 2, "cause": "halt"}}]
    foundry.ask("undo")
    assert (stands(foundry, "mira"), armed(foundry)) == ((12.5, 22.5), ["far", "near"])


def test_a_move_stops_at_a_find_and_nothing_beyond_is_noticed(play):
    """From x = 12.5, the doorway first shows some of Snikt from y = 13.4, so the step to 17.5 is the one."""
    world = hall(pit=((27.5, 49), 5))
    world["scenes"][0]["tokens"][0] |= worlds.corner(12.5, 2.5)
    world["scenes"][0]["tokens"][1] |= worlds.corner(2.5, 2.5)
    foundry, gm, ann = play("ann", world=world)
    gm.roll("snikt", "stealth", 8)
    gm.update("walls", "door", ds=1)
    ann.move("mira", (12.5, 42.5))
    assert (stands(foundry, "mira"), ann.whispers()) == ((12.5, 17.5), ["Mira spots a creature."])
    ann.move("mira", (12.5, 42.5))
    assert (stands(foundry, "mira"), ann.whispers()) == ((12.5, 22.5), ["Mira spots a trap."])


def test_a_move_stops_at_a_checkpoint_and_otherwise_goes_on_past_it(play):
    foundry, _, ann = play("ann", world=two_pits())
    drag(ann, "mira", worlds.corner(22.5, 22.5) | {"checkpoint": True}, worlds.corner(22.5, 2.5))
    assert stands(foundry, "mira") == (22.5, 22.5)
    drag(ann, "mira", worlds.corner(27.5, 22.5) | {"checkpoint": True}, worlds.corner(47.5, 22.5))
    assert (stands(foundry, "mira"), armed(foundry)) == ((37.5, 22.5), [])


@pytest.mark.parametrize(("grid", "stop"), [(1, (22.5, 12.5)), (0, (20, 15))], ids=["squares", "no grid"])
def test_a_stop_in_the_middle_of_a_diagonal_ends_on_a_cell_if_there_are_any(play, grid, stop):
    """A diagonal of three cells is 21 ft. On squares that is six half steps; with no grid, five steps of 4.2 ft."""
    world = hall(pit=((20, 15), 30))
    world["scenes"][0]["grid"]["type"] = grid
    foundry, _, ann = play("ann", world=world)
    ann.move("mira", (27.5, 7.5))
    assert (stands(foundry, "mira"), armed(foundry)) == (stop if grid else (18.5, 16.5), [])


@pytest.mark.parametrize(
    ("grid", "pit", "goal", "before", "on"),
    [
        (1, (27.5, 22.5), (42.5, 22.5), (22.5, 22.5), (27.5, 22.5)),
        (1, (22.5, 12.5), (27.5, 7.5), (17.5, 17.5), (22.5, 12.5)),
        (0, (27.5, 22.5), (42.5, 22.5), (22.5, 22.5), (27.5, 22.5)),
    ],
    ids=["straight", "diagonal", "no grid"],
)
def test_a_known_trap_stops_every_move_short_until_its_player_chooses_to_step_on_it(play, grid, pit, goal, before, on):
    world = hall(pit=(pit, 5))
    world["scenes"][0]["grid"]["type"] = grid
    foundry, _, ann = play("ann", world=world)
    for _ in range(3):
        ann.move("mira", goal)
        assert (stands(foundry, "mira"), armed(foundry)) == (before, ["pit"])
        assert banners(ann) == ["There is a trap in Mira's way."]
    ann.click("Step on it")
    assert (stands(foundry, "mira"), armed(foundry), banners(ann)) == (on, [], [])


def test_the_offer_to_step_on_a_trap_ends_when_the_token_moves(play):
    _, gm, ann = play("ann", world=hall(pit=((27.5, 22.5), 5)))
    ann.move("mira", (42.5, 22.5))
    gm.move("snikt", (77.5, 22.5))
    assert banners(ann)
    gm.move("mira", (22.5, 2.5))
    assert not banners(ann)


def test_a_pause_refuses_a_players_buttons_but_not_the_gms_or_a_roll(play):
    foundry, gm, ann = play("ann")
    foundry.ask("set-scene", paused=True)
    ann.whispers()
    for button in ("Hide", "Search", "Attack, and be given away"):
        ann.press("mira", button)
    assert (ann.whispers(), foundry.ask("undo")["command"]) == (["The GM has paused."] * 3, "set-scene")
    foundry.ask("redo")
    ann.roll("mira", "stealth", 21)
    gm.press("snikt", "Hide")
    tokens = foundry.mirrored("tokens")
    assert (tokens["mira"]["hide"], "hide" in tokens["snikt"]) == (21, True)


def test_foundrys_own_pause_refuses_a_players_buttons(play):
    """As it does their doors and their moves: Foundry's door control and placeables layer ask `game.paused`."""
    foundry, gm, ann = play("ann", world=hall(pit=((22.5, 22.5), 5)))
    ann.move("mira", (27.5, 22.5))
    ann.press("mira", "Peek")
    gm.run("game.togglePause(true, { broadcast: true })")
    before = foundry.ask("history")
    click_map(ann, 17.5, 17.5)
    for button in ("Hide", "Search", "Shout", "Peek"):
        ann.press("mira", button)
    assert (ann.warnings(), foundry.ask("history")) == (PAUSED * 5, before)
    gm.press("snikt", "Hide")
    assert "hide" in foundry.mirrored("tokens")["snikt"]

    for paused, x in ((True, 17.5), (False, 22.5)):
        gm.run("game.togglePause(false, { broadcast: true })")
        ann.move("mira", (27.5, 22.5))
        gm.run("game.togglePause(value, { broadcast: true })", paused)
        ann.click("Step on it")
        assert (stands(foundry, "mira"), ann.warnings()) == ((x, 22.5), PAUSED * paused)


def test_a_trap_that_drops_a_token_elsewhere_leaves_it_there(play):
    foundry, _, ann = play("ann", world=two_pits())
    drop = {"type": "move", "token": "mira", "path": [[2.5, 2.5]], "teleport": True}
    foundry.ask("put", triggers=[{"id": "chute", "when": {"event": "trap-sprung"}, "do": [drop]}])
    ann.move("mira", (42.5, 22.5))
    assert (stands(foundry, "mira"), armed(foundry)) == ((2.5, 2.5), ["far"])


def test_the_gm_is_stopped_only_with_a_players_token_and_is_never_paused(play):
    foundry, gm, ann = play("ann", world=two_pits())
    foundry.ask("set-scene", paused=True)
    ann.move("mira", (17.5, 22.5))
    ann.move("mira", (17.5, 22.5), action="blink")
    assert (stands(foundry, "mira"), ann.warnings()) == ((12.5, 22.5), PAUSED * 2)
    gm.move("mira", (27.5, 22.5))
    gm.move("snikt", (32.5, 22.5))
    assert (stands(foundry, "mira"), stands(foundry, "snikt")) == ((22.5, 22.5), (32.5, 22.5))


def test_a_move_that_another_module_forbids_is_not_walked(play):
    foundry, _, ann, ben = play("ann", "ben", world=two_pits())
    ann.run("Hooks.on('preMoveToken', () => false)")
    ann.move("mira", (42.5, 22.5))
    asked = {"scene": foundry.id, "token": "mira", "path": [worlds.corner(x, 22.5) for x in (12.5, 42.5)]}
    ben.run("game.socket.emit('module.vtt-companion', { asks: 'walk', ticket: 'a', asked: value })", asked)
    assert (stands(foundry, "mira"), armed(foundry)) == ((12.5, 22.5), ["far", "near"])


def test_an_answer_that_comes_too_late_leaves_the_offer_to_put_it_back(play):
    foundry, gm, ann = play("ann", world=two_pits())
    ann.run("""const wait = setTimeout;
        fake.receivers.emitted = () => fake.giveUp();
        globalThis.setTimeout = (run, ms) => (ms > 1000 ? void (fake.giveUp = run) : wait(run, ms));""")
    ann.move("mira", (42.5, 22.5))
    assert (stands(foundry, "mira"), armed(foundry), ann.whispers()) == ((42.5, 22.5), [], ["Mira springs a trap."])
    gm.click("Put Mira back there")
    assert (stands(foundry, "mira"), armed(foundry)) == ((22.5, 22.5), ["far"])


def test_a_walk_outlasts_other_news_of_its_token_but_not_a_move_that_is_never_made(gm):
    room = Hall(gm)
    room.open()
    room.sync(whole=True, shows=True, tokens=[mira()])
    path = [worlds.corner(x, 22.5) for x in (12.5, 42.5)]
    assert "stop" not in gm.ask("foundry-walk", frame=room.frame, token="mira", path=path)
    room.sync(shows=True, tokens=[mira(statuses=["deafened"])])
    assert (room.things("tokens")["mira"]["at"], gm.ask("foundry-show", frame=room.frame)["changes"]) == (
        [42.5, 22.5],
        [],
    )
    room.sync(whole=True, shows=True, tokens=[mira()])
    assert room.things("tokens")["mira"]["at"] == [12.5, 22.5]


def test_a_move_goes_ahead_at_once_with_no_server_or_no_gm(play):
    foundry, gm, ann = play("ann", world=two_pits())
    ann.run("const wait = setTimeout; globalThis.setTimeout = (run, ms) => (ms > 1000 ? 0 : wait(run, ms))")
    gm.connect("")
    ann.move("mira", (42.5, 22.5))
    assert place(foundry, "mira") == (42.5, 22.5)
    foundry.leave("gm")
    ann.move("mira", (42.5, 2.5))
    assert place(foundry, "mira") == (42.5, 2.5)


@pytest.mark.parametrize(
    ("verdict", "told", "hidden"),
    [
        ("Reveal", ["Mira spots a creature."], False),
        ("Hint", ["Mira has a feeling that something is near."], True),
        ("Deny", [], True),
    ],
)
def test_a_held_find_stops_its_player_until_the_gm_decides_in_chat(play, verdict, told, hidden):
    world = worlds.world(13)
    world["scenes"][0]["tokens"][0] |= worlds.corner(12.5, 2.5)
    world["scenes"][0]["tokens"][2]["hidden"] = verdict != "Hint"
    foundry, gm, ann, ben = play("ann", "ben", world=world)
    foundry.ask("set-scene", approval=True)
    gm.roll("snikt", "stealth", 8)
    gm.update("walls", "door", ds=1)
    ann.move("mira", (12.5, 32.5))
    assert (gm.whispers()[-1], gm.buttons()[-3:]) == ("Does Mira find Snikt?", ["Reveal", "Hint", "Deny"])
    ann.move("mira", (12.5, 32.5))
    ben.move("bram", (2.5, 42.5))
    assert (stands(foundry, "mira"), ann.warnings(), stands(foundry, "bram")) == ((12.5, 17.5), PAUSED, (2.5, 42.5))
    card = {"scene": foundry.id, "observer": "mira", "subject": "snikt", "verdict": "reveal"}
    ann.run("game.socket.emit('module.vtt-companion', { asks: 'decide', ticket: 'a', asked: value })", card)
    assert (ann.whispers(), ann.buttons()) == ([], [])

    gm.click(verdict)
    assert (ann.whispers(), "snikt" not in ann.drawn(), "Deny" in gm.buttons()) == (told, hidden, False)
    ann.move("mira", (12.5, 32.5))
    assert stands(foundry, "mira") == (12.5, 32.5)


def test_a_held_finds_whisper_follows_a_reload_the_gm_screen_and_undo(play):
    foundry, gm = play()
    foundry.ask("set-scene", approval=True)
    gm.create("Tile", worlds.tile(13, "pit", (22.5, 22.5), dc=10, kind="trap"))
    foundry.leave("gm")
    gm = foundry.join("gm")

    def cards():
        messages = foundry.host.evaluate("host.world.messages")
        flags = [each["flags"].get("vtt-companion", {}) for each in messages]
        return [each.get("settled", False) for each in flags if "held" in each]

    assert cards() == [False]
    foundry.ask("decide", observer="mira", subject="pit", verdict="deny")
    foundry.ask("undo")
    assert cards() == [True, False]
    gm.click("Reveal")
    assert (cards(), foundry.stored("tiles", "pit")["hidden"], gm.buttons()) == ([True, True], False, [])
    gm.switch("held", False)
    gm.create("Tile", worlds.tile(13, "snare", (17.5, 17.5), dc=10, kind="trap"))
    assert (cards(), "would find" in gm.whispers()[-1]) == ([True, True], True)
