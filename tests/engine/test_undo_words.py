"""What undo and redo call the step that they take back."""

from tests.helpers import across, do, new_game, told

BERRIN = {"id": "berrin", "name": "Berrin", "at": [5, 5], "group": "party"}
DOWN = {"type": "transfer", "tokens": ["berrin"], "to": "cellar", "at": [5, 5]}


def said(result):
    return told(result, "undone")[0]["line"]["text"]


def with_a_chute(*actions):
    trigger = {"id": "drop", "when": {"event": "token-moved", "observer": "berrin"}, "do": actions}
    rat = {"id": "rat", "name": "A rat", "at": [90, 90]}
    games = [new_game(tokens=[BERRIN, rat], triggers=[trigger]), new_game(id="cellar")]
    across(games, "move", token="berrin", path=[[25, 5]])
    return games


def test_one_that_a_trigger_sent_away_was_not_deleted():
    games = with_a_chute(DOWN)
    words = ["sending Berrin to another scene.", "bringing Berrin from another scene."]
    assert [*map(said, across(games, "undo"))] == [f"Undone: {each}" for each in words]
    assert [*map(said, across(games, "redo"))] == [f"Redone: {each}" for each in words]


def test_one_that_the_same_trigger_deleted_was_not_sent_away():
    games = with_a_chute({"type": "remove", "ids": ["rat"]}, DOWN)
    assert said(across(games, "undo")[0]) == "Undone: sending Berrin to another scene."


def test_a_march_is_called_one():
    file = [BERRIN | {"id": f"hero-{n}", "at": [40 - 5 * n, 5]} for n in range(6)]
    game = new_game(tokens=file)
    do(game, "march", tokens=[each["id"] for each in file], path=[[80, 5]])
    assert said(do(game, "undo")) == "Undone: the march."


def test_a_move_out_of_cover_is_still_a_move():
    game = new_game(tokens=[BERRIN])
    do(game, "hide", token="berrin", force=True)
    do(game, "move", token="berrin", path=[[25, 5]])
    assert said(do(game, "undo")) == "Undone: moving Berrin."


def test_the_start_of_play_is_more_than_a_change_to_the_scene():
    game = new_game(tokens=[BERRIN], preparing=True)
    for change in ({"preparing": False}, {"ambient": "dark"}, {"preparing": True}):
        do(game, "set-scene", **change)
    words = ["going back to preparing", "a change to the scene", "the start of play"]
    assert [said(do(game, "undo")) for _ in words] == [f"Undone: {each}." for each in words]
    assert said(do(game, "redo")) == "Redone: the start of play."
