"""Foundry's regions and templates as zones, and its tiles as traps and clues."""

from shapely import Polygon

from companion.importers.fields import Fields, clamp, reach
from companion.importers.foundry.canvas import FLAGS, Canvas, concealment
from companion.importers.foundry.shapes import box_outline, region_outline, template_outline
from protocol.base import Json


def convert_region(canvas: Canvas, region: Fields) -> list[Json]:
    """A region with no effect on perception is still a zone, which triggers can use."""
    levels = []
    for behaviour in region.children("behaviors"):
        kind = behaviour.text("type")
        if behaviour.flag("disabled"):
            canvas.account.count("Left out {} disabled in Foundry.", "region behaviour")
        elif kind == "adjustDarknessLevel":
            levels.append(_adjusted(canvas.darkness, behaviour.child("system")))
        else:
            canvas.account.count(f"No equivalent for {{}} of type '{kind[:40]}'.", "region behaviour")
    effects = {"obscures": _obscures(region), "ambient": canvas.ambient(min(levels)) if levels else None}
    if any(effects.values()) and region.maybe("elevation.bottom", "elevation.top") is not None:
        canvas.account.count("No equivalent for the top and bottom of {}: a zone holds at any height.", "region")
    return _zones(canvas, region_outline(canvas, region), {"name": region.name("name"), **effects})


def convert_template(canvas: Canvas, template: Fields) -> list[Json]:
    if obscures := _obscures(template):
        return _zones(canvas, template_outline(canvas, template), {"obscures": obscures})
    canvas.account.count("Left out {} not marked as fog.", "template")
    return []


def convert_tile(canvas: Canvas, tile: Fields) -> Json | None:
    if (dc := concealment(tile)) is None:
        canvas.account.count("Left out {} with no DC.", "tile")
        return None
    left, top, right, bottom = box_outline(canvas, tile, tile.child("texture")).bounds
    side = min(abs(tile.number("width", default=0)), abs(tile.number("height", default=0)))
    at = ((left + right) / 2, (top + bottom) / 2) if left <= right else (tile.number("x"), tile.number("y"))
    return {
        "name": tile.name("name"),
        "kind": tile.child(FLAGS).get("kind"),
        "at": canvas.feet(*at, tile.where),
        "elevation": canvas.length(tile.number("elevation", default=0)),
        "concealment": dc,
        "trigger": reach(side / 2 * canvas.feet_per_pixel),
    }


def _obscures(area: Fields) -> object:
    return area.child(FLAGS).get("obscures") or None


def _adjusted(darkness: float, adjustment: Fields) -> float:
    """The modes override, brighten and darken."""
    amount = clamp(adjustment.number("modifier", default=0), 0, 1)
    modes = {0.0: amount, 1.0: darkness * (1 - amount), 2.0: 1 - (1 - darkness) * (1 - amount)}
    if (mode := adjustment.number("mode", default=0)) not in modes:
        raise adjustment.wrong("mode", "0, 1 or 2")
    return round(modes[mode], 9)


def _zones(canvas: Canvas, pieces: list[Polygon], fields: Json) -> list[Json]:
    if not pieces:
        canvas.account.count("Left out {} with no area.", "zone")
    zones = []
    for piece in pieces:
        rings = (ring.coords[:-1] for ring in (piece.exterior, *piece.interiors))
        polygon, *holes = ([canvas.feet(point[0], point[1], "shapes") for point in ring] for ring in rings)
        zones.append({**fields, "polygon": polygon, "holes": holes})
    return zones
