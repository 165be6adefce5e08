"""Explored ground, the doors that it keeps, and the map that it gives a seat's routes."""

import random
from contextlib import suppress

import pytest
import shapely

from companion import Game, Refusal
from companion.engine import explored
from protocol.frames import Outline
from tests.games import Author
from tests.helpers import SEAT, across, do, new_game, play
from tests.outlines import area_of, ground

MIRA = {"id": "mira", "at": [10, 10], "group": "party"}
DOOR = {"id": "door", "a": [20, 5], "b": [20, 15], "door": "closed"}


def rooms(door=DOOR, walls=(), tokens=(), **fields):
    """Three lit rooms of 20 by 20 ft in a row. A door joins the first two, and the third is sealed."""
    sides = [{"id": "north", "a": [20, 0], "b": [20, 5]}, {"id": "south", "a": [20, 15], "b": [20, 20]}]
    walls = [*sides, door, {"id": "sealed", "a": [40, 0], "b": [40, 20]}, *walls]
    return new_game(["mira"], width=60, height=20, walls=walls, tokens=[MIRA, *tokens], **fields)


def corridor(tokens=(), **fields):
    """200 by 10 ft and dark. Mira's candle lights 7.5 ft round her centre."""
    mira = MIRA | {"at": [10, 5], "light": {"bright": 5}}
    return new_game(["mira"], width=200, height=10, ambient="dark", tokens=[mira, *tokens], **fields)


def seen(game, seat=SEAT):
    return ground(game.outline(seat)["explored"])


def has(game, x, y, seat=SEAT):
    return seen(game, seat).contains(shapely.Point(x, y))


def walls(game):
    return {wall.id: wall.door for wall in explored.known_map(game.scene, SEAT).walls}


def jump(game, x, y=10, token="mira"):
    return do(game, "move", token=token, path=[[x, y]], teleport=True)


def test_a_seat_starts_with_the_room_that_it_sees():
    outline = rooms().outline(SEAT)
    assert (outline["explored"], outline["doors"]) == ([[[0, 0], [20, 0], [20, 20], [0, 20]]], [])
    Outline.model_validate(outline)


def test_every_step_of_one_move_explores():
    game = corridor()
    play(game, "move", token="mira", path=[[150, 5]])
    assert seen(game).contains(shapely.box(5, 0.1, 155, 9.9))
    assert seen(game).bounds == pytest.approx((2.5, 0, 157.5, 10), abs=0.02)


def test_a_jump_explores_nothing_between():
    game = corridor(walls=[{"id": "wall", "a": [30, 0], "b": [30, 10]}])
    do(game, "move", token="mira", path=[[100, 5]])
    jump(game, 190, 5)
    assert [has(game, x, 5) for x in (29, 31, 60, 100, 150, 190)] == [True, False, False, True, False, True]


def test_a_door_that_was_open_for_a_moment_shows_a_wedge():
    game = rooms()
    for state in ("open", "closed"):
        do(game, "set-door", wall="door", state=state)
    # The wedge is 10 ft wide at the door, and reaches the room's sides 10 ft further on.
    assert seen(game).area == pytest.approx(400 + 150 + 200, abs=0.1)


def test_a_strangers_lamp_shows_the_ground_that_it_passes():
    game = corridor([{"id": "guard", "at": [60, 5], "light": {"bright": 5}}])
    do(game, "move", token="guard", path=[[120, 5]])
    do(game, "put", lights=[{"id": "lamp", "at": [180, 5], "bright": 5}])
    do(game, "remove", ids=["lamp", "guard"])
    assert [has(game, x, 5) for x in (40, 60, 90, 120, 150, 180)] == [False, True, True, True, False, True]


def test_a_triggers_change_does_not_alter_what_earlier_steps_saw():
    zone = {"id": "plate", "polygon": [[98, 0], [102, 0], [102, 10], [98, 10]]}
    snuff = {"type": "put", "tokens": [{"id": "mira", "light": None}]}
    game = corridor(
        zones=[zone], triggers=[{"id": "gust", "when": {"event": "entered-zone", "zone": "plate"}, "do": [snuff]}]
    )
    do(game, "move", token="mira", path=[[150, 5]], halt=False)
    assert [has(game, x, 5.5) for x in (50, 107.4, 107.6, 140)] == [True, True, False, False]
    assert has(game, 140, 5)  # It walked on in the dark.


