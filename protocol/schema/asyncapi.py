"""The definitions as an AsyncAPI 3 document."""

import json
from collections.abc import Iterable

from protocol.base import Json
from protocol.catalog import COMMANDS
from protocol.codec import CODECS
from protocol.frames import FRAMES, Result
from protocol.schema.definitions import RESULTS, choices, ref, referent

_CHANNEL = {"$ref": "#/channels/socket"}


def asyncapi(definitions: dict[str, Json]) -> str:
    """The server's side of the socket: an operation for each command, with its reply, and one for what it pushes."""
    messages: Json = {}
    operations: Json = {}
    for kind, model in COMMANDS.items():
        messages[kind] = {"payload": ref(model.__name__), "correlationId": {"location": "$message.payload#/id"}}
        reply = f"{kind}-result" if kind in RESULTS else "result"
        if kind in RESULTS:
            data = {"type": "object", "properties": {"data": ref(RESULTS[kind].__name__)}}
            messages[reply] = {"payload": {"allOf": [ref("Result"), data]}}
        operations[kind] = {
            "action": "receive",
            "summary": definitions[model.__name__]["description"],
            **_carrying([kind]),
            "reply": _carrying([reply]),
        }
    frames = {model.model_fields["type"].default: model for model in FRAMES}
    messages |= {kind: {"payload": ref(model.__name__)} for kind, model in frames.items()}
    operations["push"] = {
        "action": "send",
        "summary": "What a subscription brings.",
        **_carrying(kind for kind, model in frames.items() if model is not Result),
    }
    document = {
        "asyncapi": "3.0.0",
        "info": {
            "title": "VTT Companion",
            "version": "1",
            "description": f"The subprotocols {' and '.join(CODECS)} carry the same messages. Send `hello` first.",
        },
        "defaultContentType": "application/json",
        "servers": {"local": {"host": "127.0.0.1:8765", "protocol": "ws"}},
        "channels": {"socket": {"address": "/ws", "messages": messages}},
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


def _carrying(names: Iterable[str]) -> Json:
    return {"channel": _CHANNEL, "messages": [{"$ref": f"{_CHANNEL['$ref']}/messages/{name}"} for name in names]}


def _dump(node: object, depth: int, indent: str = "") -> str:
    """JSON with one entry a line, down to each field of a schema, which keeps the file short and its diffs readable."""
    if not isinstance(node, dict) or not node or not depth:
        return json.dumps(node)
    inner = indent + "  "
    entries = ",\n".join(f"{inner}{json.dumps(key)}: {_dump(value, depth - 1, inner)}" for key, value in node.items())
    return f"{{\n{entries}\n{indent}}}"
