"""Saving transactions, and then telling those whom they concern."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from companion.server.call import Call
from companion.server.campaign import Campaign
from companion.server.chores import Chores, guarded
from companion.server.connections import GREET_AGAIN, SeatFeed
from companion.server.followers import Followers
from companion.server.hosted import CannotOpen
from companion.server.metrics import Metrics
from companion.server.refusals import as_refusal, refused
from companion.server.seats import Seat
from companion.server.transaction import Transaction
from companion.server.turns import closed
from companion.store.interface import (
    AddScene,
    QueueWebhookMessage,
    RemoveScene,
    RemoveSeat,
    SaveEntry,
    SaveSeat,
    SeatRecord,
    SetSummary,
)
from protocol.base import Json
from protocol.errors import Refusal

T = TypeVar("T")
log = logging.getLogger("companion")

_LISTED = frozenset({AddScene, RemoveScene, SetSummary, SaveSeat, RemoveSeat, SaveEntry, QueueWebhookMessage})
"""The writes that can change what `campaign-changed` is about."""


class Commits:
    """Holds one campaign's transactions from when they are done in memory until they are on disk."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self._turns = campaign, campaign.turns
        self.followers = Followers(campaign)
        self.metrics = Metrics()
        self.chores = Chores(campaign, self.followers, self.commit, self.perform)
        self.fault: str | None = None
        """Why the latest commit failed, if it did."""
        self.requests: set[tuple[str, str]] = set()
        """The seats and requests whose results are pending."""
        self._pending: list[Transaction] = []

    def add(self, call: Call, alone: bool) -> None:
        """Commit it now, or else with the others that have arrived."""
        self._pending.append(call)
        soon = self._turns.runtime.soon
        if alone or call.reopened or self._turns.job or soon is None:
            self.commit()
        elif len(self._pending) == 1:
            soon(self.commit)

    def perform(self, work: Callable[[Transaction], T]) -> T:
        """Make and commit a change that no client asked for, or raise."""
        self.commit()
        transaction = Transaction(self.campaign)
        try:
            value = work(transaction)
        except BaseException:
            transaction.roll_back()
            raise
        self._pending.append(transaction)
        if failure := self.commit():
            raise failure
        return value

    def commit(self) -> Refusal | None:
        """Save what is pending, and then tell those whom it concerns. Returns the refusal that they got, if any."""
        transactions, self._pending, queue, turns = self._pending, [], self.followers.queue, self._turns
        self.requests.clear()
        trying, turns.trying = turns.trying, False  # From here on, nothing can be given up and begun again.
        try:
            failure = self._save(transactions)
            for transaction in transactions:
                if not failure:
                    self._announce(transaction)
                if isinstance(transaction, Call):
                    if failure:
                        transaction.answer(refused(failure))
                    self._reply(transaction)
            queue.deliver()
            if not turns.job:
                self.chores.catch_up()
        finally:
            turns.trying = trying
        return failure

    def _reply(self, call: Call) -> None:
        if call.reply:
            self.followers.queue.add(call.connection, call.reply)
            call.reply = b""

    def _save(self, transactions: list[Transaction]) -> Refusal | None:
        if not (writes := [write for transaction in transactions for write in transaction.writes]):
            return None
        if self._turns.abandoned:
            return closed()
        try:
            self.campaign.store.commit(writes)
        except Exception as error:
            for transaction in reversed(transactions):
                transaction.roll_back()
            failure = as_refusal(error, "a commit")
            if self.fault != failure.message:
                log.error("%s", failure.message)
            self.fault = failure.message
            self.metrics.failed_commits += 1
            return failure
        if self.fault:
            log.info("Saving works again.")
            self.fault = None
        self.metrics.commits += 1
        return None

    def _announce(self, transaction: Transaction) -> None:
        """Each feed gets one update for the whole of a command."""
        followers, unfed = self.followers, []
        updates: dict[SeatFeed, list[Json]] = {}
        for scene, result in transaction.results:
            followers.undrawn[scene] = None
            for seat, events in result.updates.items():
                if feed := scene.feeds.get(seat):
                    updates[feed] = updates[feed] + events if feed in updates else events
                elif seat is not None:
                    unfed.append((scene, seat, events))
        for write in transaction.writes:  # First, so that a key which is replaced gets none of the updates.
            if type(write) in _LISTED:
                followers.campaign_changed()
            match write:
                case SaveSeat(record):
                    guarded(self._change_seat, record)
                case RemoveSeat(name):
                    guarded(self._remove_seat, name)
                case QueueWebhookMessage():
                    self._turns.runtime.webhooks_queued()
        if isinstance(transaction, Call) and transaction.connection.dismissal:
            self._reply(transaction)  # It may hold the sender's new key, and any slow part below lets that be hung up.
        for feed, events in updates.items():
            guarded(feed.publish, events, followers.queue)
        if transaction.reopened:
            self._turns.share_campaign()
            for id in sorted(transaction.reopened):
                self._reopen(id)
        for scene, seat, events in unfed:  # A feed that has just begun has the state, but not what happened.
            if (feed := scene.feeds.get(seat)) and (notices := [each for each in events if "line" in each]):
                guarded(feed.publish, notices, followers.queue)

    def _reopen(self, id: str) -> None:
        followers = self.followers
        if scene := self.campaign.scenes.get(id):
            followers.undrawn[scene] = None
            if scene.fault:
                with suppress(CannotOpen):
                    scene.playable()
        guarded(followers.reconcile, followers.connections, id)

    def _change_seat(self, record: SeatRecord) -> None:
        seats, followers = self.campaign.seats, self.followers
        if (seat := seats.named.get(record.name)) is None:
            seats.add(Seat.of(record))
            log.info("Made the %s's seat %r.", record.role, record.name)
            return
        if record.digest != seat.digest:
            seats.rekey(seat, record.digest)
            followers.dismiss(seat, "This key has been replaced.")
        elif (record.role, record.all, record.party) != (seat.role, seat.all, seat.party):
            followers.dismiss(seat, "This seat's role has changed. Connect again.", GREET_AGAIN)
        seat.set_role(record.role, record.all)
        seat.party = record.party
        log.info("Changed the seat %r.", seat.name)

    def _remove_seat(self, name: str) -> None:
        seat = self.campaign.seats.remove(name)
        self.followers.dismiss(seat, "This seat has been revoked.")
        log.info("Revoked the seat %r.", name)
