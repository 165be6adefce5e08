"""Contests that a creature calls for: search, and attempt.

A player cannot search until the dice are kind. Against each hidden thing, and at each door, its token keeps the roll of
its first search that could sense something there. The player is given a fresh total every time, since an old one would
show that something is there.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from companion.engine import detections, knowledge, rulings, stealth
from companion.engine.awareness import Pair
from companion.engine.contests import Watchers, company, hidden, hold_contests, is_open, watcher
from companion.engine.context import CommandContext
from companion.engine.judge import judge
from companion.engine.levels import Verdict
from companion.engine.perceptions import View
from companion.engine.records import KeptSearch
from companion.engine.rolls import StoredDice, new_dice, own_try, renewal, stands
from companion.engine.scene import Scene
from companion.engine.things import place_of
from companion.rules.distance import feet_between
from companion.rules.model import Act, Finding, Level, Phase, Roll, Watcher
from protocol.base import Json, Point
from protocol.commands import Attempt, Search
from protocol.notices import AttemptMade, Detection, DetectionHeld, Listened, Miss, Noticed, SearchMade
from protocol.scene import Token

_KEPT = "It keeps the roll of its first search"


def search(ctx: CommandContext, command: Search) -> Json:
    scene, awareness, aimed = ctx.scene, ctx.scene.awareness, command.at is not None
    searchers = _searchers(ctx, command)
    dice = {token.id: new_dice(scene, token, "search") for token in searchers}
    rolls = awareness.system.search([*map(awareness.member, searchers)], dice.__getitem__, command.total)
    if command.total is not None and command.token in rolls:
        rolls[command.token] = awareness.system.with_natural(rolls[command.token], command.natural)
    watchers: Watchers = {}
    in_range: set[Pair] = set()
    kept: set[Pair] = set()
    overheard: list[Pair] = []
    listened: list[Listened] = []
    for token in (token for token in searchers if token.id in rolls):
        at_doors = _Listener(ctx, token, rolls[token.id], dice[token.id].occasion)
        sensed = _sensed(scene, token, at_doors.hears_through)
        listened += at_doors.tries.values()
        for subject, looking in search_watchers(scene, token, command.at, sensed).items():
            pair, roll, occasion = (token.id, subject), rolls[token.id], dice[token.id].occasion
            reach = awareness.system.notice_range(
                looking.member, hidden(scene, scene.subject(subject)), Phase.SEARCH, aimed
            )
            if looking.distance <= reach:
                in_range.add(pair)
                if not ctx.actor.gm and (first := _first_search(scene, pair, occasion, roll)).occasion != occasion:
                    roll, occasion = first.roll, first.occasion
                    kept.add(pair)
            looking.search, looking.dice = roll, StoredDice(scene, *pair, "search", occasion, _kept_as(ctx))
            watchers[pair] = looking
        overheard += _overhear(scene, token, sensed)

    told = len(ctx.notices)
    verdicts: dict[Pair, Verdict] = {}
    findings: dict[Pair, Finding] = {}
    for subject, each in hold_contests(ctx, watchers, Phase.SEARCH, aimed=aimed).items():
        for finding in each:
            finding.summary += f". {_KEPT}" if (finding.observer, subject) in kept else ""
        verdicts |= detections.credit(ctx, scene.subject(subject), each, "search")
        findings |= {(finding.observer, subject): _as_ruled(scene, finding, subject) for finding in each}
    found = [(each.observer, each.subject) for each in ctx.notices[told:] if isinstance(each, Detection)] + overheard
    used = {pair: _total_used(findings.get(pair), looking) for pair, looking in watchers.items()}
    own = {used[pair] for pair in in_range if pair[0] == command.token}
    rolled = rolls[command.token].total if command.token in rolls else None
    unfound = {pair for pair in findings if not findings[pair].level and pair[1] not in {id for _, id in found}}
    nearest = [] if found or in_range else sorted(unfound, key=lambda pair: (watchers[pair].distance, pair))[:1]
    missed = [_miss(pair, findings[pair], used[pair]) for pair in sorted(unfound & in_range) or nearest]
    total = own.pop() if len(own) == 1 else rolled
    subjects = sorted({id for _, id in found})
    made = SearchMade(token=command.token, at=command.at, total=total, found=subjects, missed=missed, listened=listened)
    if any(isinstance(each, DetectionHeld) for each in ctx.notices[told:]):
        made = made.model_copy(update={"held": True})
    ctx.notices.insert(told, made.model_copy(update={"listening": True}) if command.listening else made)

    knowledge.write(scene, {pair: new for pair, new in verdicts.items() if new.level > awareness.verdict(*pair).level})
    judge(ctx)
    for token in searchers[:1] if awareness.system.counts_heads else searchers:
        stealth.act(ctx, token, Act("search"))
    totals = {pair: used[pair] if ctx.actor.gm and pair in used else rolls[pair[0]].total for pair in found}
    ranked = sorted(found, key=lambda pair: (-(totals[pair] or 0), pair))
    finds = [{"observer": observer, "subject": id, "total": totals[observer, id]} for observer, id in ranked]
    if not ctx.actor.gm:
        return {"total": rolled, "found": finds}
    return {"total": total, "found": finds} | ({"missed": [miss.plain() for miss in missed]} if missed else {})


class _Listener:
    """One searcher at the doors round it. It has one try at each."""

    def __init__(self, ctx: CommandContext, token: Token, roll: Roll, occasion: str) -> None:
        self._ctx, self._token, self._roll, self._occasion = ctx, token, roll, occasion
        self.tries: dict[str, Listened] = {}

    def hears_through(self, door: str) -> bool:
        if door not in self.tries:
            scene, pair, roll, occasion = self._ctx.scene, (self._token.id, door), self._roll, self._occasion
            if not self._ctx.actor.gm:
                first = _first_search(scene, pair, occasion, roll)
                roll, occasion = first.roll, first.occasion
            dice = StoredDice(scene, *pair, "listen", occasion, _kept_as(self._ctx))
            heard, why = scene.awareness.system.listens(scene.awareness.member(self._token), roll, dice)
            why = why if occasion == self._occasion else f"{why}. {_KEPT}"
            self.tries[door] = Listened(observer=pair[0], wall=door, heard=heard, summary=why)
        return self.tries[door].heard


def _kept_as(ctx: CommandContext) -> str:
    return "" if ctx.actor.gm else "player"


def _searchers(ctx: CommandContext, command: Search) -> list[Token]:
    """The leader first. Where heads are counted, a group always searches as one."""
    leader, as_one = ctx.scene.token_in_play(command.token), ctx.scene.awareness.system.counts_heads
    allies = [ally for ally in company(ctx.scene, leader) if ally.id != leader.id] if command.group or as_one else []
    return [leader, *(ally for ally in allies if as_one or ctx.actor.gm or ally.id in ctx.actor.tokens)]


def _first_search(scene: Scene, pair: Pair, occasion: str, roll: Roll) -> KeptSearch:
    """The search whose roll counts, which is this one unless an earlier one stands."""
    this = KeptSearch(renewal(scene, pair[0]), scene.occasion_of(pair[1]), occasion, roll, scene.time)
    first = scene.kept_searches.get(pair)
    if first and stands(scene, first.time) and (first.renewal, first.against) == (this.renewal, this.against):
        return first
    if roll.total is not None or not scene.awareness.system.totals:  # With no total, it took no part.
        scene.kept_searches.set(pair, this)
    return this


def _as_ruled(scene: Scene, finding: Finding, subject: str) -> Finding:
    """A success that the GM has denied is a miss."""
    denied = (
        finding.level and not finding.plain and rulings.is_denied(scene, (finding.observer, subject), searching=True)
    )
    return replace(finding, level=Level.UNAWARE, summary=f"{finding.summary}, but you denied it") if denied else finding


def _total_used(finding: Finding | None, looking: Watcher[Any]) -> int | None:
    if finding and finding.total is not None:
        return finding.total
    return looking.search.total if looking.search else None


def _miss(pair: Pair, finding: Finding, total: int | None) -> Miss:
    return Miss(observer=pair[0], subject=pair[1], total=total, summary=finding.summary)


def _sensed(scene: Scene, token: Token, hears_through: Callable[[str], bool] = lambda door: True) -> dict[str, View]:
    """What a searcher could sense, and the GM lets it find."""
    views = scene.awareness.listen(token.id, hears_through)
    return {id: view for id, view in views.items() if scene.bound(token, id).most >= Level.LOCATED}


def _needs_contest(scene: Scene, token: Token, id: str) -> bool:
    thing, awareness = scene.subject(id), scene.awareness
    sought = isinstance(thing, Token) and awareness.system.must_be_sought(awareness.creature(thing))
    return sought or not is_open(scene, token, thing)


def search_watchers(
    scene: Scene, token: Token, at: Point | None = None, sensed: dict[str, View] | None = None
) -> dict[str, Watcher[Any]]:
    """A searcher's side against each thing still hidden from it."""
    watchers = {}
    for id, view in (_sensed(scene, token) if sensed is None else sensed).items():
        if _needs_contest(scene, token, id):
            looking = watchers[id] = watcher(scene, token, scene.subject(id), view)
            if at is not None:
                looking.distance = feet_between(at, place_of(scene.subject(id)))
    return watchers


