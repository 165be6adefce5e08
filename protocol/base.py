"""What every model shares: refusal of unknown fields, and the small value types."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from protocol import limits

Json = dict[str, Any]


def doc(text: str) -> Any:
    """Describe a field, for the schemas and the reference."""
    return Field(description=text)


def bounded(kind: str) -> Any:
    """One of a scene's lists. It stops at the first bad entry, so that a huge bad list is refused quickly."""
    return Field(max_length=limits.THINGS[kind], fail_fast=True)


def _fold(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_fold)

Id = Annotated[str, Field(min_length=1, max_length=limits.ID, pattern=r"^[^\x00-\x1f\x7f]+$")]
Name = Annotated[str, Field(max_length=limits.NAME)]
Text = Annotated[str, Field(max_length=limits.TEXT)]
Words = Annotated[str, Field(min_length=1, max_length=limits.TEXT)]
Coordinate = Annotated[float, Field(strict=True, ge=-limits.COORDINATE, le=limits.COORDINATE)]
Feet = Annotated[float, Field(strict=True, ge=0, le=limits.RANGE)]
Extent = Annotated[float, Field(strict=True, gt=0, le=limits.COORDINATE)]
Degrees = Annotated[float, Field(strict=True, ge=-3600, le=3600)]
Total = Annotated[int, Field(strict=True, ge=-1000, le=1000)]
Face = Annotated[int, Field(strict=True, ge=1, le=1000)]
Faces = Annotated[list[Face], Field(max_length=limits.QUEUED_FACES)]
Decibels = Annotated[float, Field(ge=0, le=300)]
Point = tuple[Coordinate, Coordinate]
Reach = Annotated[float, Field(strict=True, ge=0.1, le=limits.CUT_DEPTH)]
Depth = tuple[Reach, Reach]
LevelName = Literal["unaware", "aware", "located", "seen"]
Alert = Annotated[Literal["calm", "suspicious", "alarmed"], AnyCase]
Ambient = Annotated[Literal["bright", "dim", "dark"], AnyCase]
VerdictName = Annotated[Literal["reveal", "hint", "deny"], AnyCase]
DoorState = Annotated[Literal["closed", "open", "locked"], AnyCase]


class Model(BaseModel):
    """Immutable, and strict about field names."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    def plain(self) -> Json:
        """The model as it travels: JSON values, without fields that hold their default."""
        return self.model_dump(mode="json", exclude_defaults=True, by_alias=True)


class Record(Model):
    """A model that people write in files, where null means the same as leaving a field out."""

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            known = cls.model_fields
            return {key: value for key, value in data.items() if value is not None or key not in known}
        return data
