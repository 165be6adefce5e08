"""Commands that carry files and pictures. Their slow parts run off the event loop."""

import base64
import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from companion.importers import read_file, read_pasted
from companion.importers.exports import complete_export, pictures_carried, pictures_named
from companion.importers.naming import title
from companion.importers.pictures import inspect
from companion.importers.placement import ImportRequest, sources_for_new
from companion.importers.result import counted, printable
from companion.importers.scale import squares_across
from companion.importers.systems import ChosenRules, choose_ruleset, rules_in_use
from companion.rules.vocabulary import checked_document
from companion.server.call import Call
from companion.server.campaign import Campaign
from companion.server.connections import Connection
from companion.server.handlers import Handler, importing
from companion.server.runtime import Runtime
from companion.server.transaction import Transaction
from companion.store.pictures import read_picture, save_picture
from protocol import limits
from protocol.base import Json
from protocol.commands import Batch, SetScene
from protocol.errors import Refusal
from protocol.queries import ExportScene
from protocol.scene import Document
from protocol.session import CreateScene, ImportFile, OpenPortals, ReadStatBlock, StorePicture, Upload


def upload(call: Call, command: Upload) -> Json:
    connection = call.connection
    if command.offset not in (0, len(connection.upload)):
        raise Refusal("invalid", f"offset: this connection's upload holds {len(connection.upload)} bytes so far.")
    piece = _from_base64(command.data, "data")
    if command.offset + len(piece) > limits.UPLOAD_BYTES:
        raise Refusal("too-large", f"A file may hold {limits.UPLOAD_BYTES // 2**20} MiB.")
    others = sum(len(each.upload) for each in call.followers.connections if each is not connection)
    call.campaign.allow_uploads(others + command.offset + len(piece))
    connection.upload[command.offset :] = piece
    return {}


async def store_picture(call: Call, command: StorePicture) -> Handler:
    campaign, runtime = call.campaign, call.runtime
    picture = await _keep(campaign, runtime, _take_upload(call.connection))
    squares = squares_across(title(command.filename or ""), picture["width"], picture["height"])
    return _giving(picture | ({"squares": squares} if squares else {}))


async def import_file(call: Call, command: ImportFile) -> Handler:
    campaign, runtime = call.campaign, call.runtime
    data = _take_upload(call.connection)
    shown = next(iter(call.connection.feeds)) if len(call.connection.feeds) == 1 else None
    request = ImportRequest(command.mode, command.scene, command.only, label=command.label, share_art=command.share_art)
    bring_in = await read_import(
        campaign,
        runtime,
        data,
        command.filename,
        command.ruleset,
        command.width,
        request,
        shown,
        command.preparing,
        command.open_portals,
        creature=command.creature,
    )
    return lambda call, command: bring_in(call)


async def read_import(
    campaign: Campaign,
    runtime: Runtime,
    data: bytes,
    filename: str,
    ruleset: str | None = None,
    width: float | None = None,
    request: ImportRequest | None = None,
    shown: str | None = None,
    preparing: bool = False,
    open_portals: OpenPortals | None = None,
    *,
    creature: bool = False,
) -> Callable[[Transaction], Json]:
    """Read a file and store its pictures. Returns what brings its scenes into a `Transaction`.

    `shown` is the scene that the sender is looking at, whose rules come first among those in use.
    """
    request, given = request or ImportRequest(), ruleset or campaign.ruleset
    in_use = None if given else rules_in_use(importing.scenes_in_use(campaign, request.scene or shown))
    result = await runtime.offload(
        partial(
            read_file,
            data,
            filename,
            ruleset=given,
            in_use=in_use.name if in_use else None,
            width=width,
            open_portals=open_portals,
        )
    )
    if creature and result.token is None:
        held = counted(len(result.scenes), "map") if result.scenes else counted(len(result.actors), "creature")
        raise Refusal("invalid", f"That file holds {held}. Choose one with a single character or monster.")
    usual = "like the campaign's" if given == campaign.details.ruleset else "as the server's --ruleset says"
    rules = ChosenRules(choose_ruleset(given), "as asked" if ruleset else usual) if given else in_use
    result.scenes = [await without_picture(campaign, runtime, document) for document in result.scenes]
    if missing := await runtime.offload(partial(_missing_pictures, campaign, result.scenes)):
        result.account.append(f"The file names {counted(missing, 'picture')} that neither it nor this server holds.")
    return await importing.plan_import(campaign, runtime, result, replace(request, rules=rules), preparing)


