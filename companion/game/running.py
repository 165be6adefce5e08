"""Running a command: in its own scene, and then in each that it reaches."""

import math
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, cast

import msgpack
from pydantic import ValidationError

from companion import engine
from companion.automation.messages import Happenings, MessageWriter, WebhookFilter
from companion.automation.triggers import TriggerRunner
from companion.engine import (
    GM,
    Actor,
    Budget,
    Change,
    CommandContext,
    Departure,
    Destination,
    NetChanges,
    Scene,
    Stretch,
)
from companion.game.results import Bookmark, Changes, Commit, Result, Untold
from companion.roster import Roster
from companion.rules import registry
from companion.views import (
    Difference,
    GmView,
    PlayerKnowledge,
    PlayerView,
    admit,
    log,
    own_roll,
    redact,
)
from protocol import limits
from protocol.base import Json
from protocol.bulk import after_pause, with_pauses
from protocol.catalog import COMMANDS, parse_command
from protocol.commands import Hide, Redo, SceneCommand, Search, Undo
from protocol.errors import Refusal, refusal_for
from protocol.notices import NOTICES, read_notice
from protocol.plain import scene_name
from protocol.queries import Retell, ViewAs
from protocol.scene import SceneObject
from protocol.telling import with_lines

BESTIARY = Roster()
_LONG_ROW = 1_000
_NOBODY: frozenset[str] = frozenset()
_SETUP = frozenset(("settings", "holders", "triggers", "objects", "called_away"))


