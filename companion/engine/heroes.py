"""Tokens that are the campaign's heroes. Whoever holds the roster keeps them in step with it, by these."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from companion.engine import editing, effects, figures, transfer
from companion.engine.context import CommandContext
from companion.engine.journal import NetChanges
from companion.engine.lasting import dressed
from companion.engine.records import CalledAway
from companion.engine.scene import Scene
from protocol.figures import Figures


def edited_in(scene: Scene, changes: NetChanges) -> frozenset[str]:
    """The heroes that were here already, and whose figures or seats have changed."""
    tokens, holders, edited = changes.of(scene.tokens), changes.of(scene.holders), set()
    for id in tokens.keys() | holders.keys():
        before, after = tokens.get(id) or (scene.tokens.get(id),) * 2
        if not (before and after and after.character and before.character == after.character):
            continue
        if id in holders or figures.figures_of(before) != figures.figures_of(after):
            edited.add(after.character)
    return frozenset(edited)


def reordered_in(scene: Scene, changes: NetChanges) -> frozenset[str]:
    """The heroes that were here already, and have another place in the marching order."""
    edits = ((before, after) for before, after in changes.of(scene.tokens).values() if before and after)
    return frozenset(after.character for before, after in edits if after.character and before.order != after.order)


def refigure(ctx: CommandContext, new: Mapping[str, Figures]) -> None:
    """Give tokens these figures, under whatever effects they have."""
    scene, tokens = ctx.scene, []
    for id, each in new.items():
        bare, lasting = effects.undress(scene, id)
        if figures.figures_of(bare).plain() != each.plain():
            token, noted = dressed(figures.with_figures(bare, each), lasting)
            tokens.append(("tokens", token))
            for name, effect in noted.items():
                scene.effects.set(name, effect)
    editing.place(ctx, tokens)


def call_away(ctx: CommandContext, characters: Iterable[str]) -> None:
    """Take heroes out of the scene, and keep each as it stands for its return."""
    scene, here = ctx.scene, ctx.scene.heroes()
    tokens = [scene.tokens[here[character]] for character in sorted(characters)]
    for traveller in transfer.depart(scene, tokens):
        kept = CalledAway(replace(traveller, seats=None), scene.header.ruleset)
        scene.called_away.set(str(traveller.token.character), kept)


def disown(ctx: CommandContext, character: str) -> None:
    """It is off the roster, so its token is an ordinary one."""
    scene = ctx.scene
    scene.called_away.set(character, None)
    if id := scene.heroes().get(character):
        scene.tokens.set(id, scene.tokens[id].model_copy(update={"character": None}))
