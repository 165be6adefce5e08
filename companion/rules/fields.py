"""What stats, options and parameters are made of. Clients build forms from the titles and descriptions."""

import re
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_core import core_schema

from protocol.base import Record


def slug(value: Any) -> Any:
    """A name as it is stored: `Half Elf` and `half_elf` are both `half-elf`."""
    return re.sub(r"[\s_]+", "-", value.strip().lower()) if isinstance(value, str) else value


Slug = BeforeValidator(slug)


def about(title: str, description: str, **constraints: Any) -> Any:
    """Label a field."""
    return Field(title=title, description=description, **constraints)


def whole(low: int, high: int) -> Any:
    """Bound a whole number, naming both ends in the error."""
    return _Whole(low, high)


class _Whole:
    def __init__(self, low: int, high: int) -> None:
        self.low, self.high = low, high

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return core_schema.custom_error_schema(
            core_schema.int_schema(strict=True, ge=self.low, le=self.high),
            custom_error_type="whole_number",
            custom_error_message=f"must be a whole number from {self.low} to {self.high}",
        )


Bonus = Annotated[int, whole(-100, 100)]
Percent = Annotated[int, whole(0, 100)]
Difficulty = Annotated[int, whole(-100, 200)]
Adjustment = Annotated[Bonus, about("Modifier", "Anything else that the GM allows; a positive number helps.")]
FreeName = Annotated[str, Field(min_length=1, max_length=60), Slug]


def spelt_like(*known: str) -> AfterValidator:
    """For a name that may be anything: refuse a near miss of one that the rules read, which would be ignored."""

    def check(name: str) -> str:
        if name not in known and (close := get_close_matches(name, known, 1, 0.88)):
            raise ValueError(f"did you mean {close[0]!r}, not {name!r}?")
        return name

    return AfterValidator(check)


class Stats(Record):
    """A stat block. It can be hashed even when it holds maps, so that like creatures share cached judgements."""

    def __hash__(self) -> int:
        values = (getattr(self, name) for name in type(self).model_fields)
        return hash(tuple(frozenset(value.items()) if isinstance(value, dict) else value for value in values))
