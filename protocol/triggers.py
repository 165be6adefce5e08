"""Triggers: what the GM wants done when something happens."""

import json
import re
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Discriminator, Field, Tag, model_validator

from protocol import limits
from protocol.base import (
    Alert,
    Ambient,
    AnyCase,
    DoorState,
    Feet,
    Id,
    Json,
    LevelName,
    Name,
    Record,
    Total,
    VerdictName,
    Words,
    doc,
)
from protocol.commands import CHANGES, COMMANDS, Batch, SendWhisper, TokenIds, type_of
from protocol.commands.base import ENVELOPE
from protocol.errors import Mistake, nearest
from protocol.notices import NOTICES
from protocol.notices.parts import HIDEABLE

PLACEHOLDER = re.compile(r"\{(observer|subject|group)\}")

# Each cause in words, and what its subject can be. WHO is the token concerned, if it has one, and WHAT its subject.
# Those that are not notices are worked out from a step or a change.
CAUSES: dict[str, tuple[str, str | None]] = {
    "entered-zone": ("WHO enters ZONE", None),
    "left-zone": ("WHO leaves ZONE", None),
    "came-within": ("WHO comes near WHAT", "token, object, wall or light"),
    "first-sight": ("WHO first sees WHAT", HIDEABLE),
    "door-changed": ("WHO opens or shuts WHAT", "door"),
    "light-changed": ("the light on WHO changes", None),
    "token-moved": ("WHO takes a step", None),
    "awareness-changed": ("WHO gains or loses track of WHAT", HIDEABLE),
    **{
        kind: (notice.as_cause, notice.subject_field and notice.subject_kind)
        for kind, notice in NOTICES.items()
        if notice.as_cause
    },
    "things-changed": ("WHAT is added or edited", "thing"),
    "things-removed": ("WHAT is deleted", "thing"),
    "scene-changed": ("the scene’s settings change", None),
}
_COMMANDS = {type_of(model): model for model in CHANGES if model not in (Batch, SendWhisper)}

if TYPE_CHECKING:
    Cause = str
    CommandType = str
else:
    Cause, CommandType = Literal[tuple(CAUSES)], Literal[tuple(_COMMANDS)]

WITH_TOKEN = frozenset(kind for kind, (words, _) in CAUSES.items() if "WHO" in words)
"""The events that can have a token concerned."""
SUBJECT_KINDS = {kind: subject for kind, (_, subject) in CAUSES.items() if subject}
WITH_SUBJECT = frozenset(SUBJECT_KINDS)
EFFECT_EVENTS = ("effect-began", "effect-ended")
APPLIES = {
    "observer": WITH_TOKEN,
    "group": WITH_TOKEN,
    "zone": WITH_TOKEN,
    "difficulty": WITH_TOKEN,
    "subject": WITH_SUBJECT,
    "subject_group": {kind for kind, subject in SUBJECT_KINDS.items() if "token" in subject},
    "tag": WITH_TOKEN | WITH_SUBJECT,
    "level": {
        *("hidden-creature-detected", "hidden-object-detected", "awareness-changed", "came-within"),
        *("creature-noticed", "detection-held"),
    },
    "distance": {"came-within"},
    "hiding_too": {"creature-noticed"},
    "light": WITH_TOKEN,
    "state": {"door-changed"},
    "alert": {"alert-changed"},
    "verdict": {"find-decided"},
    "name": {"custom", *EFFECT_EVENTS},
}
"""For each field of `When`, the events that it can narrow."""
_READERS = {"token": WITH_TOKEN, "group": WITH_TOKEN, "subject": WITH_SUBJECT}
_NEEDS = {"entered-zone": "zone", "left-zone": "zone", "came-within": "distance"}


class When(Record):
    """What sets a trigger off. Each field that is given narrows it, but for `hiding_too`."""

    event: Annotated[Cause, AnyCase]
    zone: Annotated[Id | None, doc("The zone entered or left. For other events, where the token concerned is.")] = None
    distance: Annotated[Feet | None, doc("For `came-within`: from the mover's edge to the subject's centre.")] = None
    light: Annotated[Ambient | None, doc("On the token concerned, now.")] = None
    state: Annotated[DoorState | None, doc("For `door-changed`.")] = None
    alert: Annotated[Alert | None, doc("For `alert-changed`: what the guard has become.")] = None
    verdict: Annotated[VerdictName | None, doc("For `find-decided`.")] = None
    name: Annotated[Id | None, doc("The name of the `custom` event, or of the effect that began or ended.")] = None
    hiding_too: Annotated[bool | None, doc("For `creature-noticed`: also if the creature is hiding.")] = None
    observer: Annotated[Id | None, doc("The token concerned: the mover or the observer.")] = None
    subject: Annotated[Id | None, doc("What it found, neared or acted on.")] = None
    group: Annotated[Id | None, doc("The group of the token concerned.")] = None
    subject_group: Annotated[Id | None, doc("The subject is a creature of this group.")] = None
    tag: Annotated[Id | None, doc("A tag of the token concerned or of the subject.")] = None
    level: Annotated[LevelName | None, AnyCase, doc("Exactly what the token concerned has of the subject.")] = None
    difficulty: Annotated[Total | None, doc("Only if it would passively notice a clue of this concealment.")] = None

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.event in _NEEDS and getattr(self, _NEEDS[self.event]) is None:
            needed = _NEEDS[self.event]
            raise Mistake(f"`{self.event}` needs `{needed}`", f"say which {needed} it waits for")
        for field, events in APPLIES.items():
            if getattr(self, field) is not None and self.event not in events:
                raise Mistake(f"`{field}` does not apply to `{self.event}`", f"`{field}` does not apply to that cause")
        return self


