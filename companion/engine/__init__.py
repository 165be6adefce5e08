"""Scene state, and the commands that change it. No I/O, no clock and no dice but the scene's own."""

from companion.engine.delta import Delta, Notice
from companion.engine.dispatch import apply, create, hold, run
from companion.engine.scene import Scene
from companion.engine.turn import GM, Actor, Happenings, Outcome, Turn

__all__ = ["GM", "Actor", "Delta", "Happenings", "Notice", "Outcome", "Scene", "Turn", "apply", "create", "hold", "run"]
