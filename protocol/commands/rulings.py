"""The GM's word on who knows what."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from protocol.base import Id, VerdictName, Words, doc
from protocol.commands.base import SceneCommand, TokenIds


class _ForObservers(SceneCommand):
    observer: Id | None = None
    group: Annotated[Id | None, doc("Its members, now and later. With neither this nor `observer`: everyone.")] = None

    @model_validator(mode="after")
    def _one_audience(self) -> Self:
        if self.observer is not None and self.group is not None:
            raise ValueError("give `observer` or `group`, not both")
        return self


class Reveal(_ForObservers):
    """Raise a level by the GM's word, until the subject next moves. An object stays found."""

    type: Literal["reveal"] = "reveal"
    subject: Id
    level: Literal["aware", "located", "seen"] = "seen"
    lasting: Annotated[bool, doc("Keep it up until `clear-override`, even through walls.")] = False


class Conceal(_ForObservers):
    """Cap a level by the GM's word, until `reveal` or `clear-override`. It never raises one."""

    type: Literal["conceal"] = "conceal"
    subject: Id
    level: Literal["unaware", "aware", "located"] = "aware"


class ClearOverride(_ForObservers):
    """Let the rules decide again. It takes back a `reveal` too, and the Hide that the reveal spent."""

    type: Literal["clear-override"] = "clear-override"
    subject: Id


class Forget(_ForObservers):
    """Drop what is only remembered: one subject, or every creature. What is perceived now stays."""

    type: Literal["forget"] = "forget"
    subject: Id | None = None
    ground: Annotated[bool, doc("Drop every seat's explored ground instead.")] = False

    @model_validator(mode="after")
    def _ground_alone(self) -> Self:
        if self.ground and (self.subject or self.observer or self.group):
            raise ValueError("`ground` is forgotten by everyone at once, so give nothing else")
        return self


class Decide(SceneCommand):
    """Settle a find that is held for the GM's approval."""

    type: Literal["decide"] = "decide"
    observer: Id
    subject: Id
    verdict: Annotated[
        VerdictName, doc("Apply the find; only make the observer aware; or let that Hide or object stand against it.")
    ]


class SendWhisper(SceneCommand):
    """Tell the seats of some tokens a text."""

    type: Literal["whisper"] = "whisper"
    tokens: TokenIds
    text: Words
