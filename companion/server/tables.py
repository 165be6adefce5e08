"""A scene as the server holds it: on disk always, and in memory while it is in use."""

from collections.abc import Callable

from companion.automation.webhooks import Tap
from companion.engine import Delta, Scene
from companion.server.feeds import Feed, View
from companion.server.seats import Seat
from companion.store import Store
from companion.store.scenes import Card, Journal, pack
from companion.views import Overview, SeatView

FEED_LINGER = 300
SCENE_LINGER = 900


TapMaker = Callable[[Scene], Tap]


def card_of(scene: Scene, earlier: Card | None = None) -> Card:
    """The scene's entry in the list of scenes."""
    art = scene.header.image
    used = [
        art and art.asset,
        *(token.image for token in scene.tokens.values()),
        *(earlier.pictures if earlier else ()),
    ]
    holders = {seat for seats in scene.holders.values() for seat in seats}
    holdings = {seat: scene.held_by(seat) for seat in sorted(holders)}
    pictures = sorted({asset for asset in used if asset})
    return Card(scene.header.name, holdings, sorted(scene.seats()), pictures, scene.header.label)


def may_change_card(delta: Delta) -> bool:
    """False for the common commands, such as a move, at little cost."""
    return bool(delta.edited) or "holders" in delta.changed or "header" in delta.changed


class Table:
    """One scene, with its feeds."""

    def __init__(self, id: str, card: Card, journal: Journal, make_tap: TapMaker | None) -> None:
        self.id = id
        self.card = card
        self.journal = journal
        self.feeds: dict[str | None, Feed] = {}
        """By seat. The one under None is for all who see everything."""
        self.tap: Tap | None = None
        self.used = 0.0
        self._make_tap = make_tap
        self._scene: Scene | None = None

    @property
    def loaded(self) -> bool:
        return self._scene is not None

    @property
    def scene(self) -> Scene:
        if self._scene is None:
            return self.load(Scene.restore(self.journal.read()))
        return self._scene

    def load(self, scene: Scene) -> Scene:
        self.tap = self._make_tap(scene) if self._make_tap else None
        self._scene = scene
        return scene

    def known_to(self, seat: Seat) -> bool:
        return seat.sees_all or seat.name in self.card.playing

    def feed(self, seat: Seat, now: float) -> Feed:
        """The seat's feed, begun now if there is none."""
        audience = _audience(seat)
        if (feed := self.feeds.get(audience)) is None:
            feed = self.feeds[audience] = Feed(self.id, self._new_view(audience))
        self.used = feed.used = now
        return feed

    def view(self, seat: Seat) -> View:
        """What the seat knows now. It begins no feed and keeps none alive."""
        feed = self.feeds.get(_audience(seat))
        return feed.view if feed else self._new_view(_audience(seat))

    def renew_views(self) -> None:
        """Look at the scene afresh, after a change was taken back."""
        self.load(self.scene)
        for audience, feed in self.feeds.items():
            feed.replace_view(self._new_view(audience))

    def drop_strangers(self) -> None:
        """End the feeds of seats that no longer have a token in play."""
        self.feeds = {seat: feed for seat, feed in self.feeds.items() if seat is None or seat in self.card.playing}

    def fold(self, store: Store) -> None:
        """Replace the saved rows with a checkpoint. Nothing may be waiting for a commit."""
        checkpoint = pack(self.scene.checkpoint())
        with store.transaction():
            self.journal.fold(checkpoint)

    def tidy(self, now: float) -> None:
        """Let go of feeds that nobody has come back to, and then of the scene."""
        self.feeds = {seat: feed for seat, feed in self.feeds.items() if feed.followed or now < feed.used + FEED_LINGER}
        if not self.feeds and now >= self.used + SCENE_LINGER:
            self.unload()

    def unload(self) -> None:
        """Free the scene at once: its undo steps refer back to it, and the collector seldom looks for old cycles."""
        if self._scene is not None:
            self._scene.past = self._scene.future = ()
        self._scene = self.tap = None

    def _new_view(self, audience: str | None) -> View:
        return Overview(self.scene) if audience is None else SeatView(self.scene, audience)


def _audience(seat: Seat) -> str | None:
    return None if seat.sees_all else seat.name
