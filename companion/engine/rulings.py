"""Which finds wait for the GM, or stand denied. `approval.py` has the GM's side."""

from typing import Literal

from companion.engine.context import CommandContext
from companion.engine.records import HeldFind
from companion.engine.scene import Scene
from companion.engine.things import Subject, place_of
from companion.rules.model import LEVEL_NAMES, Finding
from protocol.notices import DetectionHeld, Why


def is_hinted(scene: Scene, pair: tuple[str, str]) -> bool:
    return (ruling := scene.rulings.get(pair)) is not None and ruling.hinted


def is_denied(scene: Scene, pair: tuple[str, str], *, searching: bool) -> bool:
    """Whether the GM has let the thing stand against the observer. A search can still follow up a hint."""
    ruling = scene.rulings.get(pair)
    return ruling is not None and ruling.occasion == scene.occasion_of(pair[1]) and not (ruling.hinted and searching)


def withholds(ctx: CommandContext, thing: Subject, finding: Finding, cause: Literal["passive", "search"]) -> bool:
    """Whether a find must change nothing for now. If it is new, the GM is asked."""
    scene, pair, occasion = ctx.scene, (finding.observer, thing.id), ctx.scene.occasion_of(thing.id)
    if finding.plain:
        return False
    if is_denied(scene, pair, searching=cause == "search"):
        return True
    if not scene.header.approval or scene.header.preparing or ctx.foresight:
        return False
    if (held := scene.held.get(pair)) and held.occasion == occasion:
        return True  # Even if no player has the finder any more: the GM has been asked.
    if not (scene.is_played(finding.observer) or scene.has_player(scene.tokens[finding.observer].group)):
        return False
    level, why = finding.level, Why(summary=finding.summary)
    scene.held.set(pair, HeldFind(occasion, level, finding.sense, finding.summary, cause, dict(finding.extra)))
    ctx.tell(DetectionHeld(observer=pair[0], subject=pair[1], level=LEVEL_NAMES[level], at=place_of(thing), why=why))
    return True
