"""What the server needs of a store, and the plain values that cross to it.

Every store keeps these promises:

- `commit` is the only way to write. When it returns, all its writes are durable. When it raises, none happened,
  unless it raises `OutcomeUnknown`, which only a store across a network can.
- A scene is a checkpoint and the rows after it, as bytes that the store never looks into. Each row or checkpoint
  takes the next position, from 1. A write to a scene names the position that it expects to follow, in `after`, and if
  the scene is not there, the commit is refused. So two writers can never interleave their rows.
- No read returns damaged data. Each says what it does instead.
- A fault of the disk is a Refusal with the code `unavailable`. It names nothing, as a player may be told.
"""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import msgpack

from protocol.errors import Refusal
from protocol.session import Role

FIRST_POSITION = 1


class Away(Refusal):
    """The database cannot serve for now. Nothing was saved, nothing is damaged, and the same call may work later."""


class Fenced(Refusal):
    """The campaign has been taken from this store. Nothing was saved, and the store refuses all from now on."""


class OutcomeUnknown(Refusal):
    """The link broke during a commit, so all of it was saved or none. No client may be told that nothing changed.

    The store refuses all from now on. Opening the campaign again settles it: the commit cannot land after that.
    """


def pack(value: object) -> bytes:
    """A value as a store holds it."""
    packed: bytes = msgpack.packb(value)
    return packed


def unpack(data: bytes) -> Any:
    """The inverse of `pack`."""
    return msgpack.unpackb(data, strict_map_key=False)


# Records are stored as maps, so a new field needs only a default.


@dataclass(frozen=True, slots=True)
class SceneSummary:
    """What can be said of a scene without loading it."""

    name: str | None = None
    label: str | None = None
    ruleset: str | None = None
    holdings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Tokens by seat. One that has only explored ground here is listed with none."""
    held_names: Mapping[str, str] = field(default_factory=dict)
    """What the GM calls each token that a seat holds."""
    playing: tuple[str, ...] = ()
    """The seats that hold a token in play. None while it is being prepared."""
    pictures: tuple[str, ...] = ()
    """Every picture that it has ever named, as undo may bring one back."""
    leads_to: tuple[str, ...] = ()
    """The scenes to which its triggers transfer, in order of id. They need not exist."""
    heroes: Mapping[str, str] = field(default_factory=dict)
    """Tokens by character."""
    in_play: tuple[str, ...] = ()
    """Those of `heroes` that are not staged. None while it is being prepared."""
    called_away: tuple[str, ...] = ()
    journals: Mapping[str, int] = field(default_factory=dict)
    """The seats that have a log here. Of one seat's scenes, that where it was last told anything has the most."""
    preparing: bool = False
    approval: bool = False
    mapless: bool = False
    running: bool = False
    """Its clock is switched on."""
    stale: bool = False
    """It was written without the scene, or lost. When the scene next opens, seats that are not in `holdings` lose
    their tokens there, and the summary is made afresh."""


@dataclass(frozen=True, slots=True)
class SeatRecord:
    name: str
    role: Role
    all: bool
    digest: bytes
    """Of its key, which is never stored."""
    identity: str = field(default_factory=lambda: secrets.token_hex(8), compare=False)
    """Tells it from any other seat of its name, earlier, later or on another server. It opens nothing."""
    party: bool = False
    """It is given every hero."""


@dataclass(frozen=True, slots=True)
class PictureRecord:
    asset: str
    """The SHA-256 of its bytes."""
    mime: str
    size: int
    stored: float
    """When it was last uploaded."""


@dataclass(frozen=True, slots=True)
class AddScene:
    """Refused if the id is taken. The checkpoint is at `FIRST_POSITION`."""

    scene: str
    checkpoint: bytes
    summary: SceneSummary


@dataclass(frozen=True, slots=True)
class AppendRow:
    scene: str
    after: int
    row: bytes


