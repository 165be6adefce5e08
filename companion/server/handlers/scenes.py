"""Listing and deleting scenes."""

from contextlib import suppress

from companion.server.call import Call
from companion.server.hosted import CannotOpen, HostedScene
from companion.store.summaries import stairs_in
from protocol.base import Json
from protocol.notices import TriggerFailed
from protocol.plain import scene_name
from protocol.session import DeleteScene


def list_scenes(call: Call, command: object) -> Json:
    return {"scenes": [_entry(scene, call.seat.sees_all) for scene in call.campaign.known(call.seat)]}


def _entry(scene: HostedScene, sees_all: bool) -> Json:
    summary = scene.summary
    if not sees_all:
        return {"id": scene.id, "name": summary.label or summary.name}
    more = {"leads_to": list(summary.leads_to), "preparing": summary.preparing, "mapless": summary.mapless}
    more |= {"called_away": list(summary.called_away), "approval": summary.approval, "played": bool(summary.playing)}
    return {"id": scene.id, "name": summary.name} | {name: value for name, value in more.items() if value}


def delete_scene(call: Call, command: DeleteScene) -> Json:
    """The GM is told of each flight of stairs that now leads nowhere."""
    name, warnings = scene_name(call.campaign.scene(command.scene).summary.name, command.scene), []
    call.delete(command.scene)
    for scene in [scene for scene in call.campaign.scenes.values() if command.scene in scene.summary.leads_to]:
        warnings.append(
            f"Stairs in '{scene_name(scene.summary.name, scene.id)}' led to '{name}', and now lead nowhere."
        )
        with suppress(CannotOpen):
            game, reason = call.game(scene.id, needs_rules=False), f"It leads to '{name}', which has been deleted."
            stairs = sorted({trigger for trigger, to in stairs_in(game.scene) if to == command.scene})
            failures = (TriggerFailed(trigger=trigger, reason=reason) for trigger in stairs)
            call.record(game.announce(*failures, now=call.campaign.clock()))
    return {"warnings": warnings} if warnings else {}
