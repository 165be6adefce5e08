"""Scene state, and the commands that change it. No I/O, no clock and no dice but the scene's own.

This is all that the rest of the package may import of it.
"""

from companion.engine import effects, explored, figures, format1, heroes, saving, titles, undo, work
from companion.engine.approval import within_a_whisper
from companion.engine.awareness import Pair
from companion.engine.contests import notices_clue
from companion.engine.context import (
    GM,
    Actor,
    Aside,
    Budget,
    CommandContext,
    Departure,
    Destination,
    Recruit,
    StepReport,
    Stretch,
    nowhere,
)
from companion.engine.dispatch import apply, arrive, create, hold, perform, revoke, run_for_trigger
from companion.engine.editing import merge, patched, without_nulls
from companion.engine.footing import NUDGE, ON_A_WALL, STEP, count_steps, crosses, cut
from companion.engine.journal import Change, NetChanges, Stale
from companion.engine.naming import split as split_name
from companion.engine.perceptions import system_for
from companion.engine.plans import Plan
from companion.engine.records import Bound, LogLine, Memory, SeenWall, Traveller
from companion.engine.scene import Scene, UndoStep
from companion.engine.state import GM_READER
from companion.engine.stealth import can_hide
from companion.engine.things import (
    LONE,
    can_touch,
    creature_face,
    door_face,
    group_of,
    nearest,
    only_moved,
    place_of,
)
from companion.engine.transfer import check_elsewhere, ids_on_arrival
from companion.engine.traps import known_trap_bars
from companion.engine.vantage import farthest_lean, knows_door

__all__ = [
    "GM",
    "GM_READER",
    "LONE",
    "NUDGE",
    "ON_A_WALL",
    "STEP",
    "Actor",
    "Aside",
    "Bound",
    "Budget",
    "Change",
    "CommandContext",
    "Departure",
    "Destination",
    "LogLine",
    "Memory",
    "NetChanges",
    "Pair",
    "Plan",
    "Recruit",
    "Scene",
    "SeenWall",
    "Stale",
    "StepReport",
    "Stretch",
    "Traveller",
    "UndoStep",
    "apply",
    "arrive",
    "can_hide",
    "can_touch",
    "check_elsewhere",
    "count_steps",
    "create",
    "creature_face",
    "crosses",
    "cut",
    "door_face",
    "effects",
    "explored",
    "farthest_lean",
    "figures",
    "format1",
    "group_of",
    "heroes",
    "hold",
    "ids_on_arrival",
    "known_trap_bars",
    "knows_door",
    "merge",
    "nearest",
    "notices_clue",
    "nowhere",
    "only_moved",
    "patched",
    "perform",
    "place_of",
    "revoke",
    "run_for_trigger",
    "saving",
    "split_name",
    "system_for",
    "titles",
    "undo",
    "within_a_whisper",
    "without_nulls",
    "work",
]
