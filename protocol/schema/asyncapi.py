"""The definitions as an AsyncAPI 3 document."""

import json
from collections.abc import Iterable

from protocol.base import Json
from protocol.catalog import COMMANDS
from protocol.codec import CODECS
from protocol.frames import FRAMES, Result
from protocol.schema.definitions import RESULTS, choices, ref, referent

_CORRELATED = {"correlationId": {"location": "$message.payload#/id"}}


def asyncapi(definitions: dict[str, Json]) -> str:
    """The server's side of the socket: an operation for each command, with its reply, and one for what it pushes.

    Each operation has a channel of its own, at the one address. AsyncAPI's tools read a channel whole for every
    reference to it, so with one for all the messages their work grows as the square of the number of commands.
    """
    messages: dict[str, Json] = {}
    operations: Json = {}
    for kind, model in COMMANDS.items():
        reply, payload = "result", ref("Result")
        if kind in RESULTS:
            data = {"type": "object", "properties": {"data": ref(RESULTS[kind].__name__)}}
            reply, payload = f"{kind}-result", {"allOf": [payload, data]}
        messages[kind] = {kind: {"payload": ref(model.__name__), **_CORRELATED}, reply: {"payload": payload}}
        operations[kind] = {
            "action": "receive",
            "summary": definitions[model.__name__]["description"],
            **_carrying(kind, [kind]),
            "reply": _carrying(kind, [reply]),
        }
    pushed = (model for model in FRAMES if model is not Result)
    messages["push"] = {model.model_fields["type"].default: {"payload": ref(model.__name__)} for model in pushed}
    operations["push"] = {
        "action": "send",
        "summary": "What a subscription brings.",
        **_carrying("push", messages["push"]),
    }
    document = {
        "asyncapi": "3.0.0",
        "info": {
            "title": "VTT Companion",
            "version": "1",
            "description": (
                f"One websocket carries every channel. The subprotocols {' and '.join(CODECS)} carry the same "
                "messages. Send `hello` first."
            ),
        },
        "defaultContentType": "application/json",
        "servers": {"local": {"host": "127.0.0.1:8765", "protocol": "ws"}},
        "channels": {name: {"address": "/ws", "messages": carried} for name, carried in messages.items()},
        "operations": operations,
        "components": {"schemas": definitions | {"CommandAction": _by_type_alone(definitions, "CommandAction")}},
    }
    return _dump(document, 5) + "\n"


def _by_type_alone(definitions: dict[str, Json], union: str) -> Json:
    """A union of commands without their fields.

    A trigger may `put` triggers. AsyncAPI's tools follow each path round that loop, from every message that holds a
    scene, and take minutes over it.
    """
    kinds = [definitions[referent(choice)]["properties"]["type"]["const"] for choice in choices(definitions[union])]
    return {
        "description": definitions[union]["description"],
        "type": "object",
        "properties": {"type": {"enum": kinds}},
        "required": ["type"],
    }


def _carrying(channel: str, messages: Iterable[str]) -> Json:
    path = f"#/channels/{channel}"
    return {"channel": {"$ref": path}, "messages": [{"$ref": f"{path}/messages/{name}"} for name in messages]}


def _dump(node: object, depth: int, indent: str = "") -> str:
    """JSON with one entry a line, down to each field of a schema, which keeps the file short and its diffs readable."""
    if not isinstance(node, dict) or not node or not depth:
        return json.dumps(node)
    inner = indent + "  "
    entries = ",\n".join(f"{inner}{json.dumps(key)}: {_dump(value, depth - 1, inner)}" for key, value in node.items())
    return f"{{\n{entries}\n{indent}}}"
