"""The server's half of the Foundry module: its commands, and the files that install it."""

from companion.bridge.acts import act
from companion.bridge.desk import Desk
from companion.bridge.package import download
from companion.bridge.sync import open_levels, sync
from protocol.base import Json
from protocol.foundry import FoundryAct, FoundryOpen, FoundrySync

__all__ = ["Desk", "download", "handle"]


def handle(desk: Desk, command: FoundryOpen | FoundrySync | FoundryAct) -> Json:
    """Run one of `protocol.foundry.COMMANDS`, and give its result's data."""
    match command:
        case FoundryOpen():
            return open_levels(desk, command)
        case FoundrySync():
            return sync(desk, command)
        case FoundryAct():
            return act(desk, command)
