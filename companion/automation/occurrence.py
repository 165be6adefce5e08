"""One thing that happened, in the terms that triggers ask about."""

from typing import NamedTuple

from companion.engine import Notice
from protocol.scene import Token


class Occurrence(NamedTuple):
    """Its token is as it was at the time, whatever other triggers have done since."""

    event: str
    token: Token | None = None
    """The token concerned: the mover or the observer."""
    subject: str | None = None
    name: str | None = None
    """The zone that was crossed, or a custom event's name."""
    state: str | None = None
    """The level reached, or a door's new state."""
    closing: tuple[float, float] = (0, 0)
    """For `came-within`: the distance before the step, and the least during it."""
    notice: Notice | None = None
    """The event, if the engine told of it."""
