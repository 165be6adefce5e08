"""The commands that bring in creatures and their figures: add-creature, add-party and replace-figures."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from companion.engine import editing, figures, heroes, landing, transfer
from companion.engine.context import CommandContext, Recruit
from companion.engine.naming import Namer, slug
from companion.engine.records import Traveller
from companion.engine.things import FOES
from companion.rules.crossing import for_system
from protocol import limits
from protocol.base import Json, Point
from protocol.commands import AddCreature, AddParty, ReplaceFigures
from protocol.errors import Refusal
from protocol.scene import PARTY, Token


def add_creature(ctx: CommandContext, command: AddCreature) -> Json:
    scene = ctx.scene
    recruit = ctx.roster.find(command.name, command.source, scene.header.ruleset)
    fields = {"group": command.group or (PARTY if recruit.character else FOES), "staged": command.staged}
    fields |= {"hide": command.hide, "bystander": command.bystander}
    if recruit.character:
        if command.count > 1 or recruit.character in scene.heroes():
            raise Refusal("conflict", f"{recruit.figures.name} is a hero, and can stand in a scene only once.")
        return {"tokens": _bring(ctx, [recruit], command.at, fields)}
    fields |= {"label": command.label} if command.label else {}
    namer, kind = Namer(scene), recruit.figures.name or command.name
    names = [namer.alone(kind)] if command.count == 1 else [namer.numbered(kind) for _ in range(command.count)]
    tokens = [figures.token_of(recruit.figures, id).model_copy(update=fields | {"name": name}) for id, name in names]
    editing.place(ctx, [("tokens", token) for token in landing.spread(ctx, tokens, command.at, exactly=False)])
    return {"tokens": [token.id for token in tokens]}


def add_party(ctx: CommandContext, command: AddParty) -> Json:
    scene, here = ctx.scene, ctx.scene.heroes()
    party = ctx.roster.heroes(command.characters, scene.header.ruleset)
    coming = [each for each in party if each.character not in here]
    if len(coming) > limits.CREATURES_AT_ONCE:
        raise Refusal("too-large", f"At most {limits.CREATURES_AT_ONCE} heroes can be placed at once. Rest some.")
    if command.at is None:
        strangers = [each for each in coming if each.character not in scene.called_away]
        if strangers and (command.characters or len(strangers) == len(coming)):
            names = ", ".join(each.figures.name or "a hero" for each in strangers)
            raise Refusal("invalid", f"at: say where they are to stand, as this scene keeps no place for {names}.")
        coming = [each for each in coming if each not in strangers]
    return {"tokens": _bring(ctx, coming, command.at, {})}


def _bring(ctx: CommandContext, party: Sequence[Recruit], at: Point | None, fields: Json) -> list[str]:
    """Heroes come as travellers do. With no place, each comes back as it was when it was called away."""
    scene = ctx.scene
    travellers, stems = [], set[str]()
    for recruit in party:
        character, stem = str(recruit.character), slug(recruit.figures.name)
        stems.add(id := next(id for n in itertools.count(1) if (id := f"{stem}-{n}" if n > 1 else stem) not in stems))
        token = Token(id=id, at=(0, 0), group=PARTY, character=character, order=recruit.order)
        traveller = Traveller(figures.with_figures(token, recruit.figures), character, None, None, None)
        if away := scene.called_away.get(character):
            traveller = replace(traveller, identity=away.traveller.identity)
            if at is None:
                was = for_system(away.traveller.token, away.ruleset, scene.header.ruleset)
                traveller = replace(away.traveller, token=was.model_copy(update={"id": id}))
                traveller = traveller if away.ruleset == scene.header.ruleset else replace(traveller, hide=None)
        token = traveller.token.model_copy(update=fields)
        travellers.append(replace(traveller, token=token, seats=recruit.seats or None))
    ids = transfer.land(ctx, travellers, at, scene.header.ruleset, exactly=False)
    if at is None:
        heroes.refigure(ctx, {id: recruit.figures for id, recruit in zip(ids, party, strict=True)})
    return ids


def replace_figures(ctx: CommandContext, command: ReplaceFigures) -> Json:
    scene, ruleset = ctx.scene, ctx.scene.header.ruleset
    new = figures.checked(command.figures or ctx.roster.find(str(command.name), command.source, ruleset).figures)
    changed = {
        id: figures.replaced(figures.own_figures(scene, id), new, ruleset, same_creature=bool(token.character))
        for id, token in zip(command.tokens, [*map(scene.token, command.tokens)], strict=True)
    }
    heroes.refigure(ctx, changed)
    return {}
