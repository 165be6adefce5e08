"""The `data` of each session command's result. Commands that are not listed give an empty one."""

from typing import Annotated, Any, Literal

from protocol.base import Id, Json, LevelName, Model, Name, doc
from protocol.commands import Seconds
from protocol.session import ImportMode, OpenPortals, Role
from protocol.sharing import Sharing
from protocol.snapshot import Snapshot

ImportOutcome = Literal["added", "updated", "unchanged", "replaced", "undecided"]


class SceneEntry(Model):
    """A scene in a list."""

    id: Id
    name: str | None = None
    leads_to: Annotated[
        list[Id], doc("For those who see everything: the scenes to which its stairs and triggers lead.")
    ] = []
    preparing: Annotated[bool, doc("For those who see everything: players do not have it yet.")] = False
    played: Annotated[bool, doc("For those who see everything: a seat holds a token in play there.")] = False
    approval: Annotated[bool, doc("For those who see everything.")] = False
    mapless: Annotated[bool, doc("For those who see everything.")] = False
    called_away: Annotated[
        list[Id], doc("For those who see everything: the heroes that `add-party` can put back where they stood.")
    ] = []


class Scenes(Model):
    """The scenes that a seat may know."""

    scenes: list[SceneEntry]


class Welcome(Scenes):
    """Who the key belongs to."""

    role: Role
    seat: str
    owner: Annotated[bool, doc("The campaign's own GM, whose `seat` is `gm`. Another seat may have that name.")] = False
    all: Annotated[bool, doc("It sees everything.")]
    party: Annotated[bool, doc("It is a watcher that holds every hero.")] = False
    campaign: Annotated[Name | None, doc("The campaign's name.")] = None
    tag: Annotated[
        str | None,
        doc("Tells the campaign from the server's others, for what a device keeps of each. The first has none."),
    ] = None


class Subscribed(Model):
    """Where the stream stands. With no `scene` it is empty, and a `scene-opened` frame comes first for each one."""

    epoch: str | None = None
    seq: int | None = None
    snapshot: Annotated[Snapshot | None, doc("Absent on resuming; the missed updates came before this result.")] = None


class SceneCreated(Model):
    """The new scene."""

    scene: Id
    account: Annotated[list[str], doc("For an export: who holds its tokens here.")] = []


class SceneDeleted(Model):
    """What deleting a scene has broken."""

    warnings: Annotated[list[str], doc("A sentence for each scene whose stairs led there.")] = []


class SeatKey(Model):
    """A key, shown this once."""

    key: str | None = None


class HeldCreature(Model):
    """A token that a seat holds."""

    scene: Id
    token: Id
    name: str


class SeatEntry(Model):
    """A seat in a list."""

    name: Id
    role: Role
    all: bool
    party: bool = False
    tokens: Annotated[dict[Id, list[Id]], doc("By scene.")]
    characters: list[Id] = []
    creatures: Annotated[list[HeldCreature], doc("Those of `tokens` that are not heroes, with their names.")] = []
    connections: int


class Seats(Model):
    """Every seat."""

    seats: list[SeatEntry]


class CheckEntry(Model):
    """A named check."""

    summary: str
    params: Annotated[Json, doc("JSON Schema.")]
    wakes: Annotated[bool, doc("It is for waking up. A sleeper passes no other.")] = False
    usual: Annotated[bool, doc("Offer it first. If none says so, the first is the usual one.")] = False


class EffectEntry(Model):
    """What `apply-effect` can start."""

    name: Id
    title: Name
    seconds: Annotated[Seconds | None, doc("Absent if the clock does not end it.")] = None
    on: Annotated[list[Literal["token", "spot"]], doc("One for a spot, given a token, lands where that stands.")]
    light: Annotated[bool, doc("An ordinary light, which players may kindle and douse.")]