class Runner:
    """The part of a `Game` that runs commands, and works out what everyone is told of them."""

    def _begin(
        self, scene: Scene, webhooks: Mapping[str, WebhookFilter], triggers: TriggerRunner | None = None
    ) -> Self:
        self.scene = scene
        """Its tables, to read."""
        self.tells_everyone = True
        """Whether results have updates for the GM and for each seat that holds a token. If not, only for those that
        are followed."""
        self._webhooks, self._triggers, self._last = webhooks, triggers or TriggerRunner(scene, webhooks), Commit()
        self._followed: set[str | None] = set()
        self._untold: Untold | None = None
        self._views: dict[str | None, GmView | PlayerView] = {}
        self._look_afresh()
        return self

    def _look_afresh(self) -> None:
        seats, self._views = list(self._views), {}
        for seat in seats:
            self._view_of(seat)
        self._writer = MessageWriter(self.scene, self._webhooks) if self._webhooks else None

    @property
    def id(self) -> str:
        return self.scene.id

    @property
    def is_midway(self) -> bool:
        """Whether players' views wait for the end of a long `advance`. Any other change brings them up to date too."""
        return self._untold is not None

    def check_rules(self) -> None:
        """Raises a Refusal if the scene's rule system is not installed, or does not fit it."""
        self.scene.awareness.resume()
        _ = self.scene.awareness.system

    def bookmark(self) -> Bookmark:
        return Bookmark(self._last, self.scene.past, self.scene.future, self._untold)

    def rewind(self, bookmark: Bookmark) -> None:
        """Take back all that came after, as if it had never happened."""
        scene, commit, changes = self.scene, bookmark.commit, list[Change]()
        while commit.next:
            commit = commit.next
            changes += commit.changes
        if commit is not self._last:
            raise ValueError("That bookmark is another game's, or an earlier rewind took it back.")
        self._last, bookmark.commit.next = bookmark.commit, None
        scene.past, scene.future, self._untold = bookmark.past, bookmark.future, bookmark.untold
        if changes:
            scene.invert(changes)
            scene.take_changes()
            scene.awareness.restored()
            self._look_afresh()

    def _view_of(self, seat: str | None) -> GmView | PlayerView:
        if seat not in self._views:
            self._views[seat] = GmView(self.scene) if seat is None else PlayerView.of_seat(self.scene, seat)
        return self._views[seat]

    def _apply(self, command: SceneCommand, seat: str | None, scope: "CommandScope") -> Result:
        view = None if seat is None else cast(PlayerView, self._view_of(seat))
        if view:
            if not view.knowledge.tokens:
                raise Refusal("forbidden", f"The seat {seat!r} holds no token in play in this scene.").worded(
                    f"{seat} has no creature in play in this scene."
                )
            command, actor = admit(view, command)
            scope.actor = Actor(actor.gm, actor.tokens, seat)
        if type(command) is ViewAs:
            return Result(self.id, self._view_as(command))
        if type(command) is Retell:
            return Result(self.id, self._retell(command))
        ctx = self._context(scope)
        ctx.stretch = scope.stretch
        data, changes = engine.apply(ctx, command, scope.link)
        self._keep(changes)
        stretch, data = scope.stretch, redact(view.knowledge, command, data) if view else data
        midway = bool(stretch and stretch.total and not (data["halted"] or stretch.is_over(data["time"])))
        if view and type(command) in (Search, Hide):
            for notice in own_roll(view.knowledge, command, data):
                ctx.tell_players(notice)
        return self._result(data, changes, ctx, scope.link, midway=midway)

    def _arrive(self, departure: Departure, command: str, scope: "CommandScope") -> Result:
        seats = sorted({seat for each in departure.travellers for seat in each.seats or ()})
        changes = engine.arrive(ctx := self._context(scope, *seats), departure, command, scope.link)
        return self._result({}, self._keep(changes), ctx, scope.link)

    def _context(self, scope: "CommandScope", *new_holders: str) -> CommandContext:
        self._follow_everyone(*new_holders)
        react, self._triggers.log = self._triggers.react, None
        return CommandContext(
            self.scene, scope.roster, scope.actor, scope.now, react, scope.find_scene, scope.budget, scope.departures
        )

    def _follow_everyone(self, *new_holders: str) -> None:
        """Call it before any change, as a view must have seen the scene as it was."""
        if self.tells_everyone:
            seats = {*new_holders}.union(*self.scene.holders.values()) if self.ruleset in registry.systems() else ()
            self._views = {seat: self._view_of(seat) for seat in (None, *sorted(self._followed.union(seats), key=str))}

    def _keep(self, changes: Changes) -> Changes:
        """Let a bookmark take these back, even if telling of them then fails."""
        self._last.next = Commit(changes)
        self._last = self._last.next
        return changes

    def _result(
        self, data: Json, changes: Changes, ctx: CommandContext | None = None, link: object = None, midway: bool = False
    ) -> Result:
        """Work out what everyone is told, and log it with the step to undo that has this `link`."""
        scene, fired = self.scene, self._triggers.log
        notices, asides = (ctx.notices, ctx.asides) if ctx else ((), ())
        if not (changes or notices or asides):
            return Result(scene.id, data)
        difference = Difference(scene, changes, notices, asides)
        updates: log.Told = {}
        latest = difference, fired.requests if fired else ()
        whole = self._release(latest, changes, asides, midway) if midway or self._untold else latest
        for seat, view in self._views.items():
            if (news := latest if seat is None else whole) and (events := view.update(news[0])):
                updates[seat] = events
        messages = tuple(self._writer.messages(latest, whole)) if self._writer else ()
        edited = bool(difference.edited) or not _SETUP.isdisjoint(difference.tables)
        heroes = engine.heroes.edited_in(scene, difference) if edited else _NOBODY
        reordered = engine.heroes.reordered_in(scene, difference) if edited else _NOBODY
        row, told = difference.row(), _NOBODY
        if notices or (whole and whole[0].for_players):
            absent = log.told_to_absent(scene, whole[0], self._views) if whole else {}
            for_gm: log.Told = {None: updates.get(None) or with_lines(notices, scene.names())}
            written = log.write(scene, updates | absent | for_gm, ctx.now if ctx else 0, link)
            logged = NetChanges(scene, self._keep(written))
            row, told = row + logged.row(), frozenset(filter(None, logged.of(scene.logged)))
            if edited:  # A seat that gains the scene starts from a snapshot, but must still hear what happened.
                updates |= absent
        return Result(scene.id, data, packed(row) if row else None, updates, messages, edited, heroes, told, reordered)

    def _release(
        self, latest: Happenings, changes: Changes, asides: Sequence[engine.Aside], midway: bool
    ) -> Happenings | None:
        """Add to what players have yet to be told, and unless it is `midway`, give all of that."""
        old, (difference, requests) = self._untold or Untold(), latest
        net = self.scene.condensed((*old.changes, *changes))
        later = (each._replace(place=len(old.notices) + each.place) for each in asides)
        untold = Untold(net, (*old.notices, *difference.notices), (*old.asides, *later), (*old.requests, *requests))
        self._untold = untold if midway else None
        return None if midway else (Difference(self.scene, net, untold.notices, untold.asides), untold.requests)

    def _view_as(self, command: ViewAs) -> Json:
        view = PlayerView.of_tokens(self.scene, {self.scene.token_in_play(id).id for id in command.tokens})
        return {"snapshot": view.snapshot(), "outline": view.outline()}

    def _retell(self, command: Retell) -> Json:
        engine.work.check_own(len(command.events) * len(command.players) + sum(map(len, command.players)))
        try:
            notices = [read_notice(event) for event in command.events if str(event.get("type")) in NOTICES]
        except ValidationError as error:
            raise refusal_for(error, "events") from None
        players = [PlayerKnowledge(self.scene, set(tokens)) for tokens in command.players]
        for player, tokens in zip(players, command.players, strict=True):
            player.addressed_as = tokens  # One that has taken the stairs since still gets its whisper.
        return {"events": [player.told(notices) for player in players]}

    # What another scene may ask, as a `Destination`.

    @property
    def ruleset(self) -> str:
        return self.scene.header.ruleset

    @property
    def title(self) -> str:
        return scene_name(self.scene.header.name, self.id)

    @property
    def preparing(self) -> bool:
        return self.scene.header.preparing

    def ids_for(self, travellers: Sequence[engine.Traveller], taken: Container[str]) -> dict[str, str]:
        return engine.ids_on_arrival(self.scene, travellers, taken)

    def stairs(self, id: str) -> SceneObject | None:
        return found if (found := self.scene.objects.get(id)) and found.kind == "stairs" else None

    def room_for_tokens(self) -> int:
        self.check_rules()
        return limits.THINGS["tokens"] - len(self.scene.tokens)


