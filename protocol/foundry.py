"""Commands that carry Foundry's own documents."""

from protocol.commands import Command

COMMANDS: tuple[type[Command], ...] = ()
