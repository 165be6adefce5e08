"""Taking turns at a campaign's scenes, so that slow work on one holds up no other.

Work is an ordinary function, and is first tried on the spot. If it meets a scene that is taken, or something slow to
do, it ends with `MustWait`, having changed nothing. It then takes a place in line, and runs again as a *job*: still on
the loop's thread, but in a greenlet, so that it can stand still while another thread does its slow parts.

Invariants:

- Whatever touches a scene's game claims the scene first. A job holds what it has claimed until it ends.
- Those who wait for the same thing get it in the order in which they came. Only outlines may go first.
- A job never waits for a claim while it holds another. It is undone and starts again, so there is no deadlock.
- Another thread sees only games that its job holds, values that nobody changes, and stored pictures.
- A turn reads only the lines of its own claims, or an overloaded server would never catch up. Only a job that has had
  the campaign to itself wakes everyone.
- A command that was worked out from a roster, or a list of scenes, that has since changed starts again.
- A job starts and goes on only when all else is committed. One that has changed what scenes share, such as the roster
  or a summary, has the campaign to itself until that is committed too.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Coroutine, Hashable, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from itertools import count
from operator import attrgetter
from typing import Any, TypeVar, cast

from greenlet import getcurrent, greenlet

from companion.server.encoding import size_of
from companion.server.runtime import Runtime
from protocol.bulk import with_pauses
from protocol.errors import Refusal

T = TypeVar("T")
Rest = Coroutine[Any, Any, None]
"""What is left to do of work that could not be done on the spot. It must be awaited."""

_BULKY = 1_000


class MustWait(BaseException):
    """Work cannot go on here and now. This is no Exception, so that nothing takes it for a fault."""

    def __init__(self, *claims: Hashable) -> None:
        self.claims = set(claims)


class _Dropped(BaseException):
    """The campaign has been abandoned."""


@dataclass(eq=False, slots=True)
class Place:
    """A place in line. A claim on a scene is its id."""

    rank: int
    """Lower ones go first."""
    about: object = None
    wanted: set[Hashable] = field(default_factory=set)
    """What it must have before it starts."""
    held: set[Hashable] = field(default_factory=set)
    listed: set[Hashable] = field(default_factory=set)
    """All that it has ever wanted or held."""
    woken: asyncio.Event | None = None
    """While it waits."""


def closed() -> Refusal:
    return Refusal("unavailable", "The campaign is being closed on this server, so nothing changed. Try again.")


class Turns:
    """The line of one campaign."""

    def __init__(self) -> None:
        self.runtime = Runtime()
        self.commit: Callable[[], object] = lambda: None
        self.places: dict[Place, None] = {}
        self._by_claim: defaultdict[Hashable, dict[Place, None]] = defaultdict(dict)
        self._stirring: set[Place] = set()
        self._ranks = count(1)
        self.job: Place | None = None
        """The one that is running on the loop's thread at this moment."""
        self.trying = False
        """Work is being tried on the spot. With neither this nor a job, even slow work is done at once."""
        self.closing = self.abandoned = False
        self._alone: Place | None = None
        self._moved = asyncio.Event()

    # For those who have work.

    def start(self, work: Callable[[], object], about: object = None) -> Rest | None:
        """Do it now, or else take a place for it now. If the campaign is abandoned, it silently comes to nothing."""
        rest = self._start(work, about)
        return rest and self.runtime.see_through(rest)

    def start_unattended(self, work: Callable[[], object], *, first: bool = False) -> None:
        """The same, for work that nobody awaits. If it is to go `first`, it waits only for what is under way."""
        if not self.closing and (rest := self._start(work, first=first)):
            self.runtime.spawn(rest)

    async def take(self, work: Callable[[], T]) -> T:
        """Do it in its turn, on what is committed, and give its result."""
        self.commit()
        try:
            try:
                return self._try(work)
            except MustWait as wait:
                place = self._join(wait.claims)
            return await self.runtime.see_through(self._run(place, work))
        except _Dropped:
            raise closed() from None

    @asynccontextmanager
    async def hold(self, claims: Iterable[Hashable] = (), about: object = None) -> AsyncIterator[None]:
        """Keep claims through several turns. They must be none that those turns make."""
        place = self._join(claims, about)
        try:
            await self._wait(place, place.wanted)
            place.held = set(place.wanted)
            yield
        finally:
            self._leave(place)

    def is_free(self, *claims: Hashable) -> bool:
        return self._may_have(None, set(claims))

    def is_held(self, claim: Hashable) -> bool:
        return any(claim in place.held for place in self._by_claim.get(claim, ()))

    def wanting(self, claim: Hashable) -> list[Place]:
        return [place for place in self._by_claim.get(claim, ()) if claim in place.wanted]

    def is_stirring(self) -> bool:
        """Whether any have been woken and have yet to run. A new command could overtake those that claim nothing."""
        return bool(self._stirring)

    # For the work itself.

    def claim(self, *claims: Hashable) -> None:
        if self.places:
            if not self._may_have(self.job, set(claims)):
                raise MustWait(*claims)
            if self.job:
                self.job.held.update(claims)
                self._list(self.job, claims)

    def claim_campaign(self) -> None:
        """Call it before changing what scenes share."""
        if self.job:
            self._alone = self.job

    def share_campaign(self) -> None:
        """Call it once that is committed or undone."""
        if self._alone and self._alone is self.job:
            self._alone = None
            self._wake()

    @contextmanager
    def briefly(self) -> Iterator[None]:
        """What is claimed inside is let go at the end, so it must not have been changed."""
        held = set(self.job.held) if self.job else set()
        yield
        if self.job:
            self.job.held, let_go = held, self.job.held - held
            self._wake(let_go)

    def slowly(self, work: Callable[[], T], *claims: Hashable) -> T:
        """Have another thread do it. `claims` are on the scenes that it touches."""
        if self.job:
            return cast(T, cast(greenlet, getcurrent().parent).switch(work))
        if self.trying and self.runtime.has_threads:
            raise MustWait(*claims)
        return work()

    def encoding(self, message: Any, encode: Callable[[Any], T]) -> T:
        """Encode a message. A job has another thread do that for a large one."""
        if self.job and size_of(message) > _BULKY:
            return self.slowly(lambda: encode(with_pauses(message)))
        return encode(message)

    # Closing.

    async def drain(self) -> None:
        """Wait until the line is empty. Nothing unattended joins it any more."""
        self.closing = True
        while self.places:
            self._moved.clear()
            await self.runtime.until(self._moved)

    def abandon(self) -> None:
        """No work begins or goes on. A thread finishes what it has, and that is thrown away."""
        self.closing = self.abandoned = True
        self._wake()

    def _start(self, work: Callable[[], object], about: object = None, first: bool = False) -> Rest | None:
        try:
            self._try(work)
        except MustWait as wait:
            return self._run_quietly(self._join(wait.claims, about, first), work)
        except _Dropped:
            pass
        return None

    def _try(self, work: Callable[[], T]) -> T:
        if self.abandoned:
            raise _Dropped
        if self._alone:
            raise MustWait
        trying, self.trying = self.trying, True
        try:
            return work()
        finally:
            self.trying = trying

    async def _run_quietly(self, place: Place, work: Callable[[], object]) -> None:
        with suppress(_Dropped):
            await self._run(place, work)

    async def _run(self, place: Place, work: Callable[[], T]) -> T:
        try:
            while True:
                await self._wait(place, place.wanted)
                place.held = set(place.wanted)
                try:
                    return await self._run_job(place, work)
                except MustWait as wait:
                    self._want(place, wait.claims)
                    self._let_go(place)
        finally:
            self._leave(place)

    async def _run_job(self, place: Place, work: Callable[[], T]) -> T:
        job = greenlet(work)
        job.gr_context = copy_context()  # The log reads from it which campaign is at work.
        given = self._resume(place, job.switch)
        while not job.dead:
            try:
                go_on, outcome = job.switch, await self.runtime.offload(given)
            except (asyncio.CancelledError, GeneratorExit):
                self.abandon()  # The thread cannot be stopped, so its scene is never safe to touch again.
                raise
            except BaseException as error:
                go_on, outcome = job.throw, error
            await self._wait(place, set())
            given = self._resume(place, go_on, outcome)
        return cast(T, given)

    def _resume(self, place: Place, go_on: Callable[..., Any], *outcome: object) -> Any:
        """Gives the job's next slow part or, if it has ended, its result."""
        if self.abandoned:
            raise _Dropped
        self.commit()
        self.job = place
        try:
            return go_on(*outcome)
        finally:
            self.job = None

    def _join(self, claims: Iterable[Hashable], about: object = None, first: bool = False) -> Place:
        place = Place(-next(self._ranks) if first else next(self._ranks), about)
        self.places[place] = None
        self._want(place, claims)
        return place

    def _want(self, place: Place, claims: Iterable[Hashable]) -> None:
        place.wanted.update(claims)
        self._list(place, place.wanted)

    def _list(self, place: Place, claims: Iterable[Hashable]) -> None:
        for claim in claims:
            place.listed.add(claim)
            self._by_claim[claim][place] = None

    async def _wait(self, place: Place, claims: set[Hashable]) -> None:
        while not (self.abandoned or self._may_have(place, claims)):
            place.woken = asyncio.Event()
            try:
                await self.runtime.until(place.woken)
            finally:
                place.woken = None
                self._stirring.discard(place)

    def _may_have(self, place: Place | None, claims: set[Hashable]) -> bool:
        if self._alone and self._alone is not place:
            return False
        for claim in claims - place.held if place else claims:
            for other in self._by_claim.get(claim, ()):
                if claim in other.held or (claim in other.wanted and (not place or other.rank < place.rank)):
                    return False
        return True

    def _let_go(self, place: Place) -> None:
        place.held, let_go = set(), place.held | place.wanted
        if was_alone := self._alone is place:
            self._alone = None
        self._wake(None if was_alone else let_go)

    def _leave(self, place: Place) -> None:
        self._let_go(place)
        del self.places[place]
        for claim in place.listed:
            del self._by_claim[claim][place]
            if not self._by_claim[claim]:
                del self._by_claim[claim]
        if not self.abandoned:
            self.commit()  # For the chores that wait for the end of a job.

    def _wake(self, let_go: set[Hashable] | None = None) -> None:
        """Those who want any of some claims, or else everyone, in their order in line."""
        self._moved.set()
        concerned = self.places if let_go is None else {place for claim in let_go for place in self.wanting(claim)}
        for place in sorted(concerned, key=attrgetter("rank")):
            if place.woken:
                place.woken.set()
                self._stirring.add(place)
