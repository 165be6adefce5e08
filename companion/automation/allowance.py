"""How much triggers may do in one command, so that those that set each other off cannot stall the server."""

from collections.abc import Collection
from dataclasses import dataclass, field

from companion.engine import Turn
from protocol.errors import Refusal
from protocol.triggers import CommandAction, Trigger

DEPTH = 8
ACTIONS = 1_000
COMMANDS = 100
STEPS = 500


@dataclass(slots=True)
class Allowance:
    """What has been used so far, across every scene that the command touches."""

    targets: Collection[str]
    chain: list[str] = field(default_factory=list)
    """The triggers that are acting now, each set off by the one before."""
    exhausted: bool = False
    actions: int = 0
    commands: int = 0
    steps: int = 0
    complaints: set[tuple[str, str]] = field(default_factory=set)

    def admit(self, turn: Turn, trigger: Trigger) -> bool:
        """Pay for a whole firing, or tell the GM why not. One that is not admitted is not used up."""
        if len(self.chain) >= DEPTH:
            path = " → ".join([*self.chain, trigger.id])
            self.complain(turn, trigger.id, f"Stopped, as triggers set each other off {DEPTH} deep: {path}.")
            return False
        self.actions += len(trigger.do)
        self.commands += sum(isinstance(action, CommandAction) for action in trigger.do)
        if self.actions > ACTIONS or self.commands > COMMANDS:
            self.exhausted = True
            limit = f"{ACTIONS:,} actions" if self.actions > ACTIONS else f"{COMMANDS} commands"
            self.complain(turn, trigger.id, f"Stopped, with all after it, as one command may set off only {limit}.")
        return not self.exhausted

    def walk(self, steps: int) -> None:
        if self.steps + steps > STEPS:
            raise Refusal("too-large", f"In one command, triggers may move tokens only {STEPS} steps.")
        self.steps += steps

    def check_target(self, name: str) -> None:
        if name not in self.targets:
            raise Refusal("not-found", f"No webhook target {name!r}; targets are named in the server's settings.")

    def complain(self, turn: Turn, trigger: str, reason: str) -> None:
        """Tell the GM, once in a command for each trigger and kind of reason."""
        key = trigger, reason.partition(":")[0]
        if key not in self.complaints:
            self.complaints.add(key)
            turn.tell({"type": "trigger-failed", "trigger": trigger, "reason": reason})
