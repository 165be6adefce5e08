"""A command in progress: who gave it, and what it has caused so far."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn, Protocol

from companion.engine.journal import Change
from companion.engine.records import Traveller
from companion.engine.scene import Scene
from companion.engine.things import Subject
from companion.rules.model import Contest, Dice, Finding, Phase, Roll
from protocol import limits
from protocol.base import Alert, Point
from protocol.commands import SceneCommand
from protocol.errors import Refusal, no_such_scene
from protocol.figures import Figures
from protocol.scene import SceneObject, Token
from protocol.telling import Notice

_CONTEST = 4
"""The price of judging one observer against one hidden thing."""
_MOST_FALLS = 50_000
"""Of the dice, that `odds` may try."""


class Actor(NamedTuple):
    """Who gives a command. What a player may ask has already been checked."""

    gm: bool
    tokens: frozenset[str] = frozenset()
    """Those of a player's tokens that may take part."""
    seat: str | None = None
    """The player's, if the command came through one."""
    overheard: bool = False
    """A player may be shown its refusals, even if they are the GM's."""


GM = Actor(gm=True)


@dataclass(slots=True)
class Budget:
    """The work that one command may cause, in every scene that it touches. `work.py` has the prices."""

    own: int = 0
    """Spent on the command itself."""
    spent: int = 0
    """Spent in all, its triggers included."""
    chain: tuple[str, ...] = ()
    """The triggers that are acting now, each set off by the one before."""
    stopped: bool = False
    """A trigger has been turned away for want of it, and no more will fire."""
    preview: bool = False
    """It is a `what-if` or `odds`. A watcher may send one, so it must be over soon whatever the scene holds."""
    contests: int = 0
    """Held for that preview."""
    supposed: int = 0
    """The falls of dice that `odds` has put to the rules."""

    def afford(self, work: int) -> bool:
        """Pay for some work of a trigger's, if there is enough left."""
        self.stopped = self.stopped or self.spent + work > limits.WORK
        self.spent += 0 if self.stopped else work
        return not self.stopped

    def hold_contests(self, count: int) -> None:
        """Pay for contests before they are held. A real command's own are free, as they turn on what is hidden."""
        self.spent += count * _CONTEST if self.chain else 0
        self.contests += count if self.preview else 0
        if self.contests * _CONTEST > limits.WORK:
            most = limits.WORK // _CONTEST
            raise Refusal("too-large", f"A preview may judge hidden things {most:,} times. Ask about less.")

    def suppose(self) -> None:
        """Pay for putting one fall of the dice to the rules."""
        self.supposed += 1
        if self.supposed > _MOST_FALLS:
            raise Refusal("too-large", f"`odds` may try {_MOST_FALLS:,} falls of the dice. Ask about less.").worded(
                "Too much could happen on that way to work out the odds. Try a shorter one."
            )


RollRule = Callable[[Roll, Dice], Roll]
"""Makes a hider's roll, given the one that it had."""


class Foresight(Protocol):
    """Stands in for chance, while odds are worked out. It answers with what is sure, and keeps count of the rest."""

    def roll(self, rule: RollRule, dice: Any, earlier: Roll | None, *, can_fail: bool) -> Roll:
        """For a new Hide, or in place of the `earlier` roll of one that goes on. `dice` are its `StoredDice`."""

    def ignores(self, observer: Token, thing: Subject) -> bool:
        """Whether their passive contest can be left out, as nothing that is asked turns on it."""

    def contest(self, subject: str, contest: Contest[Any]) -> list[Finding]: ...

    def judged(self) -> None:
        """Levels are up to date."""


class Recruit(NamedTuple):
    """A creature to place, with its stats for the scene's rules."""

    figures: Figures
    character: str | None = None
    """If it is a hero."""
    seats: tuple[str, ...] = ()
    order: int | None = None


class Recruiter(Protocol):
    """All that a scene may ask of the campaign's roster and the bestiary."""

    def find(self, name: str, source: str | None, ruleset: str) -> Recruit: ...

    def heroes(self, ids: Sequence[str] | None, ruleset: str) -> list[Recruit]: ...

    def has_hero(self, character: str) -> bool: ...

    @property
    def is_in_play(self) -> Callable[[str], bool]:
        """Whether a hero is in play in any scene."""


@dataclass(frozen=True, slots=True)
class Departure:
    """Tokens that have left one scene, and must arrive in another in the same commit."""

    to: str
    at: Point
    ruleset: str
    """That of the scene which they left."""
    travellers: tuple[Traveller, ...]
    former_ids: tuple[str, ...]
    chain: tuple[str, ...] = ()
    """The triggers that sent them."""
    landing: str | None = None
    """The stairs by which they arrive, if they do."""
    starts_play: bool = True
    """A held token's arrival ends that scene's preparation."""
    edit: SceneCommand | None = None
    """In place of tokens: what the same command changes there."""


class Destination(Protocol):
    """All that one scene may ask of another."""

    @property
    def ruleset(self) -> str: ...

    @property
    def title(self) -> str: ...

    @property
    def preparing(self) -> bool: ...

    def ids_for(self, travellers: Sequence[Traveller], taken: Container[str]) -> dict[str, str]:
        """By its present id, the one that each would have there."""

    def stairs(self, id: str) -> SceneObject | None: ...

    def room_for_tokens(self) -> int:
        """Raises a Refusal if nothing can arrive there."""


def nowhere(id: str) -> NoReturn:
    """The way to other scenes, for a scene that is alone."""
    raise no_such_scene(id)


