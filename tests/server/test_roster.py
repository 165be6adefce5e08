"""The campaign's name, rules and roster, and heroes who stand in several scenes."""

import random

import pytest

from tests.server.games import upload, uvtt
from tests.server.harness import Server

ELF = {"name": "Mira", "senses": {"darkvision": 60}, "stats": {"wisdom": 14}}


def room(id, **more):
    return {"id": id, "width": 100, "height": 100, **more}


def tokens(gm, scene):
    return {token["id"]: token for token in gm.ask("subscribe", scene=scene)["snapshot"]["tokens"]}


def roster(gm):
    return {each["figures"]["name"]: each for each in gm.ask("get-campaign")["characters"]}


def scenes_of(player):
    return [scene["id"] for scene in player.ask("list-scenes")["scenes"]]


def error(client, type, **fields):
    return client.send({"type": type, **fields})["error"]


@pytest.fixture
def table(bench):
    """Mira, held by Ann, and Bram are in play in the crypt, and set out in the tower, which is being prepared."""
    gm = bench.gm
    mira = gm.ask("put-character", figures=ELF)["character"]
    gm.ask("put-character", figures={"name": "Bram"})
    key = gm.ask("create-seat", name="ann", role="player", characters=[mira])["key"]
    for id, preparing in (("crypt", False), ("tower", True)):
        gm.ask("create-scene", document=room(id, preparing=preparing))
        assert gm.ask("add-party", scene=id, at=[12.5, 12.5])["tokens"] == ["bram", "mira"]
    return gm, bench.join(key), mira


def test_a_campaign_is_prepared_and_played_through_a_socket_and_outlives_a_kill(tmp_path):
    server = Server(tmp_path).start()
    try:
        gm = server.connect()
        gm.ask("set-campaign", name="The Deep Road", ruleset="DND5E-2014")
        mira = gm.ask("put-character", figures=ELF)["character"]
        key = gm.ask("create-seat", name="ann", role="player", characters=[mira])["key"]
        (player := server.connect(key)).ask("subscribe")
        gm.ask("create-scene", document=room("crypt"))
        gm.ask("add-party", scene="crypt", at=[12.5, 12.5])
        added = gm.ask("add-creature", scene="crypt", name="gOBLIN", count=5, at=[32.5, 12.5])["tokens"]
        player.drain()
        assert player.welcome["campaign"] == "The Deep Road" and added == [f"goblin-{n}" for n in range(1, 6)]
        assert [frame["scene"] for frame in player.frames("scene-opened")] == ["crypt"]
        assert "oblin" not in str(player.received) and mira not in str(player.received)
        server.kill()
        gm = server.start().connect()
        assert gm.ask("get-campaign")["ruleset"] == "dnd5e-2014"
        assert (roster(gm)["Mira"]["seats"], roster(gm)["Mira"]["tokens"]) == (["ann"], {"crypt": "mira"})
        # The SRD's goblin has a passive Perception of 9.
        assert gm.ask("sheet", scene="crypt", token="goblin-5")["passive"]["value"] == 9
    finally:
        server.close()


def test_new_and_imported_scenes_follow_the_campaign(bench):
    bench.reopen(default_ruleset="alacrity")
    gm = bench.gm
    gm.ask("set-campaign", ruleset="pf2e")
    gm.ask("set-campaign", name="Kept apart")
    gm.ask("create-scene", document=room("new"))
    gm.ask("create-scene", document=room("own", ruleset="necrocarcerus"))
    upload(gm, uvtt(2))
    gm.ask("import-file", filename="cellar.dd2vtt")
    gm.ask("set-campaign", ruleset=None)
    gm.ask("create-scene", document=room("last"))
    rules = [gm.ask("subscribe", scene=id)["snapshot"]["ruleset"] for id in ("new", "own", "cellar", "last")]
    assert rules == ["pf2e", "necrocarcerus", "pf2e", "alacrity"]
    assert "No rule system" in error(gm, "set-campaign", ruleset="gurps")["message"]


