"""`pf2e`: Pathfinder second edition, in which a hider is observed, hidden or undetected to each creature in turn."""

from companion.rules.pf2e.system import Pf2e

__all__ = ["Pf2e"]