def test_a_move_that_ends_a_peek_keeps_what_the_peek_showed():
    game = rooms(DOOR | {"door": "open"})
    do(game, "put", tokens=[{"id": "mira", "at": [19, 2], "peek": {"at": [19, 6]}}])
    peeked = ground(game.copy().outline(SEAT)["visible"])
    do(game, "move", token="mira", path=[[15, 2]])
    assert area_of(peeked, outside=seen(game)) == 0


def test_undo_takes_it_back_and_what_did_not_happen_leaves_no_trace():
    game = corridor()
    start, walk = game.outline(SEAT), {"type": "move", "token": "mira", "path": [[100, 5]]}
    do(game, "what-if", command={"type": "batch", "commands": [walk, {"type": "set-scene", "ambient": "bright"}]})
    with pytest.raises(Refusal):
        do(game, "batch", commands=[walk, {"type": "allow-rolls"}, {"type": "remove", "ids": ["nothing"]}])
    assert game.outline(SEAT) == start
    game.apply(walk)
    walked = game.outline(SEAT)
    do(game, "set-scene", ambient="bright")
    assert seen(game).area == 2000
    for command, outline in (("undo", walked), ("undo", start), ("redo", walked)):
        do(game, command)
        assert game.outline(SEAT) == outline


@pytest.mark.parametrize("in_a_batch", [False, True])
def test_the_gm_can_take_it_away_and_undo_that(in_a_batch):
    game, forget = corridor(), {"type": "forget", "ground": True}
    play(game, "move", token="mira", path=[[100, 5]])
    game.apply({"type": "batch", "commands": [forget]} if in_a_batch else forget)
    for each in (game, Game.load(game.save())):
        assert (has(each, 50, 5), has(each, 100, 5)) == (False, True)
    do(game, "undo")
    assert has(game, 50, 5) and has(game, 100, 5)


def test_a_command_that_does_nothing_is_still_no_step_to_undo():
    game = rooms()
    jump(game, 5)
    assert do(game, "set-door", wall="door", state="closed").row is None
    assert do(game, "undo").data == {"command": "move"}


def test_a_seat_gets_nothing_of_the_way_that_a_token_came_before_it_held_it():
    game = corridor()
    do(game, "move", token="mira", path=[[100, 5]])
    do(game, "allow-rolls")
    do(game, "move", token="mira", path=[[150, 5]])
    game.hold("late", ["mira"])
    game.hold(SEAT, [])
    assert has(game, 50, 5) and has(game, 125, 5) and not has(game, 125, 5, "late")
    for _ in range(2):
        do(game, "undo")
    assert has(game, 100, 5, "late") and not has(game, 50, 5, "late")


def test_a_new_seat_of_a_revoked_seats_name_inherits_nothing_even_through_undo():
    game = corridor()
    for x in (50, 100):
        do(game, "move", token="mira", path=[[x, 5]])
        do(game, "allow-rolls")
    game.revoke(SEAT)
    assert game.outline(SEAT)["explored"] == []
    game.hold(SEAT, ["mira"])
    do(game, "undo")
    assert seen(game).bounds[::2] == pytest.approx((92.5, 107.5), abs=0.02)


def test_it_waits_for_a_token_that_takes_the_stairs():
    game, cellar = corridor(), new_game(id="cellar", width=30, height=30)
    do(game, "move", token="mira", path=[[50, 5]])
    across([game, cellar], "transfer", tokens=["mira"], to="cellar", at=[5, 5])
    across([cellar, game], "transfer", tokens=["mira"], to="s", at=[150, 5])
    assert [has(game, x, 5) for x in (30, 100, 150)] == [True, False, True]
    assert seen(cellar).area == 900


def test_an_export_that_is_edited_shows_nothing_more_of_the_way():
    game = corridor()
    do(game, "move", token="mira", path=[[100, 5]])
    document = do(game, "export-scene").data["document"]
    assert Game(document).outline(SEAT) == game.outline(SEAT)
    document["tokens"][0]["light"] = None
    assert seen(Game(document)).equals(seen(game))


