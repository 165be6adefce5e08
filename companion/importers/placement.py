"""Deciding what becomes of each scene in a file: it is added, updates a scene, replaces one, or waits for the GM.

Unasked, a file only ever updates a scene that came from plainly the same file. In any doubt it is added beside.
Nothing here changes anything: the server carries out the `Placement`s.
"""

import math
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from typing import NamedTuple

from companion.importers import portals
from companion.importers.likeness import compare
from companion.importers.naming import composed, slug
from companion.importers.refresh import Refresh, presume, refresh
from companion.importers.result import Identity, ImportResult, contents, printable, summary
from companion.importers.sources import (
    Source,
    Sources,
    carried_by,
    keys_of,
    looks_like_a_map,
    may_hold_edits,
    read_sources,
    source_of,
)
from companion.importers.systems import ChosenRules, rules_reason, rules_title
from protocol import limits
from protocol.base import Json, Point
from protocol.errors import Refusal, no_such_scene, validate
from protocol.plain import scene_name
from protocol.scene import LISTS, Document
from protocol.session import ImportMode, OpenPortals
from protocol.session_results import ImportOutcome


@dataclass(frozen=True, slots=True)
class ExistingScenes:
    """What deciding needs to know of the server's scenes."""

    names: Mapping[str, str | None]
    """Of every scene, by id, the oldest first."""
    sources: Mapping[str, Json | None]
    """The stored sources of at least the scenes whose `keys_of` meet the file's `wanted_keys`, and of the target."""
    export: Callable[[str], Json]
    """Gives a scene as a plain document, whose pictures are named by `asset`."""


@dataclass(frozen=True, slots=True)
class ImportRequest:
    """The caller's wishes, as in `import-file`."""

    mode: ImportMode = "auto"
    scene: str | None = None
    only: str | None = None
    rules: ChosenRules | None = None
    """Those that the file was read for, if any were chosen."""
    label: str | None = None
    share_art: bool = False


@dataclass(slots=True)
class Placement:
    """What to do with one of a file's scenes."""

    id: str
    """Its id in the file."""
    scene: str
    outcome: ImportOutcome
    account: list[str]
    document: Document | None = None
    """To create the scene from, if it is `added` or `replaced`."""
    commands: list[Json] = field(default_factory=list)
    """To run as one batch, if it is `updated`."""
    shift: Point = (0, 0)
    """How far those move the whole of its ground."""
    sources: Json | None = None
    """To store with the scene, unless they are as they were."""
    choices: list[ImportMode] = field(default_factory=list)
    """The modes that would settle it, if it is `undecided`."""
    new: Json | None = None
    """A `NewScene`, if it is one."""
    open_portals: OpenPortals | None = None
    reworded: dict[str, str] = field(default_factory=dict)
    """Lines of the file's account that do not hold for this scene, and what to say in their place."""


class _Candidate(NamedTuple):
    """A scene that a file may mean. The greatest is the likeliest."""

    same: bool
    unedited: bool
    share: float
    has_the_id: bool
    age: int
    id: str


class _Choice(NamedTuple):
    action: ImportMode
    scene: str
    other: _Candidate | None = None


def wanted_keys(result: ImportResult) -> set[str]:
    """The ids under which the file's scenes may be known."""
    return {key for scene in result.scenes for key in _keys(scene, result.identities.get(scene.id, Identity()))}


def place(result: ImportResult, existing: ExistingScenes, request: ImportRequest) -> list[Placement]:
    """Decide for each of the file's scenes, whose pictures must already be named by `asset`."""
    documents = [scene for scene in result.scenes if request.only in (None, scene.id)]
    if request.only is not None and not documents:
        raise Refusal("not-found", f"only: the file has no scene with the id {request.only!r}.").worded(
            "That scene is not in the file."
        )
    if request.scene is not None:
        if len(documents) != 1:
            advice = " Pick one with `only`." * bool(documents)
            raise Refusal(
                "invalid", f"`scene` is for a file of one scene, and this has {len(documents)}.{advice}"
            ).worded(f"Only a file of one scene can update this one, and it has {len(documents)}.")
        if request.scene not in existing.names:
            raise no_such_scene(request.scene)

    planner = _Planner(existing, request, documents)
    identities = [result.identities.get(document.id, Identity()) for document in documents]
    choices = list(map(planner.choose, documents, identities))
    renamed = {doc.id: choice.scene for doc, choice in zip(documents, choices, strict=True) if choice.action != "ask"}
    return list(map(planner.plan, (_relinked(document, renamed) for document in documents), identities, choices))