def test_a_hero_is_levelled_up_once_from_the_roster_or_from_any_token(table):
    gm, _, mira = table

    def wisdom():
        found = [tokens(gm, "crypt")["mira"], tokens(gm, "tower")["mira"], roster(gm)["Mira"]["figures"]]
        return [each["stats"]["wisdom"] for each in found]

    gm.ask("put-character", character=mira, figures={"stats": {"wisdom": 16}})
    assert wisdom() == [16] * 3
    gm.ask("move", scene="crypt", token="mira", path=[[40, 40]])
    gm.ask("put", scene="tower", tokens=[{"id": "mira", "stats": {"wisdom": 18}}])
    assert wisdom() == [18] * 3
    assert error(gm, "undo", scene="crypt")["code"] == "conflict", "that move's token had the old score"
    gm.ask("undo", scene="tower")
    assert wisdom() == [16] * 3


def test_what_befalls_a_token_stays_off_the_roster(table):
    gm, _, mira = table
    gm.ask("apply-effect", scene="crypt", token="mira", name="see-invisibility")
    gm.ask("apply-effect", scene="crypt", token="mira", name="torch")
    gm.ask("put", scene="crypt", tokens=[{"id": "mira", "conditions": ["blinded"], "speed": 35}])
    assert roster(gm)["Mira"]["figures"] == ELF | {"speed": 35}
    gm.ask("put-character", character=mira, figures={"senses": {"darkvision": 120}})
    token = tokens(gm, "crypt")["mira"]
    assert token["senses"]["see_invisible"] and token["light"] and token["conditions"] == ["blinded"]
    gm.ask("advance", scene="crypt", seconds=3600)
    assert tokens(gm, "crypt")["mira"]["senses"] == {"darkvision": 120}


def test_a_reset_an_undeletion_and_an_old_export_keep_the_new_level(table):
    gm, _, mira = table
    gm.ask("set-scene", scene="tower", preparing=False)
    export = gm.ask("export-scene", scene="tower")["document"]
    gm.ask("put-character", character=mira, figures={"stats": {"wisdom": 16}})
    gm.ask("reset-scene", scene="tower")
    assert tokens(gm, "tower")["mira"]["stats"] == {"wisdom": 16}
    gm.ask("remove", scene="tower", ids=["mira"])
    gm.ask("put-character", character=mira, figures={"stats": {"wisdom": 18}})
    gm.ask("undo", scene="tower")
    gm.ask("create-scene", document=export | {"id": "copy"})
    found = [tokens(gm, "tower")["mira"], tokens(gm, "copy")["mira"], roster(gm)["Mira"]["figures"]]
    assert [each["stats"] for each in found] == [{"wisdom": 18}] * 3


def test_starting_play_calls_the_party_away_and_it_can_go_back_as_it_stood(table):
    gm, ann, mira = table
    gm.ask("apply-effect", scene="crypt", token="mira", name="torch")
    gm.ask("move", scene="crypt", token="mira", path=[[40, 40]])
    gm.ask("hide", scene="crypt", token="mira", total=17)
    stood = tokens(gm, "crypt")
    gm.ask("set-scene", scene="tower", preparing=False)
    assert scenes_of(ann) == ["tower"] and not tokens(gm, "crypt")
    gm.ask("undo", scene="tower")
    assert scenes_of(ann) == ["crypt"] and tokens(gm, "crypt") == stood
    gm.ask("redo", scene="tower")
    assert mira in gm.ask("list-scenes")["scenes"][0]["called_away"]
    gm.ask("put-character", character=mira, figures={"speed": 40})
    gm.ask("add-party", scene="crypt")
    assert scenes_of(ann) == ["crypt"] and not tokens(gm, "tower")
    assert tokens(gm, "crypt") == stood | {"mira": stood["mira"] | {"speed": 40}}
    gm.ask("advance", scene="crypt", seconds=3600)
    assert "light" not in tokens(gm, "crypt")["mira"]


