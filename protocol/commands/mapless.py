"""The command that says what happens in a scene with no map."""

from typing import Annotated, Literal

from pydantic import StrictBool

from protocol.base import Ambient, AnyCase, Decibels, Feet, Name, Total, doc
from protocol.commands.base import SceneCommand
from protocol.commands.creatures import Source
from protocol.mapless import FAR, NEAR, CoverWord, Distance, Kind


class SetSituation(SceneCommand):
    """In a `mapless` scene, say what is near the party, or change a word of that. Rolls that the rules keep stand."""

    type: Literal["set-situation"] = "set-situation"
    what: Annotated[
        Kind | Annotated[Literal["nothing"], AnyCase] | None,
        doc("Starts afresh: the last thing is forgotten, and every word but `light` takes its default."),
    ] = None
    name: Annotated[
        Name | None, doc("With `what` as `creature`: one as in `add-creature`. By default, a plain one.")
    ] = None
    source: Source | None = None
    hiding: Annotated[StrictBool | None, doc("A creature is, by default.")] = None
    total: Annotated[Total | None, doc("Its Hide, or what finding it must beat. By default, a roll.")] = None
    distance: Annotated[
        Distance | Annotated[Literal["near", "far"], AnyCase] | None,
        doc(f"In feet from every hero. `near`, the default, is {NEAR}, and `far` is {FAR}."),
    ] = None
    light: Annotated[Ambient | None, doc("The scene's `ambient`. Carried lights add to it.")] = None
    cover: Annotated[
        CoverWord | Annotated[Literal["if-needed"], AnyCase] | None,
        doc("A creature's. None by default. With `what`, `if-needed` is three-quarters if it needs that to hide."),
    ] = None
    door: Annotated[StrictBool | None, doc("The party stands at a closed door, and it is on the far side.")] = None
    moving: Annotated[StrictBool | None, doc("A creature takes a step, now and at each change.")] = None
    noise: Annotated[Feet | None, doc("A creature makes one that carries this far, now and at each change.")] = None
    loudness: Annotated[Decibels | None, doc("That noise's, as in `noise`.")] = None
