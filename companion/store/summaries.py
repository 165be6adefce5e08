"""Making a scene's summary, and keeping it current."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from companion.engine import GM_READER, Scene
from companion.store.interface import SceneSummary

_ASSET = re.compile(rb"\xd9\x40([0-9a-f]{64})")
"""A picture's name as msgpack writes it: the mark of a 64-byte string, and a SHA-256.

Pictures are found in the stored rows, and not field by field, so that no field that can name one is overlooked, be it
in a token, a trigger's command or a memory. Rows must therefore hold these names as plain strings. A false match only
keeps a picture for longer.
"""


def summarize(scene: Scene, rows: Iterable[bytes], earlier: SceneSummary | None = None) -> SceneSummary:
    """The summary of a scene that is stored as these rows, and those of an `earlier` one. It consults no rule."""
    earlier = earlier or SceneSummary()
    found = (asset.decode() for row in rows for asset in _ASSET.findall(row))
    floors = {each.leads_to.scene for each in scene.objects.values() if each.leads_to}
    heroes = scene.heroes()
    return SceneSummary(
        name=scene.header.name,
        label=scene.header.label,
        ruleset=scene.header.ruleset,
        holdings={seat: tuple(scene.held_by(seat)) for seat in seats_of(scene)},
        held_names=held_names(scene),
        playing=tuple(sorted(scene.seats())),
        pictures=tuple(sorted({*earlier.pictures, *found})),
        leads_to=tuple(sorted({to for _, to in stairs_in(scene)} | floors)),
        heroes=heroes,
        in_play=() if scene.header.preparing else tuple(hero for hero, id in heroes.items() if scene.is_in_play(id)),
        called_away=tuple(sorted(scene.called_away)),
        journals={seat: earlier.journals.get(seat, 0) for seat in sorted(scene.logged) if seat != GM_READER},
        preparing=scene.header.preparing,
        approval=scene.header.approval,
        mapless=scene.header.mapless,
        running=bool(scene.running.value),
    )


def held_names(scene: Scene) -> dict[str, str]:
    return {id: scene.names().first(id) for id in sorted(scene.holders)}


def without_seat(summary: SceneSummary, seat: str) -> SceneSummary:
    """Take a seat's tokens away in a scene that cannot open. The scene follows when it next does."""
    holdings = {name: tokens for name, tokens in summary.holdings.items() if name != seat}
    playing = tuple(name for name in summary.playing if name != seat)
    journals = {name: rank for name, rank in summary.journals.items() if name != seat}
    return replace(summary, holdings=holdings, playing=playing, journals=journals, stale=True)


def seats_of(scene: Scene) -> list[str]:
    """Every seat that holds a token, in play or not, or that has explored ground or a log here."""
    return sorted({*scene.last_views, *scene.logged}.union(*scene.holders.values()) - {GM_READER})


def stairs_in(scene: Scene) -> Iterator[tuple[str, str]]:
    """Each trigger that transfers tokens, with the scene that it sends them to."""
    for id, trigger in scene.triggers.items():
        yield from ((id, action.plain()["to"]) for action in trigger.do if action.type == "transfer")
