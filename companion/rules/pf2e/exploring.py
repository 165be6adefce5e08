"""The secret checks that a creature gets as it goes: by the Search activity, and against hazards."""

from collections.abc import Callable
from fractions import Fraction

from companion.rules.checks import worked
from companion.rules.model import Contest, Finding, Hidden, Level, Watcher
from companion.rules.pf2e.checks import COVER_BONUS, RANKS, Degree, PfStats, degree, natural

ACTIVITIES = {"avoid-notice": "Avoid Notice", "search": "Search"}


def searches(contest: Contest[PfStats], watcher: Watcher[PfStats]) -> bool:
    return watcher.member.creature.stats.activity == "search" and not contest.in_combat


def rank_too_low(subject: Hidden[PfStats], watcher: Watcher[PfStats]) -> str | None:
    """Why the watcher can never find this, if it cannot."""
    least, rank = subject.fields.get("proficiency"), watcher.member.creature.stats.perception_rank
    if least in RANKS and RANKS.index(rank) < RANKS.index(least):
        return f"It is {rank} in Perception, and must be {least} to find this"
    return None


def stealth_dc(subject: Hidden[PfStats], watcher: Watcher[PfStats]) -> tuple[int, str]:
    """What a Perception check must meet, and the same in words."""
    base, terms = subject.roll.total or 0, {}
    if subject.creature:
        base, terms = subject.creature.stats.stealth_dc, {"cover": COVER_BONUS[watcher.facts.cover]}
    return base + sum(terms.values()), f"against Stealth DC {worked(base, terms)}"


def chance(watcher: Watcher[PfStats], dc: int, gives: Callable[[Degree], Level]) -> Fraction:
    """That a Perception check gives some level."""
    bonus = watcher.member.creature.stats.perception
    return Fraction(sum(gives(degree(die + bonus, dc, die)) > 0 for die in range(1, 21)), 20)


def secret_check(contest: Contest[PfStats], watcher: Watcher[PfStats], reach: Level, sense: str) -> Finding:
    """One roll for each watcher and object or Hide, which stands. `reach` is the most that its senses can give."""
    subject, id, bonus = contest.subject, watcher.member.id, watcher.member.creature.stats.perception
    (dc, against), fresh = stealth_dc(subject, watcher), not watcher.dice.made("secret")
    searching = searches(contest, watcher)
    name = "Search" if searching else "A hazard's secret check"

    def gives(result: Degree) -> Level:
        whole = result is Degree.CRITICAL_SUCCESS or not subject.creature
        return min(reach, Level.SEEN if whole else Level.LOCATED) if result >= Degree.SUCCESS else Level.UNAWARE

    if contest.dry and fresh:
        return Finding(id, summary=f"{name} at {bonus:+} {against}", odds=chance(watcher, dc, gives))
    (die,) = watcher.dice.roll("secret", 20)
    result = degree(die + bonus, dc, die)
    summary = f"{name}: d20 {worked(die, {'Perception': bonus})}{natural(die)}, {against}: {result.word}"
    notes = [{"type": "secret-check-made", "total": die + bonus, "summary": summary}] if fresh else []
    return Finding(id, gives(result), sense, summary, extra={"cause": "search"} if searching else {}, notes=notes)
