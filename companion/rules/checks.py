"""Building blocks for named checks and sheets."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from companion.rules.model import Dice, Member
from companion.rules.system import Check
from protocol.base import Record
from protocol.results import CharacterSheet, CheckResult, Modifier, SheetLine

Terms = Mapping[str, int]
"""The parts of a sum, by name."""
Figure = int | float | str


def each(summary: str, params: type[Record], one: Callable[[Any, Member[Any], Any, Dice], CheckResult]) -> Check:
    """A check that every member makes alone, as `one(system, member, params, dice)`. Higher totals come first."""

    def run(system: Any, members: Sequence[Member[Any]], given: Any, dice: Callable[[str], Dice]) -> list[CheckResult]:
        results = [
            one(system, member, given, dice(member.id)).model_copy(update={"token": member.id}) for member in members
        ]
        return sorted(results, key=lambda result: -(result.total or 0))

    return Check(summary, params, run)


def notation(sides: int, count: int = 1) -> str:
    """Such as `d20` or `3d6`."""
    return f"{count if count > 1 else ''}d{sides}"


def listed(faces: Iterable[int]) -> str:
    """Faces, for a summary."""
    return ", ".join(map(str, faces))


def spelt(terms: Terms) -> str:
    """The terms that are not zero, each as `, -2 for dim light`."""
    return "".join([f", {value:+} for {name}" for name, value in terms.items() if value])


def worked(base: int, terms: Terms) -> str:
    """A sum, such as `14, -5 for dim light = 9`."""
    parts = spelt(terms)
    return f"{base}{parts} = {base + sum(terms.values())}" if parts else str(base)


def modifiers(terms: Terms) -> list[Modifier]:
    """The terms that are not zero, for the wire."""
    return [Modifier(name=name, value=value) for name, value in terms.items() if value]


def report(
    dice: str,
    faces: Sequence[int],
    terms: Terms,
    working: str,
    *,
    target: int | None = None,
    total: int | None = None,
    success: bool | None = None,
    outcome: str | None = None,
) -> CheckResult:
    """A check's result. The outcome defaults to `success`, `failure` or, with nothing to meet, `rolled`."""
    outcome = outcome or {True: "success", False: "failure", None: "rolled"}[success]
    return CheckResult(
        dice=dice,
        faces=list(faces),
        target=target,
        modifiers=modifiers(terms),
        total=total,
        success=success,
        outcome=outcome,
        summary=working if outcome == "rolled" else f"{working}: {outcome}",
    )


def no_roll(reason: str, outcome: str = "failure", success: bool = False) -> CheckResult:
    """A check that is settled without dice."""
    return report("", (), {}, reason, success=success, outcome=outcome)


def sheet_of(lines: Mapping[str, Figure]) -> CharacterSheet:
    """A sheet whose first line is the figure to show at a glance."""
    first, *rest = (SheetLine(name=name, value=value) for name, value in lines.items())
    return CharacterSheet(passive=first, lines=rest)


def best_three(dice: Dice, kind: str, count: int) -> tuple[int, str]:
    """An ability score from the best three of some six-sided dice, and how it fell."""
    faces = dice.roll(kind, 6, count)
    total = sum(sorted(faces)[-3:])
    return total, f"{count}d6 ({listed(faces)}){', best three' if count > 3 else ''} = {total}"


def titled(name: str) -> str:
    """A stored name, for people: `hear-noise` is `Hear noise`."""
    return name.replace("-", " ").capitalize()