def test_the_marching_order_comes_to_the_next_scene(table):
    gm, _, _ = table

    def order_in_a_new_scene(id):
        gm.ask("create-scene", document=room(id, preparing=True))
        gm.ask("add-party", scene=id, at=[12.5, 12.5])
        return {name: token.get("order") for name, token in tokens(gm, id).items()}

    gm.ask("put", scene="crypt", tokens=[{"id": "vex", "name": "Vex", "at": [5, 5], "group": "party", "order": 1}])
    gm.ask("put-character", scene="crypt", token="vex")
    gm.ask("put", scene="crypt", tokens=[{"id": "mira", "order": 0}, {"id": "bram", "order": 2}])
    gm.ask("put", scene="tower", tokens=[{"id": "mira", "speed": 35}])  # She has no place there.
    assert order_in_a_new_scene("cave") == {"mira": 0, "vex": 1, "bram": 2}
    gm.ask("put", scene="crypt", tokens=[{"id": "vex", "order": 2}, {"id": "bram", "order": 1}])
    assert order_in_a_new_scene("mine") == {"mira": 0, "bram": 1, "vex": 2}
    gm.ask("undo", scene="crypt")
    gm.ask("put", scene="mine", tokens=[{"id": "vex", "speed": 35}])  # Her place there is out of date.
    assert order_in_a_new_scene("well") == {"mira": 0, "vex": 1, "bram": 2}


def test_a_reset_sets_heroes_out_as_prepared_even_if_they_have_left(table):
    gm, ann, _ = table
    prepared = tokens(gm, "tower")
    gm.ask("set-scene", scene="tower", preparing=False)
    gm.ask("put", scene="tower", tokens=[{"id": "mira", "at": [90, 90], "conditions": ["asleep"]}])
    gm.ask("transfer", scene="tower", tokens=["bram"], to="crypt", at=[5, 5])
    gm.ask("add-party", scene="crypt")
    gm.ask("reset-scene", scene="tower")
    assert tokens(gm, "tower") == prepared and scenes_of(ann) == ["crypt"]


def test_a_hero_that_is_only_set_out_cannot_walk_into_play(table):
    gm, *_ = table
    gm.ask("add-stairs", scene="tower", at=[40, 40], to="crypt", to_at=[80, 80])
    in_play = tokens(gm, "crypt")
    gm.ask("move", scene="tower", token="mira", path=[[40, 40]])
    assert (
        "in play elsewhere" in error(gm, "transfer", scene="tower", tokens=["mira"], to="crypt", at=[5, 5])["message"]
    )
    assert tokens(gm, "crypt") == in_play


def test_a_change_made_on_the_way_to_another_scene_reaches_the_roster(table):
    gm, *_ = table
    gm.ask("create-scene", document=room("cellar"))
    up, go = {"id": "mira", "speed": 45}, {"type": "transfer", "tokens": ["mira"], "to": "cellar", "at": [9, 9]}
    gm.ask("batch", scene="crypt", commands=[{"type": "put", "tokens": [up]}, go])
    assert roster(gm)["Mira"]["figures"]["speed"] == tokens(gm, "tower")["mira"]["speed"] == 45


@pytest.mark.parametrize("way_back", ["undo", "reset-scene"])
def test_a_deleted_hero_does_not_come_back_with_its_token(table, way_back):
    gm, _, mira = table
    gm.ask("set-scene", scene="tower", preparing=False)
    gm.ask("remove", scene="tower", ids=["mira"])
    gm.ask("delete-character", character=mira)
    gm.ask(way_back, scene="tower")
    assert list(roster(gm)) == ["Bram"] and "character" not in tokens(gm, "tower")["mira"]


def test_a_held_token_that_becomes_a_hero_brings_its_seat(table):
    gm, _, mira = table
    gm.ask("create-scene", document=room("old", preparing=True, tokens=[{"id": "elf", "at": [5, 5]}]))
    gm.ask("create-seat", name="bea", role="player", scene="old", tokens=["elf"])
    gm.ask("put", scene="old", tokens=[{"id": "elf", "character": mira}])
    assert tokens(gm, "old")["elf"]["seats"] == tokens(gm, "crypt")["mira"]["seats"] == ["ann", "bea"]


