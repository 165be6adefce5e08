"""The demo dungeon: a ruined abbey that holds one of every kind of detection."""

from base64 import b64encode

from companion.demo import cast, plan
from companion.demo.art import paint
from protocol.scene import Document


def dungeon() -> Document:
    """The scene that a new server starts with, its picture in `image.data`."""
    return Document.model_validate(
        {
            "id": "abbey",
            "name": "The Drowned Abbey",
            "width": plan.WIDTH,
            "height": plan.HEIGHT,
            "ambient": "dark",
            "image": {"data": b64encode(paint()).decode()},
            "walls": plan.walls(),
            "lights": plan.LIGHTS,
            "zones": plan.ZONES,
            "tokens": cast.TOKENS,
            "objects": cast.OBJECTS,
            "triggers": cast.TRIGGERS,
        }
    )