def sources_for_new(document: Document, kind: str = "export") -> Json:
    """What to store with a scene that is created from this document."""
    return validate(Sources, {"files": {**carried_by(document).files, kind: source_of(document)}}).plain()


class _Planner:
    def __init__(self, existing: ExistingScenes, request: ImportRequest, documents: list[Document]) -> None:
        self._existing, self._request = existing, request
        self._keys = {id: keys_of(id, stored) for id, stored in existing.sources.items()}
        self._sources = cache(lambda id: read_sources(existing.sources.get(id)))
        self._chosen: set[str] = set()
        self._reserved = {id for document in documents for id in (document.id, *_destinations(document))}

    def choose(self, document: Document, identity: Identity) -> _Choice:
        choice = self._choose(document, identity)
        if choice.action != "ask":
            self._chosen.add(choice.scene)
        return choice

    def _choose(self, document: Document, identity: Identity) -> _Choice:
        mode, names = self._request.mode, self._existing.names
        if self._request.scene is not None:
            return _Choice(mode, self._request.scene)
        if mode == "replace" and document.id in names:
            return _Choice(mode, document.id)
        if mode in ("beside", "replace"):
            return _Choice("beside", self._new_id(document, identity))

        candidates = self._candidates(document, identity)
        best = max(candidates, default=None)
        own = next((each for each in candidates if each.has_the_id), None)
        # An export may be meant to restore its scene, so when the GM can be asked, even a known one is a question.
        restoring = mode == "ask" and identity.kind == "export"
        if best and best.same and not restoring:
            return _Choice("update", best.id)
        if own and (mode == "update" or (identity.kind != "map" and self._is_as_played(document, identity, own.id))):
            return _Choice("update", own.id)
        if best and mode == "ask":
            other = own if own and restoring else best
            return _Choice("ask", other.id, other)
        return _Choice("beside", self._new_id(document, identity), own)

    def _candidates(self, document: Document, identity: Identity) -> list[_Candidate]:
        keys, fresh, found = _keys(document, identity), source_of(document), []
        plain = fresh.document.plain()
        for number, id in enumerate(self._keys):
            if id in self._chosen or keys.isdisjoint(self._keys[id]):
                continue
            same, unedited, share = False, False, 0.0
            source, of_unknown_kind = self._source(id, identity)
            if identity.kind != "map" and source is None and composed(id) not in keys:
                continue  # It only came from a map file of that name.
            if source and source.stamp == fresh.stamp:
                earlier = source.document.plain()
                unedited = _layout(earlier) == _layout(plain)
                same, share = (True, 1.0) if unedited else compare(earlier, plain, identity.unique)
                if of_unknown_kind and identity.kind == "document" and looks_like_a_map(earlier):
                    same = unedited  # It may be an old export of that map's scene.
            found.append(_Candidate(same, unedited, share, composed(id) in keys, -number, id))
        return found

    def _source(self, id: str, identity: Identity) -> tuple[Source | None, bool]:
        """The scene's last file of this kind, or one that may be, and whether it is the latter."""
        files = self._sources(id).files
        if identity.kind in files or identity.kind == "export":
            return files.get(identity.kind), False
        return files.get("unknown"), "unknown" in files

    def _is_as_played(self, document: Document, identity: Identity, id: str) -> bool:
        try:
            played = validate(Document, self._existing.export(id)).plain()
        except Refusal:
            return False  # A scene that cannot be opened is no reason to refuse its export.
        ignored = {"id", "source", "pictures", "seats", "preparing"}
        ignored |= set() if identity.names_rules else {"ruleset"}
        ignored |= set() if document.game else {"game"}
        return _in_order(played, ignored) == _in_order(document.plain(), ignored)

    def _new_id(self, document: Document, identity: Identity) -> str:
        """Players get the id, so it spells what they are told. The scene's sources still tie it to its file."""
        label = identity.named_after_file and self._request.label
        return self._free_id(slug(composed(label)) if label else document.id)

    def _free_id(self, wanted: str) -> str:
        """The id itself, or else the first of ID-2, ID-3 and so on that no scene has and the file does not use."""
        if wanted not in self._existing.names and wanted not in self._chosen:
            return wanted
        stem = wanted[: limits.ID - len(f"-{2 * limits.SCENES}")]
        taken: tuple[Collection[str], ...] = (self._existing.names, self._chosen, self._reserved)
        return next(id for id in (f"{stem}-{number}" for number in count(2)) if not any(id in ids for ids in taken))

    def plan(self, document: Document, identity: Identity, choice: _Choice) -> Placement:
        if choice.action == "ask":
            placement = self._question(document, identity, choice)
        elif choice.action == "update":
            as_read, document = document, self._with_portals_as_before(document, identity, choice.scene)
            placement = self._update(document, identity, choice.scene)
            if document is not as_read:
                before, after = ([summary(each), *portals.remarks(each)] for each in (as_read, document))
                placement.reworded = dict(zip(before, after, strict=True))
        else:
            placement = self._create(document, identity, choice)
        if identity.named_after_file and choice.action != "ask":
            placement.open_portals = portals.reading_of(document)
        name, label = slug(composed(document.name or "")), slug(composed(document.label or ""))
        if choice.action != "ask" and document.label and name in choice.scene and name not in label:
            warning = "Players' devices can tell the name that its label hides, since the scene is filed under it."
            placement.account.insert(-1, warning)
        placement.account = list(map(printable, placement.account))
        return placement

    def _with_portals_as_before(self, document: Document, identity: Identity, id: str) -> Document:
        source = self._source(id, identity)[0] if identity.portals_guessed else None
        earlier = portals.reading_of(source.document) if source else None
        return portals.read_as(document, earlier) if earlier else document

    def _create(self, document: Document, identity: Identity, choice: _Choice) -> Placement:
        id, replacing = choice.scene, choice.action == "replace"
        account = []
        if choice.other:
            owner = "another map" if identity.kind == "map" else "a scene that differs from it"
            account.append(f"It stands beside {owner}, which was filed under the same name.")
        verb = "Replaced" if replacing else "Added"
        reason = rules_reason(document.ruleset, identity, self._request.rules)
        rules = f"Its rules are {rules_title(document.ruleset)}, {reason}."
        account.append(f"{verb} the scene {_title(id, document.name)}. {rules}")
        created = document.model_copy(update={"id": id, "source": None, "label": self._request.label or document.label})
        if identity.kind == "map" and (art := document.image) and self._shares_art(choice):
            created = created.model_copy(update={"image": art.model_copy(update={"shared": "explored"})})
        sources = sources_for_new(document, identity.kind)
        new = (
            None if identity.kind == "export" else _new_scene(created, identity.named_after_file and document.id in id)
        )
        return Placement(
            document.id, id, "replaced" if replacing else "added", account, created, sources=sources, new=new
        )

    def _shares_art(self, choice: _Choice) -> bool:
        """Art that was withheld stays so when its scene is replaced."""
        if choice.action == "replace":
            with suppress(Refusal):
                if (art := self._existing.export(choice.scene).get("image")) and not art.get("shared"):
                    return False
        return self._request.share_art

    def _update(self, document: Document, identity: Identity, id: str) -> Placement:
        source, of_unknown_kind = self._source(id, identity)
        if _is_only_a_picture(document) and not (source and _is_only_a_picture(source.document)):
            return self._new_picture(document, id)
        if source and source.stamp != source_of(document).stamp:
            source = None
        if source and not document.image:  # A file without a picture leaves the scene's alone.
            document = document.model_copy(update={"image": source.document.image})
        change = self._changes(source_of(document).document.plain(), identity, id, source, of_unknown_kind)

        title = _title(id, self._existing.names[id])
        if change.commands:
            line = f"Updated the map of the scene {title}, and kept its game."
        else:
            line = f"The map of the scene {title} is unchanged. Its game goes on."
        placement = Placement(document.id, id, "updated" if change.commands else "unchanged", [*change.account, line])
        placement.commands, placement.shift = change.commands, change.shift
        sources = self._sources(id).adding(identity.kind, source_of(document, change.ids)).plain()
        placement.sources = None if sources == self._existing.sources.get(id) else sources
        return placement

    def _new_picture(self, document: Document, id: str) -> Placement:
        """A plain picture says nothing of walls, light or size, so it changes none of them."""
        assert document.image
        title, asset = _title(id, self._existing.names[id]), document.image.asset
        if (art := (scene := self._existing.export(id)).get("image", {})).get("asset") == asset:
            return Placement(document.id, id, "unchanged", [f"The scene {title} already has this picture."])
        explored = art.get("shared") == "explored" if art else self._request.share_art
        # One of another shape shows something else, and may bring unseen rooms under explored ground.
        same_shape = math.isclose(document.width * scene["height"], document.height * scene["width"], rel_tol=0.02)
        explored = explored and same_shape
        reach = "get where they have looked" if explored else "do not have until you share it"
        line = f"Gave the scene {title} this picture, which players {reach}. All else stays."
        commands = [{"type": "set-scene", "image": {"asset": asset, "shared": explored and "explored"}}]
        return Placement(document.id, id, "updated", [line], commands=commands)

    def _changes(self, fresh: Json, identity: Identity, id: str, source: Source | None, unknown: bool) -> Refresh:
        earlier, ids = (source.document.plain(), source.ids) if source else (None, {})
        if earlier == fresh:
            return Refresh([], ids, [])
        played, is_map = self._existing.export(id), identity.kind == "map"
        if not is_map and not identity.names_rules:
            fresh = fresh | {"ruleset": played["ruleset"]}
        if self._request.share_art and "image" in fresh.keys() - played.keys() - (earlier or {}).keys():
            fresh = fresh | {"image": {"shared": "explored"} | fresh["image"]}
        if earlier is None or (is_map and unknown and may_hold_edits(earlier, fresh)):
            known = earlier or played
            fresh = ({"image": known["image"]} if "image" in known else {}) | fresh
            earlier = presume(known, fresh, is_map=is_map)
        return refresh(earlier, fresh, played, ids, is_map=is_map)

    def _question(self, document: Document, identity: Identity, choice: _Choice) -> Placement:
        title = _title(choice.scene, self._existing.names[choice.scene])
        choices: list[ImportMode] = ["beside", "update", "replace"]
        if identity.kind != "export":
            line = f"The scene {title} has this file's name, but is not plainly the same map."
        else:
            line = f"The scene {title} is already here, and differs from this export."
            if not (choice.other and choice.other.same and not choice.other.unedited):
                choices.remove("update")
        return Placement(document.id, choice.scene, "undecided", [line], choices=choices)