def _overhear(scene: Scene, token: Token, sensed: dict[str, View]) -> list[Pair]:
    """Locate the creatures behind a door that are not hiding from this searcher, which takes no contest."""
    heard = []
    for id, (_, view) in sensed.items():
        placed = view.level >= Level.LOCATED > scene.awareness.level(token.id, id)
        if placed and view.heard and not _needs_contest(scene, token, id):
            knowledge.pin(scene, id, [token.id], Level.LOCATED)
            heard.append((token.id, id))
    return heard


def attempt(ctx: CommandContext, command: Attempt) -> Json:
    scene, awareness, token = ctx.scene, ctx.scene.awareness, ctx.scene.token_in_play(command.token)
    dice, total = own_try(ctx, token, "attempt", command.total)
    roll = awareness.system.attempt(stealth.roller(scene, token), dice, total, command.ability, command.skill)
    watchers: Watchers = {}
    for id in awareness.observers_of(token.id, Level.SEEN):
        if not scene.are_allies(token, id) and awareness.view(id, token.id)[1].sight:
            looking = watchers[id, token.id] = watcher(scene, scene.tokens[id], token)
            looking.dice = StoredDice(scene, id, token.id, "attempt", dice.occasion)
    findings = hold_contests(ctx, watchers, Phase.ATTEMPT, roll=roll).get(token.id, [])
    noticed = [Noticed(observer=f.observer, summary=f.summary) for f in findings if f.level >= Level.LOCATED]
    ctx.tell(AttemptMade(token=token.id, act=command.act, total=roll.total, noticed=noticed))
    scene.stepped_out.set(token.id, None)
    return {"total": roll.total, "noticed": [each.plain() for each in noticed]}
