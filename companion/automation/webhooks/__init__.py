"""Telling other services what happened: a Tap writes letters into the outbox, and a Sender delivers them."""

from companion.automation.webhooks.sender import Sender
from companion.automation.webhooks.tap import Tap
from companion.automation.webhooks.targets import Target

__all__ = ["Sender", "Tap", "Target"]