def test_a_scout_on_the_stairs_brings_nobody_else_along(table):
    gm, ann, _ = table
    assert gm.ask("transfer", scene="crypt", tokens=["mira"], to="tower", at=[50, 50])["tokens"] == {"mira": "mira"}
    assert {id: token["at"] for id, token in tokens(gm, "tower").items()} == {"mira": [50, 50]}
    assert list(tokens(gm, "crypt")) == ["bram"] and scenes_of(ann) == ["tower"]
    gm.ask("undo", scene="crypt")
    assert list(tokens(gm, "crypt")) == list(tokens(gm, "tower")) == ["bram", "mira"]


def test_a_copy_of_a_saved_game_does_not_take_the_players_and_brings_its_heroes_to_a_new_server(table, bench):
    gm, ann, mira = table
    gm.ask("whisper", scene="crypt", tokens=["mira"], text="Psst")
    export = gm.ask("export-scene", scene="crypt")["document"]
    gm.ask("create-scene", document=export | {"id": "copy"})
    assert [line["scene"] for line in ann.ask("log")["lines"]] == ["crypt"]
    assert scenes_of(ann) == ["crypt"] and not tokens(gm, "copy")
    bench.path = bench.path.with_name("another.sqlite3")
    bench.reopen()
    bench.gm.ask("create-scene", document=export)
    found = roster(bench.gm)["Mira"]
    assert (found["id"], found["figures"], found["seats"], found["resting"]) == (mira, ELF, ["ann"], False)


def test_seats_follow_the_hero_however_they_are_given(table):
    gm, ann, mira = table
    gm.ask("create-seat", name="bea", role="player", scene="tower", tokens=["bram"])
    assert tokens(gm, "crypt")["bram"]["seats"] == roster(gm)["Bram"]["seats"] == ["bea"]
    gm.ask("set-seat", name="ann", characters=[])
    assert scenes_of(ann) == [] and "seats" not in tokens(gm, "tower")["mira"]
    gm.ask("put-character", character=mira, seats=["ann", "bea"])
    assert scenes_of(ann) == ["crypt"]
    gm.ask("delete-seat", name="bea")
    gm.ask("create-seat", name="bea", role="player")
    assert [seat.get("characters") for seat in gm.ask("list-seats")["seats"]] == [[mira], None]


def test_a_token_joins_the_roster_and_leaves_it_with_its_seat(bench):
    gm = bench.gm
    gm.ask("create-scene", document=room("old", tokens=[{"id": "vex", "at": [5, 5], "group": "party"} | ELF]))
    ann = bench.join(gm.ask("create-seat", name="ann", role="player", scene="old", tokens=["vex"])["key"])
    id = gm.ask("put-character", scene="old", token="vex")["character"]
    assert (roster(gm)["Mira"]["seats"], roster(gm)["Mira"]["tokens"]) == (["ann"], {"old": "vex"})
    assert "already" in error(gm, "put-character", scene="old", token="vex")["message"]
    gm.ask("delete-character", character=id)
    assert not roster(gm) and "character" not in tokens(gm, "old")["vex"] and scenes_of(ann) == ["old"]


def test_the_roster_says_who_has_no_stats_for_the_campaigns_rules(table):
    gm, *_ = table
    gm.ask("set-campaign", ruleset="pf2e")
    assert [each["summary"].startswith("No stats") for each in roster(gm).values()] == [False, True]


@pytest.mark.parametrize("name", ["Goblin/goblins", "Wolf/Wolves", "Harpy/harpies", "Zombie/zombies", "Lich/liches"])
def test_a_plural_finds_its_creature(bench, name):
    one, several = name.split("/")
    assert bench.gm.ask("find-creatures", text=several)["creatures"][0]["name"] == one


