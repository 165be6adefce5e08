"""Commands for dice and checks."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from protocol.base import AnyCase, Faces, Id, Json, Words, doc
from protocol.commands.base import SceneCommand, TokenIds


class QueueRolls(SceneCommand):
    """Dice rolled by hand, used up before the server rolls its own."""

    type: Literal["queue-rolls"] = "queue-rolls"
    faces: Faces
    replace: Annotated[bool, doc("Discard those already queued.")] = False


class AllowRolls(SceneCommand):
    """Let players roll `hide`, `search` and `attempt` anew, where they would keep an earlier roll."""

    type: Literal["allow-rolls"] = "allow-rolls"
    tokens: Annotated[TokenIds | None, doc("Everyone by default.")] = None


class Check(SceneCommand):
    """Make one of the rule system's named checks. A system that names none has `perception`, which takes a `dc`."""

    type: Literal["check"] = "check"
    name: Annotated[Id, AnyCase]
    token: Id | None = None
    group: Id | None = None
    tokens: Annotated[TokenIds | None, doc("In place of `token` or `group`. The first makes a group's roll.")] = None
    faces: Annotated[Faces, doc("Dice rolled by hand.")] = []
    params: Annotated[Json, doc("As the check's schema in `list-systems` defines them.")] = {}
    whisper: Annotated[Words | None, doc("For the seats of those who pass, and no others.")] = None

    @model_validator(mode="after")
    def _one_roller(self) -> Self:
        if [self.token, self.group, self.tokens].count(None) != 2:
            raise ValueError("give either `token` or `group`, or else `tokens`")
        return self


class Generate(SceneCommand):
    """Roll up a character's perception by the rule system's method."""

    type: Literal["generate"] = "generate"
    token: Annotated[Id | None, doc("A token whose stats take the result.")] = None
    params: Annotated[Json, doc("As the schema in `list-systems` defines them. The token's stats fill any gaps.")] = {}
    faces: Annotated[Faces, doc("Dice rolled by hand.")] = []