@dataclass(slots=True)
class CommandScope:
    """What the parts of one command share, in whichever scene they run."""

    now: float
    budget: Budget
    find_scene: Callable[[str], Destination]
    actor: Actor
    link: object
    stretch: Stretch | None
    roster: Roster
    departures: list[Departure] = field(default_factory=list)
    """Those that have yet to arrive."""


class GameSet:
    """Games between which tokens can be sent. A transfer is a leave in one and an arrive in another, joined here."""

    def __init__(
        self, games: Iterable[Runner] | Mapping[str, Runner] | Callable[[str], Runner], roster: Roster = BESTIARY
    ) -> None:
        """Takes the games, or a function that gives one by id or raises a Refusal."""
        self._roster = roster
        if callable(games):
            self._open = games
        else:
            by_id = {game.id: game for game in (games.values() if isinstance(games, Mapping) else games)}
            self._open = lambda id: by_id.get(id) or engine.nowhere(id)

    def apply(
        self,
        command: SceneCommand | Json,
        seat: str | None = None,
        *,
        now: float = 0,
        actor: Actor = GM,
        part_of: Stretch | None = None,
    ) -> list[Result]:
        """Run a command on the scene that it names. That scene's result comes first; store them all or none.

        `actor` is for a program that has made its own checks of what a player may do. `part_of` is for one that
        lets time pass in several `advance` commands.
        """
        command = as_command(command, None)
        game = self._open(command.scene)
        link = part_of.link_in(game.scene) if part_of else object()
        scope = CommandScope(checked_time(now), Budget(), self._open, actor, link, part_of, self._roster)
        bookmarks = {game: game.bookmark()}
        try:
            partners = (
                self._partners(game, cast(Undo | Redo, command))
                if type(command) in (Undo, Redo) and seat is None
                else ()
            )
            results = [game._apply(command, seat, scope)]
            for other in partners:
                bookmarks[other] = other.bookmark()
                results.append(other._apply(command.model_copy(update={"scene": other.id}), None, scope))
            if scope.departures:
                results += self._arrivals(command.type, scope, bookmarks)
        except BaseException:
            for each, bookmark in bookmarks.items():
                each.rewind(bookmark)
            raise
        return results

    def _arrivals(self, command: str, scope: CommandScope, bookmarks: dict[Runner, Bookmark]) -> list[Result]:
        results, scope.actor = [], GM
        while scope.departures:
            departure = scope.departures.pop(0)
            game = self._open(departure.to)
            bookmarks.setdefault(game, game.bookmark())
            results.append(game._arrive(departure, command, scope))
        for game in bookmarks:
            engine.undo.name_partners(game.scene, scope.link, (other.id for other in bookmarks))
        return results

    def _partners(self, game: Runner, command: Undo | Redo) -> list[Runner]:
        """The other games that must take the same step back."""
        step = engine.undo.next_step(game.scene, command)
        partners = [self._open(id) for id in sorted(step.partners)]
        for other in partners:
            stack = other.scene.future if isinstance(command, Redo) else other.scene.past
            if not stack or stack[-1].link is not step.link:
                raise Refusal(
                    "conflict", f"That `{step.command}` also changed scene {other.id!r}, which has changed since."
                ).worded(f"That step also changed {other.title}, which has changed since.")
        return partners


def as_command(command: SceneCommand | Json, scene: str | None) -> SceneCommand:
    if isinstance(command, SceneCommand):
        return command
    model = COMMANDS.get(str(command.get("type"))) if isinstance(command, dict) else None
    if model and not issubclass(model, SceneCommand):
        raise Refusal("invalid", f"`{command['type']}` is for a server, not for one scene.")
    return cast(SceneCommand, parse_command({"scene": scene, **command} if model and scene else command))


def checked_time(now: object) -> float:
    if not (isinstance(now, int | float) and math.isfinite(now)):
        raise TypeError("`now` is a number of Unix seconds, such as `time.time()` gives.")
    return now


def packed(row: list[list[Any]]) -> bytes:
    return cast(bytes, msgpack.packb(with_pauses(row) if len(row) > _LONG_ROW else row, default=after_pause))