def test_a_saved_monster_is_copied_and_comes_before_the_bestiary(table):
    gm, *_ = table
    id = gm.ask("put-character", hero=False, figures={"name": "Goblin", "speed": 45})["character"]
    found = gm.ask("find-creatures", text="gob", limit=2)["creatures"]
    assert [(each["name"], each["source"]) for each in found] == [("Goblin", "campaign"), ("Goblin", "srd-5.1")]
    gm.ask("add-creature", scene="tower", name="goblin", at=[50, 50])
    gm.ask("add-creature", scene="tower", name="goblin", source="srd-5.1", at=[50, 50])
    gm.ask("put-character", character=id, figures={"speed": 5})
    placed = tokens(gm, "tower")
    assert [(placed[id]["name"], placed[id].get("speed", 30)) for id in ("goblin", "goblin-2")] == [
        ("Goblin", 45),
        ("Goblin 2", 30),
    ]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ({"type": "put-character", "figures": {"speed": 20}}, "needs a name"),
        ({"type": "put-character", "figures": {"name": " mIRA "}}, "already has a character"),
        ({"type": "put-character", "figures": {"name": "X", "stats": {"wisdom": 99}}}, "figures.stats.wisdom"),
        ({"type": "put-character", "figures": {"name": "X", "conditions": ["sleepy"]}}, "sleepy"),
        ({"type": "put-character", "figures": {"name": "X", "sped": 5}}, "sped"),
        ({"type": "put-character", "figures": {"name": "X"}, "seats": ["nobody"]}, "No seat"),
        ({"type": "put-character", "figures": {"name": "X"}, "hero": False, "seats": ["ann"]}, "only a hero"),
        ({"type": "set-seat", "name": "ann", "characters": ["nobody"]}, "No character"),
        ({"type": "add-creature", "scene": "crypt", "name": "Mira", "at": [5, 5]}, "only once"),
        ({"type": "add-creature", "scene": "crypt", "name": "Gobl", "at": [5, 5]}, "Did you mean 'Goblin'"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(table, command, cause):
    gm, *_ = table
    before = roster(gm), tokens(gm, "crypt")
    assert cause in gm.send(command)["error"]["message"]
    assert (roster(gm), tokens(gm, "crypt")) == before


def test_a_failed_commit_leaves_roster_and_scenes_as_they_were(table, bench):
    gm, _, mira = table
    before = gm.ask("get-campaign"), tokens(gm, "crypt"), tokens(gm, "tower")
    bench.disk_works(False)
    for command in (
        {"type": "set-campaign", "name": "Lost"},
        {"type": "delete-character", "character": mira},
        {"type": "put", "scene": "tower", "tokens": [{"id": "mira", "speed": 5}]},
        {"type": "set-scene", "scene": "tower", "preparing": False},
    ):
        assert gm.send(command)["error"]["code"] == "unavailable"
    assert (gm.ask("get-campaign"), tokens(gm, "crypt"), tokens(gm, "tower")) == before


@pytest.mark.parametrize("seed", range(4))
def test_roster_and_scenes_agree_whatever_is_done(table, bench, seed):
    gm, rng, scenes = bench.gm, random.Random(seed), ["crypt", "tower", "cave"]
    gm.ask("create-scene", document=room("cave", ruleset="pf2e"))
    for _ in range(120):
        scene, at, speed = rng.choice(scenes), [rng.randint(5, 95), 50], rng.randint(5, 60)
        token = rng.choice([*tokens(gm, scene), "mira"])
        hero = rng.choice([*(each["id"] for each in roster(gm).values()), "nobody"])
        leave = {"type": "transfer", "tokens": [token], "to": rng.choice(scenes), "at": at, "without_stats": True}
        on_scene = [
            *({"type": "add-party", "at": at}, {"type": "add-party"}, {"type": "reset-scene"}),
            *({"type": "undo"}, {"type": "undo"}, {"type": "redo"}, {"type": "remove", "ids": [token]}),
            {"type": "put", "tokens": [{"id": token, "speed": speed}]},
            {"type": "put", "tokens": [{"id": token, "staged": rng.random() < 0.3}]},
            {"type": "apply-effect", "token": token, "name": "torch"},
            {"type": "replace-figures", "tokens": [token], "name": rng.choice(["Grimlock", "Scout"])},
            {"type": "set-scene", "preparing": rng.random() < 0.3},
            {"type": "set-scene", "ruleset": rng.choice(["pf2e", "dnd5e-2024", "alacrity"])},
            leave,
            {"type": "set-seat", "name": "ann", "tokens": rng.choice([[], [token]])},
            {"type": "put-character", "token": token},
            {"type": "batch", "commands": [{"type": "put", "tokens": [{"id": token, "speed": speed}]}, leave]},
            {"type": "add-stairs", "at": [50, 80], "to": rng.choice(scenes), "to_at": [50, 80]},
            {"type": "move", "token": token, "path": [[50, 80]]},
        ]
        others = [
            {"type": "put-character", "character": hero, "figures": {"speed": speed}},
            {"type": "put-character", "character": hero, "seats": rng.choice([[], ["ann"]])},
            {"type": "delete-character", "character": hero} if rng.random() < 0.3 else {"type": "get-campaign"},
        ]
        command = rng.choice([*(each | {"scene": scene} for each in on_scene), *others])
        assert gm.send(command).get("error", {}).get("code") != "internal", command
        heroes, in_play = {each["id"]: each for each in roster(gm).values()}, []
        for id in scenes:
            snapshot = gm.ask("subscribe", scene=id)["snapshot"]
            for each in (each for each in snapshot["tokens"] if "character" in each):
                kept = heroes[each["character"]]
                assert (kept["tokens"][id], kept["seats"]) == (each["id"], each.get("seats", [])), command
                assert kept["figures"].get("speed") == each.get("speed"), command
                in_play += [] if snapshot.get("preparing") or each.get("staged") else [each["character"]]
        assert len(in_play) == len(set(in_play)), command
    before = gm.ask("get-campaign"), [tokens(gm, id) for id in scenes]
    bench.reopen()
    assert (bench.gm.ask("get-campaign"), [tokens(bench.gm, id) for id in scenes]) == before


def test_a_watcher_of_the_party_holds_every_hero_however_it_joins(tmp_path):
    server = Server(tmp_path).start()
    try:
        gm = server.connect()
        mira = gm.ask("put-character", figures=ELF)["character"]
        assert error(gm, "create-seat", name="tv", role="player", party=True)["code"] == "invalid"
        key = gm.ask("create-seat", name="tv", role="watcher", party=True)["key"]
        server.kill()
        gm = server.start().connect()
        gm.ask("put-character", character=mira, seats=[])
        gm.ask("put-character", figures={"name": "Bram"})
        gm.ask("put-character", figures={"name": "Ogre"}, hero=False)
        stranger = {"id": "wren", "name": "Wren", "at": [2.5, 2.5], "character": "wren"}
        gm.ask("create-scene", document=room("crypt", tokens=[stranger]))
        gm.ask("add-party", scene="crypt", at=[12.5, 12.5])
        held = {id for id, token in tokens(server.connect(key), "crypt").items() if token.get("mine")}
        assert held == {"mira", "bram", "wren"} and not roster(gm)["Ogre"].get("seats")

        tv = server.connect(key)
        gm.ask("create-seat", name="bea", role="player", scene="crypt", tokens=["bram"])
        gm.ask("whisper", scene="crypt", tokens=["bram"], text="For Bram.")
        gm.ask("whisper", scene="crypt", tokens=sorted(held), text="For all.")
        gm.ask("create-scene", document=room("attic"))
        gm.ask("add-party", scene="attic", characters=["wren"], at=[12.5, 12.5])
        gm.ask("whisper", scene="attic", tokens=["wren"], text="For the scout.")
        assert [line["text"] for line in tv.ask("log")["lines"] if "For" in line["text"]] == ["For all."]
        gm.ask("set-seat", name="tv", role="player")
        assert server.connect(key).ask("log")["lines"] == []
        gm.ask("put-character", figures={"name": "Tobin"})
        assert scenes_of(server.connect(key)) == [] and not any("tv" in each["seats"] for each in roster(gm).values())
    finally:
        server.kill()


def test_a_private_whisper_to_a_hero_that_only_the_tv_holds_is_refused(table):
    gm, *_ = table
    gm.ask("create-seat", name="tv", role="watcher", party=True)
    assert "No player would get" in error(gm, "whisper", scene="crypt", tokens=["bram"], text="Psst")["message"]
    gm.ask("whisper", scene="crypt", tokens=["bram", "mira"], text="A bell rings.")
