"""What each seat may know. The only way from engine state to a socket."""

from companion.views.access import PLAYER_COMMANDS, WATCHER_COMMANDS
from companion.views.outlines import Outlines, view_as
from companion.views.overview import Overview
from companion.views.seat import SeatView

__all__ = ["PLAYER_COMMANDS", "WATCHER_COMMANDS", "Outlines", "Overview", "SeatView", "view_as"]