@dataclass(eq=False, slots=True)
class Stretch:
    """Time that passes in several `advance` commands. With nothing else between them, they are one step to undo."""

    total: int | None = None
    """How many seconds were asked for in all. None for the ticks of a running clock, which have no end."""
    began: int | None = None
    """The time at which its first part did."""
    is_enough: Callable[[], bool] | None = None
    """Asked after each second in which anything happens. If so, the command ends there, and a later one goes on."""
    _link: object = None

    def is_over(self, time: int) -> bool:
        return self.total is not None and self.began is not None and time >= self.began + self.total

    def link_in(self, scene: Scene) -> object:
        if not scene.past or scene.past[-1].link is not self._link or self._link is None:
            self._link = object()
        return self._link


class Cue(NamedTuple):
    """A reason for a guard to have an alert."""

    guard: str
    alert: Alert
    why: str
    subject: str | None = None
    at: Point | None = None
    lingers: bool = False
    """It is no single event, so the guard may come upon it again and again."""


class StepReport(NamedTuple):
    """All that is new since triggers last looked."""

    changes: list[Change]
    notices: list[Notice]
    relit: list[str]
    """Tokens on which the light changed."""
    jumped: frozenset[str]
    """Tokens that reached their new place without crossing the ground between."""
    noticed_hiding: list[tuple[str, str]]
    """Observers and hiders of whom `creature-noticed` would have told, had they not been hiding."""


class Aside(NamedTuple):
    """A notice for players alone. The GM, triggers and history have their own account of the same."""

    place: int
    """How many of the command's notices came before it."""
    notice: Notice


class Savepoint(NamedTuple):
    """How far a command had got, at a moment when nothing was left to judge."""

    changes: int = 0
    notices: int = 0
    departures: int = 0
    asides: int = 0


@dataclass(eq=False, slots=True)
class CommandContext:
    """What every command's handler is given."""

    scene: Scene
    roster: Recruiter
    actor: Actor = GM
    now: float = 0
    react: "Callable[[CommandContext, StepReport], None] | None" = None
    """Fires the scene's triggers."""
    find_scene: Callable[[str], Destination] = nowhere
    budget: Budget = field(default_factory=Budget)
    departures: list[Departure] = field(default_factory=list)
    """Those that have yet to arrive, from this scene or from another that the command has touched."""

    stretch: Stretch | None = None
    foresight: Foresight | None = None

    notices: list[Notice] = field(default_factory=list)
    asides: list[Aside] = field(default_factory=list)
    phases: dict[str, Phase] = field(default_factory=dict)
    """For hiders that are acting now."""
    halt: bool = False
    """Set to stop the move in progress at the end of this step."""
    midway: bool = False
    """A batch is part of the way through its edits. What tokens would see just now is not explored."""
    unshared: list[tuple[str, list[str]]] = field(default_factory=list)
    """Hiders just found, and by whom, that allies have yet to hear of."""
    relit: list[str] = field(default_factory=list)
    noticed_hiding: list[tuple[str, str]] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    """Noises that guards have heard, and have yet to act on."""
    ambushers: set[str] = field(default_factory=set)
    """Those that the GM has hidden by force."""
    time_is_passing: bool = False
    forgot_ground: bool = False
    restoring: bool = False
    """The scene is being put back as it was, so nothing in it is new, and nothing may be refused."""
    _taken: tuple[int, int] = (0, 0)
    _reported: tuple[int, int] = (0, 0)

    def tell(self, notice: Notice) -> None:
        self.notices.append(notice)

    def tell_players(self, notice: Notice) -> None:
        self.asides.append(Aside(len(self.notices), notice))

    def take_news(self) -> tuple[list[Change], list[Notice]]:
        """The changes and notices since this was last asked."""
        changes, notices, (seen_changes, seen_notices) = self.scene.changes, self.notices, self._taken
        self._taken = len(changes), len(notices)
        return changes[seen_changes:], notices[seen_notices:]

    def condense(self) -> int:
        """Shorten the command's changes, once all are settled and no savepoint is held. Gives how many are left."""
        changes = self.scene.changes
        changes[:] = self.scene.condensed(changes)
        self._taken = self._reported = len(changes), len(self.notices)
        return len(changes)

    def report(self, jumped: frozenset[str] = frozenset()) -> None:
        """Let triggers see what is new. The commands that they give report in their turn."""
        changes, (seen_changes, seen_notices) = self.scene.changes, self._reported
        relit, self.relit = self.relit, []
        hiders, self.noticed_hiding = self.noticed_hiding, []
        self._reported = len(changes), len(self.notices)
        if self.react and self.scene.triggers and self._reported != (seen_changes, seen_notices):
            self.react(self, StepReport(changes[seen_changes:], self.notices[seen_notices:], relit, jumped, hiders))

    def savepoint(self) -> Savepoint:
        assert not self.scene.awareness.needs_judging and not self.unshared
        return Savepoint(len(self.scene.changes), len(self.notices), len(self.departures), len(self.asides))

    def roll_back(self, savepoint: Savepoint) -> None:
        """Leave no trace of what has happened since."""
        if len(self.scene.changes) > savepoint.changes or self.scene.awareness.needs_judging:
            self.scene.roll_back(savepoint.changes)
            self.scene.awareness.restored()
        del self.notices[savepoint.notices :], self.departures[savepoint.departures :]
        self._reported = min(self._reported[0], savepoint.changes), min(self._reported[1], savepoint.notices)
        self._taken = min(self._taken[0], savepoint.changes), min(self._taken[1], savepoint.notices)
        del self.asides[savepoint.asides :]
        self.cues.clear()
        self.relit.clear()
        self.noticed_hiding.clear()
        self.unshared.clear()
