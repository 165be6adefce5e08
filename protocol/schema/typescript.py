"""The definitions as TypeScript."""

import json
from typing import get_args

from protocol.base import Json, LevelName
from protocol.catalog import COMMANDS
from protocol.errors import Code
from protocol.schema.definitions import RESULTS, choices, referent

_SCALARS = {"string": "string", "number": "number", "integer": "number", "boolean": "boolean", "null": "null"}


def typescript(definitions: dict[str, Json]) -> str:
    """A declaration file with a type for each model, and maps from a command's type to its fields and result."""
    answers = {kind: RESULTS[kind].__name__ if kind in RESULTS else "Record<string, never>" for kind in COMMANDS}
    blocks = [
        "// Generated from the Python models by `make schema`. Do not edit.",
        "export type Point = [number, number];",
        f"export type Code = {type_of({'enum': get_args(Code)})};",
        f"export type LevelName = {type_of({'enum': get_args(LevelName)})};",
        _table("Commands", "Each command, by its type.", {kind: model.__name__ for kind, model in COMMANDS.items()}),
        _table("Results", "The `data` of each command's result.", answers),
        "/** What a command takes besides its `type` and `id`. */\n"
        'export type Fields<T extends keyof Commands> = Omit<Commands[T], "type" | "id">;',
        *(_declare(name, schema) for name, schema in definitions.items()),
    ]
    return "\n\n".join(blocks) + "\n"


def type_of(schema: Json) -> str:
    """A schema as a TypeScript type expression."""
    if name := referent(schema):
        return name
    if choices(schema) != [schema]:
        return " | ".join(dict.fromkeys(type_of(choice) for choice in choices(schema)))
    if "const" in schema or "enum" in schema:
        return " | ".join(json.dumps(value) for value in schema.get("enum") or [schema["const"]])
    match schema.get("type"), schema.get("items", {}), schema.get("patternProperties"):
        case "array", list(parts), _:
            return f"[{', '.join(map(type_of, parts))}]".replace("[number, number]", "Point")
        case "array", item, _:
            return f"({inner})[]" if " | " in (inner := type_of(item)) else f"{inner}[]"
        case "object", _, patterns:
            value = next(iter(patterns.values())) if patterns else schema.get("additionalProperties")
            return f"Record<string, {type_of(value) if isinstance(value, dict) else 'any'}>"
    return _SCALARS.get(schema.get("type", ""), "any")


def _comment(schema: Json, indent: str = "") -> str:
    words = schema.get("description", "").split()
    if schema.get("default") not in (None, [], {}):
        words += ["@default", json.dumps(schema["default"])]
    return f"{indent}/** {' '.join(words)} */\n" if words else ""


def _declare(name: str, schema: Json) -> str:
    if "properties" not in schema:
        return f"{_comment(schema)}export type {name} =" + "".join(f"\n  | {type_of(c)}" for c in choices(schema)) + ";"
    fields = (
        f"{_comment(field, '  ')}  {key if key.isidentifier() else json.dumps(key)}"
        f"{'' if key in schema.get('required', ()) else '?'}: {type_of(field)};\n"
        for key, field in schema["properties"].items()
    )
    return f"{_comment(schema)}export interface {name} {{\n{''.join(fields)}}}"


def _table(name: str, comment: str, types: dict[str, str]) -> str:
    rows = "".join(f'  "{kind}": {value};\n' for kind, value in types.items())
    return f"/** {comment} */\nexport interface {name} {{\n{rows}}}"