class SystemEntry(Model):
    """A rule system. `stats`, `options` and `generate` are JSON Schemas."""

    name: Id
    title: str
    stats: Json
    options: Json
    generate: Json
    checks: dict[str, CheckEntry]
    words: Annotated[dict[LevelName, str], doc("Its own words for the levels.")]
    conditions: Annotated[list[str], doc("Those that matter under it.")]
    fields: Annotated[dict[str, Json], doc("JSON Schemas of what it adds to each list's things, and to `senses`.")]
    totals: Annotated[bool, doc("Whether a Hide has a total.")]
    generates: Annotated[bool, doc("Whether it has a way to roll up a character.")] = False
    counts_heads: Annotated[bool, doc("Whether a group perceives, searches and makes checks as one.")] = False
    effects: list[EffectEntry]
    lacks: Annotated[list[str], doc("The commands that it refuses, and the events that never happen under it.")] = []


class Systems(Model):
    """Every rule system."""

    systems: list[SystemEntry]


class WebhookStatus(Model):
    """How one target is doing."""

    name: str
    pending: int
    state: Annotated[
        Literal["untried", "working", "busy", "failing", "gone"],
        doc("By its latest answer since the server started. `busy` has asked for a short wait."),
    ]
    failing: Annotated[bool, doc("It is `failing` or `gone`.")]
    error: str | None = None


class About(Model):
    """The server."""

    version: str
    loopback_only: Annotated[bool, doc("Other devices cannot reach it.")]
    url: Annotated[str | None, doc("The address to put in invitations, if it knows one.")] = None
    webhooks: list[WebhookStatus]
    sharing: Annotated[Sharing | None, doc("Only for the server's own GM.")] = None


class Qr(Model):
    """A QR code."""

    rows: Annotated[list[str], doc("`1` for a dark module and `0` for a light one, without the margin.")]


class NewScene(Model):
    """What a file's scene is like as it comes in, for a client that offers to finish it."""

    name: str
    label: str | None = None
    summary: Annotated[str, doc("Its size and contents, in a sentence.")]
    ruleset: Id
    width: float
    height: float
    bright: Annotated[bool, doc("The file lights all of it.")]
    has_art: bool
    doors_without_dc: Annotated[list[Id], doc("Its secret doors that have no `concealment`.")]
    named_after_file: Annotated[bool, doc("Its id, which players get, spells the file's name.")]


class Placed(Model):
    """What became of one of a file's scenes."""

    id: Annotated[Id, doc("Its id in the file.")]
    scene: Annotated[Id, doc("The scene that it is now or, if `undecided`, the one that it resembles.")]
    outcome: ImportOutcome
    question: Annotated[str | None, doc("If `undecided`: the doubt, in words.")] = None
    choices: Annotated[list[ImportMode], doc("If `undecided`: the modes to offer. Send the file again with one.")] = []
    new: Annotated[NewScene | None, doc("If it was `added` or `replaced`, and is not an export.")] = None
    open_portals: Annotated[OpenPortals | None, doc("How those not marked closed were read, if it has any.")] = None


WrittenFor = Annotated[
    Id | None,
    doc("The rule system that the creature was written for, to offer as the campaign's. Null if that is unknown."),
]


class Imported(Model):
    """What a file brought."""

    scenes: list[Id]
    token: Annotated[Json | None, doc("For an actor or a character: fields to `put` on a token.")] = None
    written_for: WrittenFor = None
    account: Annotated[list[str], doc("What came in, and what had no equivalent.")]
    placed: list[Placed] = []


class Picture(Model):
    """A stored picture. `GET /art/ASSET` with `Authorization: Bearer KEY` gives it to a seat that may see it."""

    asset: str
    width: int
    height: int
    squares: Annotated[float | None, doc("How many it spans, if its `filename` says so and that fits it.")] = None


class TokenFields(Model):
    """What a stat block says."""

    token: Annotated[Json, doc("Fields to `put` on a token. A player character's `group` is `party`.")]
    written_for: WrittenFor = None
    account: list[str]


RESULTS: dict[str, type[Any]] = {
    "hello": Welcome,
    "subscribe": Subscribed,
    "create-scene": SceneCreated,
    "delete-scene": SceneDeleted,
    "list-scenes": Scenes,
    "create-seat": SeatKey,
    "set-seat": SeatKey,
    "list-seats": Seats,
    "list-systems": Systems,
    "server-info": About,
    "share": About,
    "qr-code": Qr,
    "import-file": Imported,
    "store-picture": Picture,
    "read-stat-block": TokenFields,
}
