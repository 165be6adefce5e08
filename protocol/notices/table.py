"""What the GM and triggers did."""

from collections.abc import Hashable, Sequence
from typing import Annotated, Literal, Self

from pydantic.json_schema import SkipJsonSchema

from protocol.base import Id, Json, doc
from protocol.notices.parts import UNSENT
from protocol.telling import Names, Notice, Player


class Whisper(Notice):
    """Text from the GM or a trigger, for this seat."""

    type: Literal["whisper"] = "whisper"
    text: str
    token: Annotated[Id | None, doc("The token that it is addressed to; absent if it is for the GM.")] = None
    readers: Annotated[list[Id], doc("GM only: the tokens whose seats get it.")] = []
    unplayed: Annotated[list[Id], doc("GM only: those of `readers` for which no seat gets it.")] = []

    as_cause = "WHO gets a whisper"
    token_field = "token"
    always_concerns_party = True
    always_history = True

    def for_player(self, player: Player) -> Self | None:
        """It still reaches a token that then took the stairs."""
        return None if set(player.addressed_as).isdisjoint(self.readers) else self.only("text", "token")

    def shares_line_by(self) -> Hashable:
        return self.text if self.token else None

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        """Only the GM reads to whom: those whose players get it, or all that it is for if nobody plays any."""
        readers, unplayed = (
            [id for each in events for id in each.readers],
            {id for each in events for id in each.unplayed},
        )
        addressed = names.listed([id for id in readers if id not in unplayed] or readers)
        return [f"To {addressed}: {self.text}" if addressed else self.text]


class PlayChanged(Notice):
    """GM only: play started, paused or resumed, or the scene went back to being prepared."""

    type: Literal["play-changed"] = "play-changed"
    change: Literal["started", "paused", "resumed", "preparing", "reset"]

    as_cause = "play starts, pauses or resumes"
    always_concerns_party = True
    always_history = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        sentences = {
            "started": "Play starts.",
            "paused": "The game is paused.",
            "resumed": "The game goes on.",
            "preparing": "The scene goes back to being prepared.",
            "reset": "The scene is reset to how it was prepared.",
        }
        return [sentences[self.change]]


class TriggerFired(Notice):
    """GM only."""

    type: Literal["trigger-fired"] = "trigger-fired"
    trigger: Id
    token: Id | None = None
    subject: Id | None = None
    brought: Annotated[list[Id], doc("The tokens that it added or put into play, other than by `call-in`.")] = []
    moved: Annotated[list[Id], doc("The tokens that it put elsewhere in this scene.")] = []

    as_cause = "WHO sets off WHAT (a trigger)"
    token_field, subject_field, subject_kind = "token", "trigger", "trigger"
    parts_lines = True

    @classmethod
    def is_party_news(cls, event: Json) -> bool:
        return bool(event.get("brought"))

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        who = f" for {names.of(self.token)}" if self.token else ""
        sentences = [f'Trigger "{names.of(self.trigger, self.trigger)}" fires{who}.']
        sentences += [f"{names.doing(self.brought, 'appears', 'appear')}."] if self.brought else []
        sentences += [f"It moves {names.listed(self.moved)}."] if self.moved else []
        return [" ".join(sentences)]


class TriggerFailed(Notice):
    """GM only: a trigger could not act, or names something that is gone."""

    type: Literal["trigger-failed"] = "trigger-failed"
    trigger: Id
    reason: str
    explanation: Annotated[str | None, doc("The reason for people, where that differs.")] = None

    as_cause = "WHAT (a trigger) fails"
    subject_field, subject_kind = "trigger", "trigger"
    always_concerns_party = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f'Trigger "{names.of(self.trigger, self.trigger)}" failed: {self.explanation or self.reason}']


class Custom(Notice):
    """A trigger's named event. For those who see everything, unless the trigger makes it public."""

    type: Literal["custom"] = "custom"
    name: str
    data: Json = {}
    public: Annotated[bool, doc("GM only: players get it too.")] = False
    token: Annotated[SkipJsonSchema[str | None], UNSENT] = None
    """This and `subject` are those of the trigger that sent it."""
    subject: Annotated[SkipJsonSchema[str | None], UNSENT] = None

    as_cause = "a named event about WHO and WHAT is sent"
    token_field, subject_field, subject_kind = "token", "subject", "thing"

    def for_player(self, player: Player) -> Self | None:
        return self.only("name", "data") if self.public and player.tokens else None

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f'Event "{self.name}".']


class Undone(Notice):
    """GM only: a command was taken back or put back. The same update corrects the snapshot."""

    type: Literal["undone"] = "undone"
    command: Annotated[str, doc("Its type.")]
    what: Annotated[str | None, doc("The same in words, such as `moving Mira`.")] = None
    redo: bool = False

    always_concerns_party = True

    def words(self, names: Names, events: Sequence[Self]) -> list[str]:
        return [f"{'Redone' if self.redo else 'Undone'}: {self.what or 'a change'}."]
