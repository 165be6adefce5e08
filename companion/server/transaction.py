"""One command's work: done in memory at once, and held back from everyone until it is on disk.

A transaction collects plain values: the writes for the store, and the games' results. Whatever can fail does so while
it is built, and then `roll_back` leaves no trace. Only the disk can fail after that. `Commits.commit` does the rest.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from companion import webhooks
from companion.engine import GM, Actor, Scene, Stretch
from companion.game import Bookmark, Game, GameSet, Result, effort
from companion.roster import Character
from companion.server import heroes
from companion.server.campaign import CHARACTER, DETAILS, Campaign, Details, Frozen
from companion.server.drafts import Draft, draft, match_seats, without_seats
from companion.server.encoding import ENCODERS
from companion.server.hosted import CannotOpen, HostedScene
from companion.server.reach import NotOpen, OpenGames
from companion.server.turns import MustWait
from companion.store.interface import (
    FIRST_POSITION,
    AddScene,
    AppendRow,
    QueueWebhookMessage,
    RemoveScene,
    SaveEntry,
    SceneSummary,
    SetImportSource,
    SetSummary,
    Write,
    pack,
)
from companion.store.summaries import summarize, without_seat
from protocol import limits
from protocol.base import Json
from protocol.codec import MSGPACK
from protocol.commands import Redo, SceneCommand, SetScene, Transfer, Undo
from protocol.errors import Refusal
from protocol.queries import ExportScene
from protocol.scene import Document

T = TypeVar("T")

_FEW_ENTRIES = 60
"""Mirroring more than these is slow work."""


class _SceneBefore(NamedTuple):
    """A scene as it was before the transaction touched it."""

    bookmark: Bookmark | None
    position: int
    summary: SceneSummary


class Transaction:
    """All or nothing."""

    __slots__ = ("_earlier", "_replaced", "_reversals", "campaign", "reopened", "results", "writes")

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.writes: list[Write] = []
        self.results: list[tuple[HostedScene, Result]] = []
        self.reopened: set[str] = set()
        """Scenes that someone may now gain or lose. If there are any, it is committed before the next begins."""
        self._earlier: dict[HostedScene, _SceneBefore] = {}
        self._replaced: dict[str, HostedScene | None] = {}
        self._reversals: list[Callable[[], object]] = []

    def roll_back(self) -> None:
        """Later transactions must have been rolled back first."""
        if self.campaign.turns.abandoned:  # A thread may still have its games, and nothing will read them again.
            return
        for scene, (_, position, summary) in self._earlier.items():
            scene.position, scene.summary = position, summary
        for id, earlier in self._replaced.items():
            if earlier:
                self.campaign.scenes[id] = earlier
            else:
                self.campaign.scenes.pop(id, None)
        for reverse in reversed(self._reversals):
            reverse()
        self.campaign.turns.share_campaign()
        for scene, (bookmark, _, _) in self._earlier.items():
            if bookmark and bookmark.commit.next and scene.game and self.campaign.turns.job:
                scene.work("rewinding", partial(scene.game.rewind, bookmark))
            elif bookmark and scene.game:
                scene.game.rewind(bookmark)

    def game(self, id: str, *, needs_rules: bool = True) -> Game:
        """A scene's game, to read, or to change in a moment. Give each result to `record`."""
        scene = self.campaign.scene(id)
        game, scene.used = scene.playable() if needs_rules else scene.open(), self.campaign.clock()
        game.scene.party_watched_by = self._shared().party_watched_by
        if scene not in self._earlier:
            self._earlier[scene] = _SceneBefore(game.bookmark(), scene.position, scene.summary)
        return game

    def _shared(self) -> Campaign | Frozen:
        """What a game may read of the campaign."""
        campaign = self.campaign
        return campaign.frozen() if campaign.turns.job else campaign

    def edit(self, id: str, change: Callable[[Game], Result], *, needs_rules: bool = True) -> None:
        """Make and record a change that is no command. Another thread may call `change`."""
        self.record(self._edited(id, change, needs_rules))

    def _edited(self, id: str, change: Callable[[Game], Result], needs_rules: bool) -> Result:
        game = self.game(id, needs_rules=needs_rules)
        return self.campaign.scenes[id].work("editing", partial(change, game), long=effort.is_behind(game.scene))

    def find(self, id: str) -> Scene | None:
        """A scene's tables to read, if there is one of this id."""
        return self.game(id).scene if id in self.campaign.scenes else None

    def study(self, scene: Scene, work: Callable[[], T], *, long: bool = False) -> T:
        """Work something out from tables that `find` gave."""
        return self.campaign.scenes[scene.id].work("studying", work, long=long)

    def apply(
        self, command: SceneCommand, actor: Actor = GM, seat: str | None = None, part_of: Stretch | None = None
    ) -> Json:
        """Run a command on its scene, and give its data."""
        rescue = type(command) is ExportScene or (type(command) is SetScene and command.ruleset)
        # A scene that only a trigger names may lack its rules, until something is sent there.
        played = () if rescue else (command.scene, command.to) if type(command) is Transfer else (command.scene,)
        games = OpenGames(lambda id: self.game(id, needs_rules=id in played))
        game, scenes = games.open(command.scene), self.campaign.scenes
        shared, now = self._shared(), self.campaign.clock()
        apply = GameSet(games.get, shared.roster).apply
        long = effort.is_long(game.scene, command)

        def run() -> list[Result]:
            return apply(command, seat, now=now, actor=actor, part_of=part_of)

        while True:
            try:
                results = scenes[command.scene].work(command.type, run, long=long)
                break
            except NotOpen as reached:
                long |= games.reach(reached.id) and scenes[reached.id].is_large
        if shared is not self.campaign:
            # While it ran, a hero that it placed may have changed or gone, or a scene that it lacked may have come.
            is_stale = any(result.edited for result in results) and shared != self._shared()
            if is_stale or any(id in scenes for id in games.missing()):
                raise MustWait(command.scene)
        self._record_all(results, undoable=type(command) not in (Undo, Redo))
        return results[0].data

    def _record_all(self, results: list[Result], *, undoable: bool = False) -> None:
        """Record results, and carry what they did to heroes to the roster and to other scenes."""
        before = {result.scene: self.campaign.scenes[result.scene].summary for result in results if result.edited}
        for result in results:
            self.record(result)
        if before:
            heroes.follow_scenes(self, results, before, undoable=undoable)

    def record(self, result: Result) -> None:
        if not (result.row or result.updates or result.webhooks):
            return
        campaign, scene = self.campaign, self.campaign.scenes[result.scene]
        self.results.append((scene, result))
        if result.row:
            self.writes.append(AppendRow(scene.id, scene.position, result.row))
            scene.position, scene.room = scene.position + 1, scene.room - len(result.row)
            if result.edited or scene.summary.running != bool(scene.open().scene.running.value):
                self._set_summary(scene, summarize(scene.open().scene, [result.row], scene.summary))
            for seat in sorted(result.told):
                self._note_journal(scene, seat)
            if scene.fault:  # It may just have been given rules that work.
                self.reopened.add(scene.id)
        for message in result.webhooks:
            queued = webhooks.write(campaign.targets[message.target], message, campaign.clock())
            self.writes += [QueueWebhookMessage(message.target, each.pack()) for each in queued]

    def _note_journal(self, scene: HostedScene, seat: str) -> None:
        """The seat has just been told something here, so this is the latest scene of its journal."""
        known = self.campaign.latest_journals
        if known.get(seat) is scene and scene.summary.journals.get(seat):
            return
        rank = max((each.summary.journals[seat] for each in self.campaign.journal_of(seat)[:1]), default=0) + 1
        summary, known[seat] = scene.summary, scene
        holdings = {seat: (), **summary.holdings}
        self._set_summary(scene, replace(summary, holdings=holdings, journals={**summary.journals, seat: rank}))
        self._reversals.append(known.clear)

    def _set_summary(self, scene: HostedScene, summary: SceneSummary) -> None:
        if summary != scene.summary or summary.stale:
            self.campaign.turns.claim(scene.id)
            self.campaign.turns.claim_campaign()
            self._earlier.setdefault(scene, _SceneBefore(None, scene.position, scene.summary))
            self.writes.append(SetSummary(scene.id, scene.stored_position(), summary))
            if summary.playing != scene.summary.playing:
                self.reopened.add(scene.id)
            scene.summary = summary

    def mirror(self, id: str, entries: Mapping[str, Json | None]) -> None:
        game = self.game(id)
        self.record(
            self.campaign.scenes[id].work("mirroring", partial(game.mirror, entries), long=len(entries) > _FEW_ENTRIES)
        )

    # The campaign's own.

    def save_details(self, details: Details) -> None:
        self.campaign.turns.claim_campaign()
        self._reversals.append(partial(setattr, self.campaign, "details", self.campaign.details))
        self.campaign.details = details
        self.writes.append(SaveEntry(DETAILS, "", pack(details.plain())))

    def save_character(self, id: str, character: Character | None) -> None:
        """Put one on the roster, or with None take it off. No scene follows by itself."""
        characters = self.campaign.characters
        if id not in characters and len(characters) >= limits.CHARACTERS:
            raise Refusal("too-large", f"A roster holds at most {limits.CHARACTERS:,} characters.")
        self.campaign.turns.claim_campaign()
        self._reversals.append(partial(_set_or_drop, characters, id, characters.get(id)))
        _set_or_drop(characters, id, character)
        self.writes.append(SaveEntry(CHARACTER, id, pack(character.plain()) if character else None))

    # Seats.

    def hold(self, id: str, seat: str, tokens: list[str]) -> None:
        """Set which tokens a seat holds in a scene. They can be taken away even if it cannot open."""
        try:
            self._record_all([self._edited(id, lambda game: game.hold(seat, tokens), needs_rules=False)])
        except CannotOpen:
            if tokens:
                raise
            self._set_summary(scene := self.campaign.scene(id), without_seat(scene.summary, seat))

    def hold_heroes(self, seat: str, wanted: Collection[str]) -> None:
        """Set which heroes a seat holds, wherever they stand."""
        heroes.follow_roster(self, self._seat_heroes(seat, wanted))

    def _seat_heroes(self, seat: str, wanted: Collection[str]) -> set[str]:
        """Only on the roster. Gives those that changed."""
        roster = self.campaign.roster
        changed = {id for id, each in roster.characters.items() if seat in each.seats} ^ set(wanted)
        for id in sorted(changed):
            hero = roster.hero(id)
            self.save_character(id, hero.model_copy(update={"seats": tuple(sorted({*hero.seats} ^ {seat}))}))
        return changed

    def revoke(self, seat: str) -> None:
        """Leave nothing to a seat's name, on the roster, in any scene or in what any could undo."""
        self._seat_heroes(seat, ())
        for id, scene in self.campaign.scenes.items():
            # A stale summary may stand in for one that could not be read, and that still names the seat.
            if scene.game or seat in scene.summary.holdings or scene.summary.stale:
                try:
                    with scene.upkeep():
                        self.edit(id, lambda game: game.revoke(seat), needs_rules=False)
                except CannotOpen:
                    self._set_summary(scene, without_seat(scene.summary, seat))

    # Whole scenes.

    def create(self, document: Document | Draft) -> list[str]:
        """Add a scene, whose pictures are already stored. Gives lines on who holds its tokens."""
        campaign, id = self.campaign, document.id
        campaign.turns.claim(id)
        self._check_room_for(id)
        game, checkpoint, summary, identities = document if isinstance(document, Draft) else draft(campaign, document)
        self._check_room_for(id)  # Again, as that may have taken a while.
        campaign.turns.claim_campaign()
        holdings, strangers = match_seats(campaign, game, identities, self.writes)
        if strangers:
            checkpoint, summary = without_seats(campaign, game, strangers)
        scene = campaign.host(id, summary)
        scene.begin(game, FIRST_POSITION, [checkpoint])
        scene.used = campaign.clock()
        self.writes.append(AddScene(id, checkpoint, scene.summary))
        self._replaced.setdefault(id, None)
        campaign.scenes[id] = scene
        self.reopened.add(id)
        if scene.summary.heroes:
            heroes.follow_new_scene(self, id)
        return holdings

    def _check_room_for(self, id: str) -> None:
        campaign = self.campaign
        if id in campaign.scenes:
            raise Refusal("conflict", f"There is already a scene '{id}'.").worded("That scene is here already.")
        campaign.allow_another_scene()

    def delete(self, id: str) -> None:
        scenes, scene = self.campaign.scenes, self.campaign.scene(id)
        self.campaign.turns.claim(id)
        self.campaign.turns.claim_campaign()
        self.writes.append(RemoveScene(id, scene.stored_position()))
        self._replaced.setdefault(id, scenes.pop(id))
        self.reopened.add(id)
        for other in [other for other in scenes.values() if other.game]:
            with other.upkeep(), suppress(CannotOpen):
                self.game(other.id, needs_rules=False).forget_scene(id, scene.game)

    def set_import_source(self, id: str, source: Json) -> None:
        """Keep what files gave for a scene, to tell later what has changed in them."""
        self.campaign.turns.claim(id)
        packed = self.campaign.turns.encoding(source, ENCODERS[MSGPACK])
        self.writes.append(SetImportSource(id, self.campaign.scene(id).stored_position(), packed))


def _set_or_drop(characters: dict[str, Character], id: str, character: Character | None) -> None:
    if character:
        characters[id] = character
    else:
        del characters[id]


Perform = Callable[[Callable[[Transaction], Any]], Any]
"""Makes and commits a change, or raises."""
