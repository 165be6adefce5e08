"""A command in progress: who gave it, what it has caused so far, and how it is committed or rolled back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from companion.engine.delta import Delta, Notice
from companion.engine.journal import Record
from companion.engine.scene import Scene, Step
from companion.rules.model import Phase
from protocol import limits
from protocol.base import Json

_REMEMBERED = {"hidden-creature-detected", "hidden-object-detected", "trap-sprung"}


def _is_history(scene: Scene, event: Json) -> bool:
    """Who merely heard something counts only for held tokens, or one shout would push out every find."""
    return event["type"] in _REMEMBERED or (event["type"] == "presence-sensed" and event["observer"] in scene.holders)


class Actor(NamedTuple):
    """Who gives a command. The views have already checked what a player may ask."""

    gm: bool
    tokens: frozenset[str] = frozenset()
    """Those of a player's tokens that may take part."""


GM = Actor(gm=True)


class Happenings(NamedTuple):
    """All that is new since triggers last looked."""

    records: list[Record]
    notices: list[Notice]
    relit: list[str]
    """Tokens on which the light changed."""


React = Callable[["Turn", Happenings], None]


@dataclass(slots=True)
class Outcome:
    """A command's result, and its changes."""

    data: Json
    deltas: list[Delta] = field(default_factory=list)
    _undo: list[tuple[Scene, list[Record], tuple[Step, ...], tuple[Step, ...]]] = field(default_factory=list)

    def revert(self) -> None:
        """Leave the scenes as they were before it. Later commands must have been reverted first."""
        for scene, records, past, future in self._undo:
            scene.journal.invert(reversed(records))
            scene.journal.take()
            scene.past, scene.future = past, future


class Transaction:
    """One command, across every scene that it touches."""

    def __init__(self, open_scene: Callable[[str], Scene], now: float, react: React | None) -> None:
        self.open_scene = open_scene
        self.now = now
        self.react = react
        self.turns: dict[Scene, Turn] = {}
        self.depth = 0
        """How many triggers deep it is."""
        self.scratch: dict[str, Any] = {}
        """For whatever `react` must keep through the command."""

    def turn(self, scene: Scene, actor: Actor = GM) -> "Turn":
        if scene not in self.turns:
            self.turns[scene] = Turn(self, scene, actor)
        return self.turns[scene]

    def savepoint(self) -> dict[Scene, tuple[int, int]]:
        return {scene: (len(scene.journal.records), len(turn.notices)) for scene, turn in self.turns.items()}

    def rollback(self, savepoint: dict[Scene, tuple[int, int]]) -> None:
        for scene, turn in self.turns.items():
            records, notices = savepoint.get(scene, (0, 0))
            scene.journal.rollback(records)
            del turn.notices[notices:]
            turn.reported = min(turn.reported[0], records), min(turn.reported[1], notices)
            turn.relit.clear()
            turn.finds.clear()

    def commit(self, data: Json, undoable_as: str | None) -> Outcome:
        outcome, parts = Outcome(data), []
        for scene, turn in self.turns.items():
            for event in [n.event for n in turn.notices if _is_history(scene, n.event)][-limits.HISTORY :]:
                self._remember(scene, event)
            if scene.journal.stale.keys() <= {"play", "history"}:
                scene.journal.stale.clear()
            records = scene.journal.take()
            if records or turn.notices:
                outcome.deltas.append(Delta(scene, records, turn.notices))
            if records:
                parts.append((scene, records))
            outcome._undo.append((scene, records, *turn.stacks))
        if undoable_as:
            step = Step(undoable_as, parts)
            for scene, _ in parts:
                scene.past, scene.future = (*scene.past[1 - limits.UNDO :], step), ()
        self.turns.clear()
        return outcome

    def _remember(self, scene: Scene, event: Json) -> None:
        number = scene.play.get("history", 0) + 1
        scene.journal.set("play", "history", number)
        scene.journal.set("history", number, [self.now, event])
        scene.journal.set("history", number - limits.HISTORY, None)


class Turn:
    """One scene's part in a transaction."""

    def __init__(self, transaction: Transaction, scene: Scene, actor: Actor) -> None:
        self.transaction = transaction
        self.scene = scene
        self.stage = scene.stage
        self.set = scene.journal.set
        self.actor = actor
        self.stacks = scene.past, scene.future
        self.notices: list[Notice] = []
        self.phases: dict[int, Phase] = {}
        """By slot, for hiders that are acting now."""
        self.halt = False
        """Set to stop the move in progress at the end of this step."""
        self.finds: list[tuple[str, list[str]]] = []
        """Hiders just found, and by whom, that allies have yet to hear of."""
        self.relit: list[str] = []
        self.reported = 0, 0

    def tell(self, event: Json, *tokens: str, **context: Any) -> None:
        """Tell the GM, and the seats of these tokens."""
        self.notices.append(Notice(event, frozenset(tokens), context))

    def detections(self, since: int) -> list[Json]:
        """The detection events told since there were this many notices."""
        return [notice.event for notice in self.notices[since:] if notice.event["type"].endswith("-detected")]

    def count(self, counter: str) -> int:
        """Advance one of the scene's counters."""
        value: int = self.scene.play.get(counter, 0) + 1
        self.set("play", counter, value)
        return value

    def report(self) -> None:
        """Let triggers see what is new. Commands that they give report in their turn."""
        records, (seen_records, seen_notices) = self.scene.journal.records, self.reported
        relit, self.relit = self.relit, []
        self.reported = len(records), len(self.notices)
        if self.transaction.react and self.scene.triggers and self.reported != (seen_records, seen_notices):
            self.transaction.react(self, Happenings(records[seen_records:], self.notices[seen_notices:], relit))

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Act as the GM, one trigger deeper. If the block raises, only its own changes are rolled back."""
        transaction, actor, savepoint = self.transaction, self.actor, self.transaction.savepoint()
        self.actor = GM
        transaction.depth += 1
        try:
            yield
        except BaseException:
            transaction.rollback(savepoint)
            for scene in transaction.turns:
                scene.stage.catch_up()
            raise
        finally:
            self.actor = actor
            transaction.depth -= 1
