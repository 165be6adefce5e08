"""`companion send`: one command from a shell."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from companion.cli.data import DataOption
from companion.cli.reach import LINK_HELP, LINK_VARIABLE, LOCAL, reach
from protocol.errors import Refusal
from protocol.replica import Json

if TYPE_CHECKING:
    from companion.client import Client

PATIENCE = 60


def send(
    command: Annotated[
        str, typer.Argument(help="A command's type, a whole command in JSON, or - to read that from stdin.")
    ],
    fields: Annotated[
        list[str] | None,
        typer.Argument(metavar="FIELD=VALUE", help="A value is JSON, unless its field takes text."),
    ] = None,
    link: Annotated[str, typer.Option("--link", envvar=LINK_VARIABLE, metavar="LINK", help=LINK_HELP)] = LOCAL,
    data: DataOption = None,
) -> None:
    """Send one command, and print its result as JSON. If the seat knows just one scene, `scene` may be left out.

    \b
    companion send move token=mira 'path=[[42.5,52.5]]'
    companion send '{"type": "set-scene", "ambient": "dim"}'
    """
    import asyncio

    message = _message(command)
    for pair in fields or ():
        name, equals, text = pair.partition("=")
        if "#key=" in pair and "/" in name:
            raise Refusal("invalid", "Give the link after --link.")
        if not equals:
            raise Refusal("invalid", f"{pair!r} is not FIELD=VALUE. Quote a value that holds spaces.")
        message[name] = _value(message["type"], name, text)
    result = asyncio.run(_deliver(reach(link, data), message))
    typer.echo(json.dumps(result, indent=2 if sys.stdout.isatty() else None))


def _message(command: str) -> Json:
    if "://" in command and not command.lstrip().startswith("{"):
        raise Refusal("invalid", "Give the link after --link.")
    if command != "-" and not command.lstrip().startswith("{"):
        return {"type": command}
    message = _parse(sys.stdin.buffer.read() if command == "-" else command, "The command")
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise Refusal("invalid", "A command is a map with a `type`.")
    return message


def _value(kind: str, name: str, text: str) -> Any:
    """The model says which fields take text, so that a token called 12 is not sent as a number."""
    from protocol.catalog import COMMANDS

    field = COMMANDS[kind].model_json_schema()["properties"].get(name) if kind in COMMANDS else None
    if field is None or any(choice.get("type") == "string" for choice in field.get("anyOf", [field])):
        return text
    return _parse(text, f"`{name}`")


def _parse(text: str | bytes, what: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal("invalid", f"{what} is not valid JSON: {error}.") from None


async def _deliver(client: "Client", message: Json) -> Json:
    import asyncio

    from protocol.catalog import COMMANDS, parse_command

    try:
        async with asyncio.timeout(PATIENCE), client:
            kind, scenes = message["type"], [scene["id"] for scene in client.welcome["scenes"]]
            field = COMMANDS[kind].model_fields.get("scene") if kind in COMMANDS else None
            # Never by default for `delete-scene`, which cannot be undone.
            wanted = field and (field.is_required() or "tokens" in message) and kind != "delete-scene"
            if wanted and "scene" not in message:
                if len(scenes) != 1:
                    raise Refusal("invalid", f"Add scene=ID. This seat knows: {', '.join(scenes) or 'no scene'}.")
                message["scene"] = scenes[0]
            parse_command(message)
            return await client.send(kind, **message)
    except TimeoutError:
        raise Refusal("unavailable", f"No answer in {PATIENCE} seconds. The command may or may not have run.") from None