class WhisperAction(Record):
    """Tell players, or the GM. `{observer}` and `{subject}` in the text become what each reader knows them as."""

    type: Literal["whisper"]
    text: Words
    to: Annotated[
        Literal["token", "group", "subject", "everyone", "gm"],
        AnyCase,
        doc("The seats of the token concerned, of its group, of the subject or of every token, or the GM alone."),
    ] = "token"
    tokens: Annotated[TokenIds | None, doc("In place of `to`: the seats of these tokens.")] = None

    @model_validator(mode="after")
    def _one_audience(self) -> Self:
        if self.tokens and self.to != "token":
            raise ValueError("give `to` or `tokens`, not both")
        return self


class HaltAction(Record):
    """Stop the move in progress at the end of this step."""

    type: Literal["halt"]


class CustomAction(Record):
    """Send subscribers a `custom` event."""

    type: Literal["custom"]
    name: Id
    data: Annotated[Json, doc("Placeholders in its text become ids.")] = {}
    public: Annotated[bool, doc("Players get it too. Its `data` can then hold no placeholder.")] = False

    @model_validator(mode="after")
    def _fit_to_send(self) -> Self:
        try:
            text = json.dumps(self.data, ensure_ascii=False, allow_nan=False)
        except (TypeError, ValueError):
            raise ValueError("`data` must be plain JSON") from None
        if len(text) > limits.TEXT:
            raise ValueError(f"`data` is at most {limits.TEXT:,} characters of JSON")
        if self.public and (found := PLACEHOLDER.search(text)):
            raise ValueError(f"a `public` event cannot hold {found[0]}, which would give players the GM's ids")
        return self


class WebhookAction(Record):
    """Post to a target that the server's host has named."""

    type: Literal["webhook"]
    to: Id
    text: Annotated[Words | None, doc("With placeholders, as in a whisper. By default, what happened.")] = None


class CommandAction(Record):
    """A command on this scene, without `id` and `scene`. An id may be `{observer}`, `{subject}` or `{group}`."""

    model_config = ConfigDict(extra="allow")

    type: CommandType

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        """In a command, null clears a value, so it is kept."""
        return data

    @model_validator(mode="after")
    def _well_formed(self) -> Self:
        message = self.plain()
        for field in (*sorted(ENVELOPE), "scene"):
            if field in message:
                raise ValueError(f"leave out `{field}`; a trigger's command acts on its own scene")
        _COMMANDS[self.type].model_validate({**message, "scene": "-"})  # Its faults become this action's own.
        if "preparing" in message:
            raise ValueError("leave out `preparing`; only the GM begins or ends that")
        if found := PLACEHOLDER.search(message.get("text") or ""):
            raise ValueError(f"text: every hearer gets the same words, so they cannot hold {found[0]}")
        return self


_OWN = ("whisper", "halt", "custom", "webhook")
_TYPES = (*_OWN, *_COMMANDS)


def _known_type(action: Any) -> Any:
    if isinstance(action, Record):
        return action
    if not isinstance(action, dict) or not isinstance(kind := action.get("type"), str):
        raise ValueError("an action is a map with a `type`")
    if kind not in _TYPES:
        close = None if kind in map(type_of, COMMANDS) else nearest(kind, _TYPES)
        hint = f" (did you mean '{close}'?)" if close else ""
        raise ValueError(f"a trigger cannot do {kind[:60]!r}{hint}")
    return action


def _tag(action: Any) -> str:
    """In brackets, which keep it out of the path of an error."""
    kind = action["type"] if isinstance(action, dict) else action.type
    return f"[{kind}]" if kind in _OWN else "[command]"


Action = Annotated[
    Annotated[WhisperAction, Tag("[whisper]")]
    | Annotated[HaltAction, Tag("[halt]")]
    | Annotated[CustomAction, Tag("[custom]")]
    | Annotated[WebhookAction, Tag("[webhook]")]
    | Annotated[CommandAction, Tag("[command]")],
    Discriminator(_tag),
    BeforeValidator(_known_type),
]


class Trigger(Record):
    """Known only to the GM. Its actions run inside the command that set it off."""

    id: Id
    name: Name | None = None
    part_of: Annotated[Id | None, doc("The trap or zone that it is named after, and deleted with.")] = None
    enabled: bool = True
    fires: Annotated[Literal["once-per-token", "once", "always"], AnyCase] = "once-per-token"
    when: When
    do: Annotated[list[Action], Field(min_length=1, max_length=20)]
    rearm: Annotated[bool, doc("In `put`: forget that it has fired. It is not kept.")] = False
    missing: Annotated[
        tuple[Id, ...],
        Field(max_length=limits.THINGS["tokens"]),
        doc("What it names that is not in the scene. The server keeps this current, and refuses any other absentee."),
    ] = ()

    @model_validator(mode="after")
    def _has_what_it_uses(self) -> Self:
        event = self.when.event
        for number, action in enumerate(self.do):
            used = PLACEHOLDER.findall(str(vars(action) | (action.model_extra or {})))
            for name in used:
                if event not in (WITH_SUBJECT if name == "subject" else WITH_TOKEN):
                    raise Mistake(f"do[{number}]: `{event}` has no {{{name}}}", f"that cause has no {name} to act on")
            if isinstance(action, WhisperAction) and not action.tokens and event not in _READERS.get(action.to, CAUSES):
                raise Mistake(
                    f"do[{number}]: `{event}` has no {action.to} to whisper to; give another `to`",
                    "that cause concerns nobody who could be whispered to, so choose who gets it",
                )
        return self