def _new_scene(scene: Document, named_after_file: bool) -> Json:
    bright = scene.ambient == "bright"  # That is not settled yet, since the GM is offered to make it dark.
    return {
        "name": scene_name(scene.name, scene.id),
        "summary": contents(scene, with_light=not bright),
        "ruleset": scene.ruleset,
        "width": scene.width,
        "height": scene.height,
        "bright": bright,
        "has_art": scene.image is not None,
        "doors_without_dc": [wall.id for wall in scene.walls if wall.secret and wall.concealment is None],
        "named_after_file": named_after_file,
    } | ({"label": scene.label} if scene.label else {})


def _is_only_a_picture(document: Document) -> bool:
    return document.image is not None and not any(getattr(document, kind) for kind in LISTS)


def _keys(document: Document, identity: Identity) -> set[str]:
    return {composed(id) for id in (document.id, *identity.former_ids)}


def _title(id: str, name: str | None) -> str:
    return f"'{scene_name(name, id)}'"


def _layout(document: Json) -> Json:
    """All of a document that does not turn on its id, or on the rules that it was read for."""
    tokens = [(token["id"], token["at"]) for token in document.get("tokens", ())]
    return document | {"id": None, "ruleset": None, "tokens": tokens}


def _in_order(document: Json, ignored: set[str]) -> Json:
    lists = {kind: sorted(document.get(kind, ()), key=lambda thing: thing["id"]) for kind in LISTS}
    # Two scenes in which the same has happened are the same, whatever dice each would roll next.
    game = {}
    if play := document.get("game"):
        game["game"] = play | {"tables": play["tables"] | {"secret": 0}, "levels": play["levels"] | {"checksum": 0}}
    return {key: value for key, value in (document | lists | game).items() if key not in ignored}


def _destinations(document: Document) -> list[str]:
    actions = (action.plain() for trigger in document.triggers for action in trigger.do)
    floors = [thing.leads_to.scene for thing in document.objects if thing.leads_to]
    return floors + [action["to"] for action in actions if action["type"] == "transfer"]


def _relinked(document: Document, renamed: Mapping[str, str]) -> Document:
    """Stairs between the scenes of one file still lead to each other when those scenes get other ids."""
    if all(renamed.get(id, id) == id for id in _destinations(document)):
        return document
    triggers, objects = ([thing.plain() for thing in things] for things in (document.triggers, document.objects))
    for action in (action for trigger in triggers for action in trigger["do"] if action["type"] == "transfer"):
        action["to"] = renamed.get(action["to"], action["to"])
    for landing in (thing["leads_to"] for thing in objects if thing.get("leads_to")):
        landing["scene"] = renamed.get(landing["scene"], landing["scene"])
    lists = {"triggers": triggers, "objects": objects}
    return document.model_copy(update={kind: [validate(LISTS[kind], each) for each in lists[kind]] for kind in lists})