async def create_scene(call: Call, command: CreateScene) -> Handler:
    campaign, runtime = call.campaign, call.runtime
    document = await runtime.offload(partial(checked_document, command.document, "document."))
    document = await without_picture(campaign, runtime, document)
    sources = await runtime.offload(partial(sources_for_new, document)) if document.source else None

    def create(call: Call, command: object) -> Json:
        account = list(map(printable, call.create(document)))
        if sources:
            call.set_import_source(document.id, sources)
        return {"scene": document.id} | ({"account": account} if account else {})

    return create


async def change_art(call: Call, command: SetScene | Batch) -> Handler:
    """Swap the picture in a `set-scene`, nested or not, for its asset."""
    campaign, runtime = call.campaign, call.runtime
    for step in [vars(command)] if isinstance(command, SetScene) else command.commands:
        match step:
            case {"type": "set-scene", "image": {"data": str()} as image}:
                image["asset"] = await _keep_base64(campaign, runtime, image.pop("data"))
    return Call.play


async def export_scene(call: Call, command: ExportScene) -> Handler:
    if command.lists is not None:
        return Call.play
    campaign = call.campaign

    def read() -> tuple[Json, bytes | None, Json]:
        document, sources = importing.export(campaign, command.scene), importing.stored_sources(campaign, command.scene)
        holders, named = campaign.scene(command.scene).summary.holdings, campaign.seats.named
        return document, sources, {name: named[name].identity for name in sorted(holders) if name in named}

    def complete() -> Json:
        return complete_export(document, importing.unpacked(sources), partial(_read_picture, campaign))

    document, sources, seats = await campaign.turns.take(read)
    return lambda call, command: {"document": campaign.turns.slowly(complete) | ({"seats": seats} if seats else {})}


async def read_stat_block(call: Call, command: ReadStatBlock) -> Handler:
    campaign, runtime = call.campaign, call.runtime
    reading = await runtime.offload(partial(read_pasted, command.text, command.ruleset or campaign.ruleset))
    return _giving(reading._asdict())


def _read_picture(campaign: Campaign, asset: str) -> bytes | None:
    picture = read_picture(campaign.store, asset)
    return picture[1] if picture else None


def _missing_pictures(campaign: Campaign, documents: list[Document]) -> int:
    parts = (document.model_dump(mode="json", include={"image", "tokens", "triggers"}) for document in documents)
    return sum(_read_picture(campaign, asset) is None for asset in {a for part in parts for a in pictures_named(part)})


def _giving(data: Json) -> Handler:
    return lambda call, command: data


def _take_upload(connection: Connection) -> bytes:
    if not connection.upload:
        raise Refusal("invalid", "The file is empty, or no `upload` came first on this connection.").worded(
            "The file is empty."
        )
    data, connection.upload = bytes(connection.upload), bytearray()
    return data


def _from_base64(text: str, field: str) -> bytes:
    try:
        return base64.b64decode(text, validate=True)
    except ValueError:
        raise Refusal("invalid", f"{field}: not base64.") from None


async def without_picture(campaign: Campaign, runtime: Runtime, document: Document) -> Document:
    """The document with its pictures stored, and only named by their assets."""
    if document.pictures:
        for data in await runtime.offload(partial(pictures_carried, document)):
            await _keep(campaign, runtime, data)
        document = document.model_copy(update={"pictures": {}})
    if not (art := document.image) or art.data is None:
        return document
    art = art.model_copy(update={"asset": await _keep_base64(campaign, runtime, art.data), "data": None})
    return document.model_copy(update={"image": art})


async def _keep_base64(campaign: Campaign, runtime: Runtime, text: str) -> str:
    data = await runtime.offload(partial(_from_base64, text, "image.data"))
    return str((await _keep(campaign, runtime, data))["asset"])


async def _keep(campaign: Campaign, runtime: Runtime, data: bytes) -> Json:
    (mime, width, height), asset = await runtime.offload(lambda: (inspect(data), hashlib.sha256(data).hexdigest()))
    campaign.allow_picture(asset, len(data))
    for _ in save_picture(campaign.store, asset, mime, data, campaign.clock()):
        await runtime.pause()
    return {"asset": asset, "width": width, "height": height}