def test_view_as_shows_the_ground_of_the_seat_that_holds_the_tokens_or_else_what_they_see():
    game = rooms(tokens=[{"id": "ogre", "at": [50, 10]}])
    jump(game, 30)
    areas = [ground(do(game, "view-as", tokens=[id]).data["outline"]["explored"]).area for id in ("mira", "ogre")]
    assert areas == [800, 400]


# Doors and walls.


def test_a_door_is_kept_as_last_seen_and_its_lock_never_shows():
    game = rooms(DOOR | {"door": "locked"})
    [door] = game.view(SEAT)["walls"]
    jump(game, 50)
    do(game, "set-door", wall="door", state="open")
    assert game.outline(SEAT)["doors"] == [{"id": door["id"], "a": [20, 5], "b": [20, 15], "door": "closed"}]
    assert walls(game)["door"] == "closed"
    jump(game, 10)
    assert game.outline(SEAT)["doors"] == [] and walls(game)["door"] == "open"


def test_a_secret_door_is_a_plain_wall_until_it_is_found():
    game = rooms(DOOR | {"secret": True, "concealment": 99})
    jump(game, 50)
    [panel] = [wall for wall in explored.known_map(game.scene, SEAT).walls if wall.id == "door"]
    assert panel.plain() == {"id": "door", "a": [20, 5], "b": [20, 15]} and game.outline(SEAT)["doors"] == []
    do(game, "reveal", subject="door", observer="mira")
    assert walls(game)["door"] == "closed"


def test_only_walls_that_were_really_seen_are_known():
    unseen = [
        {"id": "close-behind", "a": [20.05, 0], "b": [20.05, 5]},
        {"id": "touching", "a": [20, 3], "b": [30, 3]},
        {"id": "slanting-off", "a": [20, 15], "b": [21, 20]},
        {"id": "in-line", "a": [20, 20], "b": [20, 30]},
    ]
    window = {"id": "window", "a": [5, 4], "b": [8, 4], "sight": "open"}
    curtain = {"id": "curtain", "a": [5, 15], "b": [6, 15], "move": "open"}
    game = rooms(walls=[*unseen, window, curtain])
    assert walls(game) == {"north": None, "south": None, "door": "closed", "window": None}


def test_a_wall_in_the_dark_is_not_known():
    game = corridor(walls=[{"id": "near", "a": [17, 0], "b": [17, 10]}, {"id": "far", "a": [2, 0], "b": [2, 10]}])
    assert walls(game) == {"near": None}


def test_a_wall_that_changes_out_of_sight_stays_as_remembered_until_its_place_is_seen():
    game = rooms(walls=[{"id": "fence", "a": [2, 2], "b": [8, 2]}])
    jump(game, 50)
    known = explored.known_map(game.scene, SEAT)
    do(game, "remove", ids=["door"])
    do(game, "put", walls=[{"id": "new", "a": [2, 18], "b": [8, 18]}])
    jump(game, 55)
    assert explored.known_map(game.scene, SEAT) is known
    do(game, "put", walls=[{"id": "fence", "a": [42, 2], "b": [48, 2]}])
    assert [wall.a for wall in explored.known_map(game.scene, SEAT).walls if wall.id == "fence"] == [(2, 2), (42, 2)]
    jump(game, 10)
    assert sorted(wall.id for wall in explored.known_map(game.scene, SEAT).walls) == [
        *("fence", "new", "north", "sealed", "south")
    ]


def test_no_crack_is_left_along_a_slanting_wall_that_was_seen_from_both_sides():
    game = new_game(["mira"], width=30, height=30, tokens=[MIRA], walls=[{"id": "w", "a": [-3, 41], "b": [37, -2.3]}])
    jump(game, 25, 25)
    assert game.outline(SEAT)["explored"] == [[[0, 0], [30, 0], [30, 30], [0, 30]]]


def test_a_command_knows_its_seat(monkeypatch):
    game, seats = rooms(), []
    monkeypatch.setattr("companion.engine.movement.walk", lambda ctx, *_: seats.append(ctx.actor.seat))
    play(game, "move", token="mira", path=[[10, 10]])
    do(game, "move", token="mira", path=[[10, 10]])
    assert seats == [SEAT, None]


