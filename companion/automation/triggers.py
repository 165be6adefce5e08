"""The engine's hook: after each step and each command, fire the triggers that what happened sets off."""

from collections.abc import Collection
from functools import partial

from companion.automation.actions import Firing
from companion.automation.allowance import Allowance
from companion.automation.conditions import set_off
from companion.automation.index import Index
from companion.automation.occurrences import changes_in, occurrences
from companion.automation.review import is_new_scene, needs_review, review
from companion.engine import Happenings, Turn
from companion.engine.turn import React


def make_react(targets: Collection[str]) -> React:
    """The hook for a server that has these webhook targets."""
    return partial(react, targets=frozenset(targets))


def react(turn: Turn, happenings: Happenings, targets: Collection[str] = ()) -> None:
    """Raises a Refusal only for a trigger that has just been written."""
    index, changes, told = Index.of(turn.scene), changes_in(happenings.records), len(turn.notices)
    if needs_review(changes):
        review(turn, index, changes, _allowance(turn, targets))
        if is_new_scene(changes):
            return
    for occurrence in occurrences(turn, index, happenings, changes):
        allowance = _allowance(turn, targets)
        for trigger in () if allowance.exhausted else set_off(turn, index, occurrence):
            if allowance.admit(turn, trigger):
                allowance.chain.append(trigger.id)
                try:
                    Firing(turn, trigger, occurrence, allowance).run()
                    turn.report()
                finally:
                    allowance.chain.pop()
            if allowance.exhausted:
                break
    if len(turn.notices) > told:
        turn.report()


def _allowance(turn: Turn, targets: Collection[str]) -> Allowance:
    scratch = turn.transaction.scratch
    if "allowance" not in scratch:
        scratch["allowance"] = Allowance(targets)
    allowance: Allowance = scratch["allowance"]
    return allowance
