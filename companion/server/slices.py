"""Commands that may go on for very long. Each slice is committed, so the GM can follow one, and stop it."""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any, Protocol, cast

from companion.engine import Stretch
from companion.server.answering import Answers
from companion.server.claims import changes_by, request_of
from companion.server.clocks import report_failure
from companion.server.connections import Connection
from companion.server.hosted import HostedScene, changes_to
from companion.server.intake import check_access
from companion.server.transaction import Transaction
from companion.server.turns import Rest
from companion.store.interface import SaveReceipt, pack
from protocol.base import Json
from protocol.commands import Advance, Command, ResetScene, SceneCommand, SetScene, Undo

SLICE_SECONDS = 0.025
"""Each slice also costs a commit and an update for the GM. Whatever reads the scene waits for the end of one."""


class Sliced(Protocol):
    """A long command under way."""

    done: bool

    def next(self, transaction: Transaction, last: bool) -> Json:
        """Do a little more, and if `last`, end there. Gives the reply that stands if no more is ever done."""


class SlicedAdvance:
    """One that ends early, for whatever reason, has `halted`."""

    def __init__(self, command: Advance) -> None:
        self.done = False
        self._command, self._passed = command, 0
        self._stretch = Stretch(total=command.seconds)

    def next(self, transaction: Transaction, last: bool) -> Json:
        stretch, asked = self._stretch, self._command.seconds
        stretch.total = total = self._passed + 1 if last else asked
        ends = perf_counter() + SLICE_SECONDS
        stretch.is_enough = lambda: perf_counter() > ends
        data = transaction.apply(self._command.model_copy(update={"seconds": total - self._passed}), part_of=stretch)
        self._passed = data["time"] - stretch.began
        self.done = data["halted"] or stretch.is_over(data["time"])
        return data | {"halted": data["halted"] or self._passed < asked}


SLICED: dict[str, Callable[[Any], Sliced]] = {"advance": SlicedAdvance}


def run_in_slices(answers: Answers, connection: Connection, command: Command) -> Rest:
    return _SlicedCall(answers, connection, cast(SceneCommand, command)).run()


class _SlicedCall:
    """Each slice saves the result as it stands, so a retry after a crash gets that, and does no more."""

    def __init__(self, answers: Answers, connection: Connection, command: SceneCommand) -> None:
        self._answers, self._connection, self._command = answers, connection, command
        self._commits, self._campaign = answers.commits, answers.commits.campaign
        self._work, self._turns = SLICED[command.type](command), self._campaign.turns
        self._scene: HostedScene | None = None
        self._outcome: Json | None = None
        self._seconds = 0.0

    async def run(self) -> None:
        connection, command, turns = self._connection, self._command, self._turns
        claims = request_of(connection.seat, command) | changes_by(self._campaign, connection.seat, command)
        async with turns.hold():
            try:
                async with turns.hold(claims):
                    await self._run_slices()
                outcome, connection.busy = cast(Json, self._outcome), self._seconds
                rest = turns.start(partial(self._answers.give, connection, command.id, outcome, self._seconds))
            except Exception as error:
                rest = self._answers.start(connection, command, error)
            if rest:
                await rest

    async def _run_slices(self) -> None:
        """Raises only if nothing was done."""
        try:
            while await self._turns.take(self._next):
                await self._turns.runtime.pause()
        except Exception as error:
            if self._outcome is None:
                raise
            await self._turns.take(partial(self._halt, error))

    def _next(self) -> bool:
        """Says whether there is more."""
        command, started = self._command, perf_counter()
        self._commits.commit()
        check_access(self._connection, command.type)
        scene = self._campaign.scenes.get(command.scene)
        if self._outcome is None:
            if first := self._answers.first_result(self._answers.call(self._connection, command.id), command):
                self._outcome = first
                return False
        elif scene is not self._scene:
            return False
        self._outcome, self._scene = self._commits.perform(self._slice), scene
        self._seconds += perf_counter() - started
        return not self._work.done

    def _slice(self, transaction: Transaction) -> Json:
        seat, further = self._answers.call(self._connection, None).seat, self._outcome is not None
        outcome = {"ok": True, "data": self._work.next(transaction, last=further and self._should_stop())}
        if (request := self._command.request) is not None:
            transaction.writes.append(SaveReceipt(seat.name, request, pack(outcome), replaces=further))
        return outcome

    def _should_stop(self) -> bool:
        """Whether the campaign is closing, or a GM is waiting behind it to freeze the scene or to take it back."""
        behind = (place.about for place in self._turns.wanting(changes_to(self._command.scene)))
        return self._turns.closing or any(map(_stops, behind))

    def _halt(self, error: Exception) -> None:
        self._commits.commit()
        self._commits.followers.start_players_afresh(self._command.scene)
        report_failure(self._commits.perform, self._command.scene, error)


def _stops(command: object) -> bool:
    if isinstance(command, SetScene):
        return command.paused is True or command.running is False
    return isinstance(command, Undo | ResetScene)
