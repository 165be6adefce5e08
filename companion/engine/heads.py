"""Who else must be judged under a system that counts heads, where one member's change is the group's."""

import math
from typing import Any

from companion.engine import contests, knowledge
from companion.engine.stage import Stage, Work, group_of
from companion.engine.turn import Turn
from companion.facts import Lighting
from companion.rules.model import Finding, Level, Watcher
from protocol.scene import Token


def reinforced(stage: Stage, work: Work, relit: dict[int, int]) -> set[int]:
    """Those whose head count may have grown: an ally changed, came out of the dark, or came near."""
    changed = (work.rows | {slot for slot, was in relit.items() if was < Lighting.DIM}) & stage.profiles.keys()
    members = set().union(*(stage.members[group] for group in {group_of(stage.token(slot)) for slot in changed}))
    reach = stage.system.together
    for slot in work.moved - members:
        token, before = stage.token(slot), work.before[slot]
        assert isinstance(before, Token)
        for ally in stage.members[group_of(token)]:
            at = stage.token(ally).at
            if ally != slot and math.dist(at, token.at) <= reach < math.dist(at, before.at):
                members.add(ally)
    return members


def onlookers(
    turn: Turn, held: dict[int, list[Finding]], watchers: dict[tuple[int, int], Watcher[Any]]
) -> dict[tuple[int, int], Watcher[Any]]:
    """A group finds as one, so a success brings in those members who were not being judged."""
    scene, stage = turn.scene, turn.stage
    finds = {(group_of(scene.tokens[f.observer]), subject) for subject, found in held.items() for f in found if f.level}
    return {
        (ally, subject): contests.watcher(turn, ally, subject)
        for group, subject in finds
        for ally in stage.members[group]
        if (ally, subject) not in watchers
        and stage.view(ally, subject)[1].level
        and not (token := stage.token(ally)).bystander
        and not contests.is_open(turn, token, stage.things[subject])
        and knowledge.cap(scene, token.id, stage.things[subject].id) >= Level.LOCATED
    }
