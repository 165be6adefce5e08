"""How `watch` and `send` find a server and a key."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from protocol.codec import JSON
from protocol.errors import Refusal

if TYPE_CHECKING:
    from companion.client import Client

LOCAL = "http://127.0.0.1:8765"
LINK_VARIABLE = "COMPANION_LINK"
LINK_HELP = "A seat's link, with its key. On the server's own machine, the GM's key is found for you."


def reach(link: str, data: Path | None, on_status: Callable[[bool], object] = lambda online: None) -> "Client":
    """A client for `link`. Without a key in it, the GM's own is used, but never for another machine."""
    from companion.client import Client
    from companion.client.address import Address

    address = Address.parse(link)
    key = address.key or (_own_key(data) if address.loopback else None)
    if not key:
        raise Refusal("unauthorized", "There is no key. Give the whole link that `serve` printed, with its #key= part.")
    return Client(link, key, codec=JSON, on_status=on_status)


def _own_key(data: Path | None) -> str | None:
    from companion.store.folder import GM_KEY_VARIABLE, default_folder, read_gm_key

    return os.environ.get(GM_KEY_VARIABLE) or read_gm_key(data or default_folder())
