"""The one error that crosses the wire, and how a failed validation becomes it."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, TypeVar

from pydantic_core import ValidationError

from protocol.plain import PATH, about_field, plainly

if TYPE_CHECKING:
    from pydantic import BaseModel

Code = Literal[
    "invalid",
    "unauthorized",
    "forbidden",
    "not-found",
    "conflict",
    "needs-confirming",
    "blocked",
    "cannot-hide",
    "paused",
    "expired",
    "too-large",
    "rate-limited",
    "unavailable",
    "internal",
]
M = TypeVar("M", bound="BaseModel")

_SHOWN = 5
_UNION_BRANCHES = ("constrained-int", "constrained-str", "bool")
"""pydantic puts these in a path, to say which of a field's types it tried."""
_TOO_LARGE = {"too_long", "string_too_long", "bytes_too_long"}
_REASONS = {
    "missing": "must be filled in",
    "greater_than": "must be more than {gt:,.10g}",
    "greater_than_equal": "must be at least {ge:,.10g}",
    "less_than": "must be less than {lt:,.10g}",
    "less_than_equal": "must be at most {le:,.10g}",
    "multiple_of": "must be a multiple of {multiple_of:,.10g}",
    **dict.fromkeys(("int_type", "int_from_float", "int_parsing"), "must be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), "must be a number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "must be on or off"),
    "string_type": "must be text",
    "string_too_short": "is too short",
    "string_too_long": "may have at most {max_length:,} characters",
    "string_pattern_mismatch": "is not written in a way that can be used here",
    "too_short": "needs at least {min_length:,}",
    "too_long": "may have at most {max_length:,}",
    "literal_error": "must be {expected}",
}
"""pydantic's complaints, as they read after a field's title."""
_NAMES_A_FIELD = re.compile(rf"({PATH}): (.+)", re.DOTALL)


class Fault(NamedTuple):
    """One bad field, for a form to mark. A rule that ties fields together gives the path of what holds them."""

    path: str
    reason: str


class Mistake(ValueError):
    """For a model's validator whose complaint needs other words for people."""

    def __init__(self, message: str, words: str) -> None:
        super().__init__(message)
        self.words = words


class Refusal(Exception):
    """A command or a file was refused, and nothing changed. A message of the form `path: reason` is its own fault."""

    _words = ""

    def __init__(self, code: Code, message: str, faults: Sequence[Fault] = ()) -> None:
        super().__init__(code, message, faults)  # Pickling makes it again from these.
        self.code: Code = code
        self.message = message
        named = None if faults else _NAMES_A_FIELD.fullmatch(message)
        self.faults = (Fault(named[1], named[2].rstrip(".")),) if named else tuple(faults)

    def __str__(self) -> str:
        return self.message

    @property
    def words(self) -> str:
        """The same for people, with no id, path or protocol word."""
        return self._words or plainly(self.message)

    def worded(self, words: str) -> Self:
        """Needed where the message holds an id, or advice that only a program can follow.

        If a player can be refused so, the words may name nothing but its own tokens.
        """
        self._words = words
        if len(self.faults) == 1:
            self.faults = (self.faults[0]._replace(reason=words),)
        return self

    def under(self, path: str, faults: Sequence[Fault] = ()) -> "Refusal":
        """The same, for one part of a larger command. `path` goes in front of the message."""
        whole = Refusal(self.code, path + self.message).worded(self.words)
        whole.faults = tuple(faults) or whole.faults
        return whole


def no_such_scene(id: str) -> Refusal:
    return Refusal("not-found", f"No scene '{id}'.").worded("That scene is no longer there.")


def validate(model: type[M], data: object, where: str = "") -> M:
    """Build `model` from `data`, or raise a Refusal that names each bad field, under the prefix `where`."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise refusal_for(error, where) from None


def refusal_for(error: ValidationError, where: str = "") -> Refusal:
    """A failed validation, with each bad field named under the prefix `where`."""
    problems = error.errors(include_url=False)
    problems.sort(key=lambda problem: problem["type"] != "extra_forbidden")
    lines = [_describe(problem, where) for problem in problems[:_SHOWN]]
    if len(problems) > _SHOWN:
        lines.append(f"and {len(problems) - _SHOWN} more")
    code: Code = "too-large" if any(problem["type"] in _TOO_LARGE for problem in problems) else "invalid"
    refusal = Refusal(code, "; ".join(lines).rstrip(".") + ".", [_fault(each, where) for each in problems[:_SHOWN]])
    refusal._words = " ".join(dict.fromkeys(about_field(*fault) for fault in refusal.faults))
    return refusal


def _path(problem: Mapping[str, Any], where: str) -> str:
    parts = (part for part in problem["loc"] if part not in _UNION_BRANCHES)
    return (where + "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in parts)).lstrip(".")


def _complaint(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "extra_forbidden":
        return "no such field"
    text: str = problem["msg"].removeprefix("Value error, ").replace("valid tuple", "list").rstrip(".")[:600]
    return f"{text}, not {problem['input']!r:.60}" if problem["type"] == "literal_error" else text


def _describe(problem: Mapping[str, Any], where: str) -> str:
    path = _path(problem, where)
    return f"{path}: {_complaint(problem)}" if path else _complaint(problem)


def _fault(problem: Mapping[str, Any], where: str) -> Fault:
    if isinstance(mistake := problem.get("ctx", {}).get("error"), Mistake):
        return Fault(_path(problem, where), mistake.words)
    try:
        reason = _REASONS[problem["type"]].format_map(problem.get("ctx", {}))[:600]
    except (KeyError, ValueError):  # House rules may bound things that are not numbers.
        reason = _complaint(problem).replace("Input should", "must")
    return Fault(_path(problem, where), reason)
