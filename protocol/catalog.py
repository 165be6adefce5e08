"""Every command by its type, and the way from a decoded frame to one."""

from typing import cast

from pydantic import ValidationError

from protocol import campaign, commands, foundry, log, queries, session, sharing
from protocol.base import Json
from protocol.commands import Command, SceneCommand, type_of
from protocol.errors import Refusal, nearest, refusal_for

_MODELS: list[type[Command]] = [
    model for module in (session, sharing, campaign, log, commands, queries, foundry) for model in module.COMMANDS
]
COMMANDS = {type_of(model): model for model in _MODELS}


def parse_command(message: object) -> Command:
    """Validate a decoded frame, or raise a Refusal that names the cause."""
    if not isinstance(message, dict) or not isinstance(kind := message.get("type"), str):
        raise Refusal("invalid", "A command is a map with a `type`.")
    if kind not in COMMANDS:
        hint = f" Did you mean '{close}'?" if (close := nearest(kind, COMMANDS)) else ""
        raise Refusal("invalid", f"No command {kind[:60]!r}.{hint}")
    try:
        return COMMANDS[kind].model_validate(message)
    except ValidationError as error:
        raise refusal_for(error) from None


def parse_change(message: Json, scene: str) -> SceneCommand:
    """Validate a command nested in `batch`, `what-if` or a trigger, which acts on the scene that holds it."""
    if message.get("scene", scene) != scene:
        raise Refusal("invalid", "A nested command acts on its own scene; leave out `scene`.")
    kind = message.get("type")
    if isinstance(kind, str) and kind in COMMANDS and COMMANDS[kind] not in commands.CHANGES:
        raise Refusal("invalid", f"`{kind}` cannot be nested; only commands that change one scene's contents can.")
    return cast(SceneCommand, parse_command({**message, "scene": scene}))
