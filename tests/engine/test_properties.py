"""Promises that must hold after any commands, tried on seeded random games under every rule system."""

import itertools

import msgpack
import numpy as np
import pytest

from companion.engine import Scene, hold
from companion.engine.judge import judge
from companion.engine.turn import Transaction
from companion.views import Overview, SeatView
from protocol.catalog import parse_command
from protocol.errors import Refusal
from protocol.events import EVENTS
from protocol.replica import apply_events
from protocol.results import RESULTS
from protocol.snapshot import Snapshot
from tests.engine.table import Table
from tests.games import SYSTEMS, Author

GAMES = pytest.mark.parametrize(("ruleset", "seed"), list(itertools.product(SYSTEMS, range(3))))
STEPS = 100


def begin(ruleset, seed):
    author = Author(seed, ruleset)
    table = Table(player=["token0", "token1"], **{k: v for k, v in author.document("s").items() if k != "id"})
    table.add("cellar", ruleset=author.rng.choice(SYSTEMS))
    return author, table


def any_command(author):
    rng = author.rng
    rare = [
        {"type": "undo"},
        {"type": "undo"},
        {"type": "redo"},
        {"type": "queue-rolls", "faces": [rng.randint(1, 20), 100]},
        {"type": "transfer", "tokens": [author.pick()], "to": "cellar", "at": [5, 5]},
        {"type": "transfer", "scene": "cellar", "tokens": [author.pick()], "to": "s", "at": author.point()},
        {"type": "set-scene", "ruleset": rng.choice([author.ruleset] * 3 + SYSTEMS[:1])},
        {"type": "reveal", "subject": author.pick(), "group": "party"},
        {"type": "forget"},
    ]
    message = rng.choices([author.local(), author.query(), author.scene_wide(), rng.choice(rare)], [14, 2, 1, 3])[0]
    return parse_command({"scene": "s", **message})


def steps(author, table):
    """Yields each command that succeeds, with its outcome."""
    done = 0
    for _ in range(STEPS):
        command = any_command(author)
        try:
            outcome = table.run(command)
        except Refusal:
            continue
        done += 1
        yield command, outcome
    assert done > STEPS / 3


def wire(value):
    return msgpack.unpackb(msgpack.packb(value))


@GAMES
def test_kept_facts_and_levels_equal_a_full_recompute(ruleset, seed):
    author, table = begin(ruleset, seed)
    for number, (command, _) in enumerate(steps(author, table)):
        if number % 3:
            continue
        fresh = Scene.restore(wire(table.rows))
        assert wire(fresh.checkpoint()) == wire(table.scene.checkpoint()), command
        kept = table.scene.stage
        kept.catch_up()
        # Every slot is stale in a restored scene, so this computes and judges every pair from nothing.
        turn = Transaction(table.open, 0, None).turn(fresh)
        judge(turn)
        slots = np.ix_(sorted(kept.things), sorted(kept.things))
        assert (fresh.stage.space.facts[slots] == kept.space.facts[slots]).all(), command
        assert (fresh.journal.cells[slots] == table.scene.journal.cells[slots]).all(), command
        assert turn.notices == [], command


@GAMES
def test_events_keep_a_snapshot_equal_to_a_fresh_one(ruleset, seed):
    author, table = begin(ruleset, seed)
    gm, player = wire(table.gm.snapshot()), wire(table.player.snapshot())
    for command, outcome in steps(author, table):
        gm, player = apply_events(gm, wire(table.events)), apply_events(player, wire(table.told))
        for event in table.events + table.told:
            EVENTS[event["type"]].model_validate(event)
        if command.type in RESULTS:
            RESULTS[command.type].model_validate(wire(outcome.data))
        if author.chance(0.05):
            for delta in hold(table.scene, "player", author.rng.sample(sorted(table.scene.tokens), 1)).deltas:
                gm = apply_events(gm, wire(table.gm.update(delta)))
                player = apply_events(player, wire(table.player.update(delta)))
        assert gm == wire(Overview(table.scene).snapshot()), command
        assert player == wire(SeatView(table.scene, "player").snapshot()), command
    Snapshot.model_validate(gm)
    Snapshot.model_validate(player)


@GAMES
def test_a_failed_command_or_a_query_leaves_no_trace(ruleset, seed):
    """A twin that is spared the failures must go on to the same state, so caches and dice are checked too."""
    (author, table), (_, twin) = begin(ruleset, seed), begin(ruleset, seed)
    spoiler = Author(seed + 1000, ruleset)

    def explode(turn, happenings):
        raise RuntimeError

    for command, _ in steps(author, table):
        twin.run(command)
        before = table.scene.checkpoint()
        with pytest.raises(Refusal):
            table.do("batch", commands=[spoiler.move(), spoiler.local(), {"type": "remove", "ids": ["nothing"]}])
        for message, react in ((spoiler.move(), explode), (spoiler.query(), None)):
            try:
                outcome = table.run(parse_command({"scene": "s", **message}), react=react)
            except (Refusal, RuntimeError):
                continue
            outcome.revert()
        assert table.scene.checkpoint() == before == twin.scene.checkpoint(), command


@GAMES
def test_undo_and_redo_restore_everything(ruleset, seed):
    author, table = begin(ruleset, seed)

    def state():
        return [scene.checkpoint() for scene in table.scenes.values()]

    before = state()
    for command, outcome in steps(author, table):
        after = state()
        if command.type not in ("undo", "redo") and any(delta.row() for delta in outcome.deltas):
            assert table.do("undo", scene=command.scene) == {"command": command.type}
            assert state() == before, command
            if author.chance(0.5):
                table.do("redo", scene=command.scene)
            else:
                table.run(command)
            assert state() == after, command
        before = after
