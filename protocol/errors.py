"""The one error that crosses the wire, and how a failed validation becomes it."""

import difflib
import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple, Self, TypeVar

from pydantic_core import ErrorDetails, ValidationError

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
_LONGEST = 600
_ADDED_BY_PYDANTIC = re.compile(r"constrained-\w+$|bool$|\[[a-z]+\]$|(?:function-\w+|literal|list|tuple|dict)\[")
"""Steps of a path that say which of a field's types was tried, such as `literal['near']`, or that a key is bad."""
_PYTHON_WORDS = (
    (r"(?<=^Input should be a )valid (?:tuple|list)$", "list"),
    (r"(?<=^Input should be a )valid dictionary.*", "map"),
    (r"^(?:Tuple|List)( should have .*) after validation", r"List\1"),
)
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
    **dict.fromkeys(("dict_type", "model_type"), "must be a set of named fields"),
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

        If a player can be refused so, the words may name only its own tokens, and what they see as it knows it.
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
    found = error.errors(include_url=False)
    problems = found[:1] + [problem for before, problem in pairwise(found) if not _only_follows(problem, before)]
    problems.sort(key=lambda problem: problem["type"] != "extra_forbidden")
    lines, faults = [], []
    for path, together in groupby(problems[:_SHOWN], lambda problem: _path(problem, where)):
        alike = list(together)
        # Where a field may have several types, the one that the value has says what is wrong with it.
        alike = [problem for problem in alike if not _is_of_another_type(problem)] or alike
        complaint = _either(map(_complaint, alike), "Input should be ") + _instead(alike[-1])
        lines.append(f"{path}: {complaint}" if path else complaint)
        faults.append(Fault(path, _either(map(_reason, alike), "must be ")))
    if len(problems) > _SHOWN:
        lines.append(f"and {len(problems) - _SHOWN} more")
    code: Code = "too-large" if any(map(_is_past_a_limit, problems)) else "invalid"
    refusal = Refusal(code, "; ".join(lines).rstrip(".") + ".", faults)
    refusal._words = " ".join(dict.fromkeys(about_field(*fault) for fault in faults))
    return refusal


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """What a misspelt word was probably meant to be."""
    return next(iter(difflib.get_close_matches(word[:60], choices, 1)), None)


def _only_follows(problem: ErrorDetails, before: ErrorDetails) -> bool:
    """pydantic leaves a bad item out of its list, and then finds the list too short."""
    return problem["type"] == "too_short" and before["loc"][: len(problem["loc"])] == problem["loc"]


def _is_of_another_type(problem: ErrorDetails) -> bool:
    return problem["type"].endswith(("_type", "_parsing")) or problem["type"] == "literal_error"


def _is_past_a_limit(problem: ErrorDetails) -> bool:
    """A point with a third number is malformed, and not large."""
    return problem["type"] in _TOO_LARGE and problem["ctx"]["max_length"] > 2


def _path(problem: ErrorDetails, where: str) -> str:
    steps = problem["loc"]
    own = len(steps) - 1 if problem["type"] == "extra_forbidden" else None  # The sender's word, whatever it looks like.
    parts = (step for index, step in enumerate(steps) if index == own or not _ADDED_BY_PYDANTIC.match(str(step)))
    return (where + "".join(f"[{part}]" if isinstance(part, int) else f".{part[:60]}" for part in parts)).lstrip(".")


def _either(texts: Iterable[str], opening: str) -> str:
    """Several demands that open alike, as one."""
    first, *others = dict.fromkeys(texts)
    return first + "".join(f", or {text.removeprefix(opening)}" for text in others)


def _complaint(problem: ErrorDetails) -> str:
    """For whoever writes the program."""
    if problem["type"] == "extra_forbidden":
        return "no such field"
    if problem["type"] == "literal_error":
        return f"Input should be {_choices(problem)}"
    text = problem["msg"].removeprefix("Value error, ").rstrip(".")[:_LONGEST]
    for python, wire in _PYTHON_WORDS:
        text = re.sub(python, wire, text)
    return text


def _instead(problem: ErrorDetails) -> str:
    return f", not {problem['input']!r:.60}" if problem["type"] == "literal_error" else ""


def _choices(problem: ErrorDetails) -> str:
    """All that a field may be or, if they are too many to read, the likeliest."""
    expected: str = problem["ctx"]["expected"]
    if len(expected) <= _LONGEST or not (choices := re.findall("'(.*?)'", expected)):
        return expected[:_LONGEST]
    likeliest = nearest(problem["input"], choices) if isinstance(problem["input"], str) else None
    return f"one of {len(choices)} choices, such as {likeliest or choices[0]!r}"


def _reason(problem: ErrorDetails) -> str:
    """For people, to follow the field's title."""
    context = problem.get("ctx", {})
    if isinstance(mistake := context.get("error"), Mistake):
        return mistake.words
    try:
        return _REASONS[problem["type"]].format_map(context)
    except (KeyError, ValueError):  # House rules may bound things that are not numbers.
        return _complaint(problem).replace("Input should", "must")