@dataclass(frozen=True, slots=True)
class ReplaceRows:
    """The checkpoint takes the next position, and all before it goes."""

    scene: str
    after: int
    checkpoint: bytes


@dataclass(frozen=True, slots=True)
class SetSummary:
    scene: str
    after: int
    summary: SceneSummary


@dataclass(frozen=True, slots=True)
class SetImportSource:
    """Keep what a file gave for this scene, to tell later what has changed in it."""

    scene: str
    after: int
    source: bytes


@dataclass(frozen=True, slots=True)
class RemoveScene:
    scene: str
    after: int


@dataclass(frozen=True, slots=True)
class SaveSeat:
    seat: SeatRecord


@dataclass(frozen=True, slots=True)
class RemoveSeat:
    """Its receipts go too."""

    name: str


@dataclass(frozen=True, slots=True)
class SaveEntry:
    """Keep something of the campaign's own, such as a character, or with None delete it."""

    kind: str
    id: str
    value: bytes | None


@dataclass(frozen=True, slots=True)
class SaveReceipt:
    """Keep a request's first result, for at least the seat's next `limits.REQUESTS` requests."""

    seat: str
    request: str
    result: bytes
    replaces: bool = False
    """A long command has got further. Its receipt keeps its place among the seat's."""


@dataclass(frozen=True, slots=True)
class QueueWebhookMessage:
    """A target's queue holds at least its newest `limits.OUTBOX` messages."""

    target: str
    body: bytes


@dataclass(frozen=True, slots=True)
class RemoveWebhookMessage:
    number: int


@dataclass(frozen=True, slots=True)
class SavePicturePiece:
    asset: str
    start: int
    data: bytes


@dataclass(frozen=True, slots=True)
class SavePicture:
    """Make a picture exist, once all its pieces are saved."""

    picture: PictureRecord


@dataclass(frozen=True, slots=True)
class PrunePictures:
    """Delete pictures stored before a time, but for those to `keep`, and half-saved ones. None may be being saved."""

    before: float
    keep: frozenset[str]


Write = (
    AddScene
    | AppendRow
    | ReplaceRows
    | SetSummary
    | SetImportSource
    | RemoveScene
    | SaveSeat
    | RemoveSeat
    | SaveEntry
    | SaveReceipt
    | QueueWebhookMessage
    | RemoveWebhookMessage
    | SavePicturePiece
    | SavePicture
    | PrunePictures
)


class Store(Protocol):
    """One campaign. Any thread may read pictures; all else is for one thread at a time."""

    def commit(self, writes: Iterable[Write]) -> None:
        """Save these, in order, or raise and save none."""

    def summaries(self) -> dict[str, SceneSummary]:
        """By scene, oldest first. A damaged one is blank and `stale`."""

    def position(self, scene: str) -> int:
        """What the scene's next write must follow. A damaged scene has one too, so that it can be deleted."""

    def rows(self, scene: str) -> list[bytes]:
        """The checkpoint and each row after it. Refuses if any is damaged or missing."""

    def import_source(self, scene: str) -> bytes | None:
        """A damaged one counts as none."""

    def seats(self) -> list[SeatRecord]:
        """A damaged one is a player's that no key opens, so that the GM can renew or revoke it."""

    def entries(self, kind: str) -> dict[str, bytes]:
        """By id. A damaged one is left out."""

    def receipt(self, seat: str, request: str) -> bytes | None:
        """Refuses if it is damaged, as the request must not act twice."""

    def first_webhook_message(self, target: str) -> tuple[int, bytes | None] | None:
        """The number and body of the oldest. A damaged one has no body."""

    def count_webhook_messages(self, target: str) -> int: ...

    def picture(self, asset: str) -> PictureRecord | None:
        """Refuses if it is damaged."""

    def picture_piece(self, asset: str, start: int) -> bytes:
        """The piece that starts at this byte. Refuses if it is damaged or missing."""

    def stored_bytes(self) -> int:
        """About how much room it takes."""

    def close(self) -> None: ...
