"""Who is connected, and which scenes each connection follows."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, cast

from companion.server.campaign import Campaign
from companion.server.connections import UNAUTHORIZED, Connection, SeatFeed, SendQueue, Subscription
from companion.server.encoding import Encoder
from companion.server.hosted import CannotOpen, HostedScene
from companion.server.seats import Seat
from protocol.base import Json

_GATHER_SECONDS = 0.1
"""The campaign's changes in this time are told as one."""


class Followers:
    """It reads only what is committed, so nothing may be waiting for a commit when it is called."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self.queue = SendQueue()
        self.connections: dict[Connection, None] = {}
        """Those that have said hello."""
        self.undrawn: dict[HostedScene, None] = {}
        """Scenes whose outlines may be due."""
        self.of_campaign: set[Connection] = set()
        """Those that have sent `follow-campaign`."""
        self._is_gathering = False
        self._by_seat: defaultdict[Seat, set[Connection]] = defaultdict(set)

    def of_seat(self, seat: Seat) -> list[Connection]:
        return list(self._by_seat.get(seat, ()))

    def connect(self, connection: Connection, seat: Seat) -> None:
        connection.seat = seat
        self._by_seat[seat].add(connection)
        self.connections[connection] = None
        self.campaign_changed()

    def disconnect(self, connection: Connection) -> None:
        """Forget a connection. Its feeds linger, so that it can resume."""
        for id in list(connection.feeds):
            self.unfollow(connection, id)
        if seat := connection.seat:
            self._by_seat[seat].discard(connection)
            if not self._by_seat[seat]:
                del self._by_seat[seat]
            del self.connections[connection]
            self.of_campaign.discard(connection)
            self.campaign_changed()
        connection.seat = None

    def campaign_changed(self) -> None:
        """Hear of a change to the scenes, seats, roster, webhooks or ways in. It may be called at any time."""
        if self.of_campaign and not self._is_gathering and (later := self._campaign.turns.runtime.later):
            self._is_gathering = True
            later(_GATHER_SECONDS, self._tell_campaign_changed)

    def _tell_campaign_changed(self) -> None:
        self._is_gathering = False
        for connection in self.of_campaign:  # It shows nothing, so it need not keep its place in the queue.
            connection.sink.write([connection.encode({"type": "campaign-changed"})])

    def dismiss(self, seat: Seat, reason: str, code: int = UNAUTHORIZED) -> None:
        """Close a seat's connections."""
        for connection in self.of_seat(seat):
            self.disconnect(connection)
            self.queue.dismiss(connection, reason, code)

    def follow(self, connection: Connection, scene: HostedScene, feed: SeatFeed, subscription: Subscription) -> None:
        connection.feeds[scene.id] = feed
        feed.join(connection, subscription)
        self.undrawn[scene] = None

    def unfollow(self, connection: Connection, id: str) -> None:
        if feed := connection.feeds.pop(id, None):
            feed.leave(connection)
            feed.used = self._campaign.clock()

    def start_players_afresh(self, id: str) -> None:
        """Send each a new snapshot of a scene, in place of updates that it has missed."""
        if scene := self._campaign.scenes.get(id):
            scene.end_feeds(lambda feed: feed.seat is not None)
            self.reconcile(self.connections, id)

    def reconcile(self, connections: Iterable[Connection], id: str) -> None:
        """Open or close a scene, so that each connection follows it if it has asked to, may know it and can open it."""
        self._campaign.turns.claim(id)
        scene, openings = self._campaign.scenes.get(id), _Openings(self._campaign)
        for connection in list(connections):
            opened = _wanted(connection, scene) and scene and openings.make(scene, connection)
            wanted = _wanted(connection, scene)  # Again, as that may have taken a while.
            if not (wanted and scene and opened):
                if id in connection.feeds:
                    self.unfollow(connection, id)
                    self.queue.send(connection, {"type": "scene-closed", "scene": id})
            elif opened.frame:
                self.unfollow(connection, id)
                self.queue.add(connection, opened.frame)
                self.follow(connection, scene, opened.feed, wanted)
        if scene:  # Seats that no longer have a token in play there lose their feeds.
            scene.end_feeds(lambda feed: feed.seat is not None and feed.seat not in scene.summary.playing)


def _wanted(connection: Connection, scene: HostedScene | None) -> Subscription | None:
    if not (scene and connection.seat and scene.known_to(connection.seat)):
        return None
    return connection.subscriptions.get(scene.id, connection.subscriptions.get(None))


class _Opened(NamedTuple):
    feed: SeatFeed
    frame: bytes | None
    """None for a connection that follows the feed already."""


class _Openings:
    """The `scene-opened` frames of one scene at one moment. Each is made once."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._messages: dict[SeatFeed, Json] = {}
        self._frames: dict[tuple[SeatFeed, Encoder], bytes] = {}

    def make(self, scene: HostedScene, connection: Connection) -> _Opened | None:
        """None if the scene cannot open."""
        try:
            feed = scene.feed(cast(Seat, connection.seat), self._campaign.clock())
        except CannotOpen:
            return None
        if feed is connection.feeds.get(scene.id):
            return _Opened(feed, None)
        if feed not in self._messages:
            self._messages[feed] = {"type": "scene-opened", "scene": scene.id, **scene.opening(feed)}
        if (audience := (feed, connection.encode)) not in self._frames:
            self._frames[audience] = self._campaign.turns.encoding(self._messages[feed], connection.encode)
        return _Opened(feed, self._frames[audience])