# Size, and the whole of it on random maps.


def test_size_follows_the_ground_and_not_the_steps():
    rng = random.Random(1)
    posts = [{"id": f"post{n}", "a": [10 * n + 1, 3], "b": [10 * n + 3, 4.7]} for n in range(1, 6)]
    game, sizes = corridor(walls=posts), []
    for _ in range(6):
        for x in (60, 10) * 6:
            do(game, "move", token="mira", path=[[x + rng.uniform(-1, 1), rng.uniform(6, 9)]])
            assert len(game.scene.trail) < explored.LONGEST_TRAIL + 12
        sizes.append(sum(map(len, game.outline(SEAT)["explored"])))
    assert max(sizes) < 100


@pytest.mark.parametrize("seed", range(6))
def test_the_plan_is_the_union_of_the_views_whenever_it_is_worked_out(seed, monkeypatch):
    """One game is read after every command. Its twin is read only at the end, and is saved and loaded on the way."""
    monkeypatch.setattr(explored, "LONGEST_TRAIL", 5)
    author = Author(seed, "perception-dc")
    document = author.document("s") | {"triggers": [], "width": 80, "height": 80, "ambient": ["dark", "dim"][seed % 2]}
    document["tokens"][0] |= {"staged": False, "conditions": [], "light": {"bright": 10}}
    game, twin = Game(document, seed), Game(document, seed)
    for each in (game, twin):
        each.hold(SEAT, ["token0", "token1"])
    rows, union, last = [twin.save()], ground(game.outline(SEAT)["visible"]), game.present_outline(SEAT)
    from_frames = ground(last.whole()["explored"])
    for number in range(120):
        command, token = author.local(), game.scene.tokens.get(author.pick())
        if command["type"] in ("batch", "march", "close-up") or "triggers" in command:
            continue  # Only the last of their views could be read.
        if command["type"] == "move":
            command["teleport"] = True
        if token and author.chance(0.6):
            at = [min(max(each + author.rng.uniform(-3, 3), 1), 79) for each in token.at]
            command = {"type": "move", "token": token.id, "path": [at], "teleport": True}
        with suppress(Refusal):
            row = game.apply(command).row
            rows.append(twin.apply(command).row)
            assert rows[-1] == row, command
        if not number % 25:
            twin = Game.load(*rows)
        earlier, last = last, game.present_outline(SEAT)
        union, plan = union | ground(last.visible.rings), ground(last.whole()["explored"])
        from_frames |= ground((last.since(earlier) or {}).get("newly_explored", []))
        for one, other in ((union, plan), (plan, union), (from_frames, plan), (plan, from_frames)):
            assert area_of(one, outside=other) < 0.1, command
    assert twin.outline(SEAT) == game.outline(SEAT) == Game.load(game.save()).outline(SEAT)
    assert explored.known_map(twin.scene, SEAT) == explored.known_map(game.scene, SEAT)


@pytest.mark.parametrize("seed", range(3))
def test_one_long_move_explores_what_its_steps_do(seed):
    rng = random.Random(seed)
    spots = [(rng.uniform(0, 200), rng.uniform(0, 200)) for _ in range(60)]
    trees = [{"id": f"t{n}", "a": [x, y], "b": [x + 4, y + 3], "move": "open"} for n, (x, y) in enumerate(spots)]
    mira = MIRA | {"light": {"bright": 20, "dim": 40}}
    game, stepper = (new_game(["mira"], ambient="dark", walls=trees, tokens=[mira]) for _ in range(2))
    views = [ground(stepper.outline(SEAT)["visible"])]
    for n in range(1, 41):
        do(stepper, "move", token="mira", path=[[10 + 3 * n, 10 + 4 * n]])
        views.append(ground(stepper.outline(SEAT)["visible"]))
    do(game, "move", token="mira", path=[[130, 170]])
    union = shapely.union_all(views)
    assert area_of(union, outside=seen(game)) < 0.1 and area_of(seen(game), outside=union) < 0.1
    assert len(game.scene.explorer.plan(SEAT).ground.cells) > 1
    assert game.outline(SEAT) == stepper.outline(SEAT)
