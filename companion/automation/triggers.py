"""After each step and each command, firing the triggers that what happened sets off.

Invariants:

- Triggers that wait for the same thing fire in order of id, and each is judged after the one before has acted.
- All that they do, looking included, is paid for from the command's one budget. Once that is spent no more fire, the
  GM is told, and the command itself goes on.
- A trigger that was stopped is not used up.
"""

from collections.abc import Collection, Iterator

from companion.automation.actions import Firing, TriggerLog
from companion.automation.index import CROSSINGS, TriggerIndex, keys_of, tags_of
from companion.automation.occurrences import Occurrence, occurrences
from companion.automation.review import review
from companion.engine import CommandContext, NetChanges, Scene, StepReport, notices_clue, work
from companion.facts import Lighting
from protocol import limits
from protocol.scene import Token
from protocol.triggers import Trigger, When

_LIGHT_NAMES = {Lighting.BRIGHT: "bright", Lighting.DIM: "dim"}


class TriggerRunner:
    """One scene's triggers at work."""

    def __init__(self, scene: Scene, targets: Collection[str] | None) -> None:
        self.targets = targets
        """The webhook targets that there are, or None to take any name."""
        self.log: TriggerLog | None = None
        """Of the command in progress, once there is something to keep. Clear it before the next."""
        self._index = TriggerIndex(scene)

    def react(self, ctx: CommandContext, news: StepReport) -> None:
        """Raises a Refusal only for a trigger that has just been written."""
        scene, index, told = ctx.scene, self._index, len(ctx.notices)
        changes = NetChanges(scene, news.changes)
        index.refresh()
        is_new_scene = changes.of(scene.settings).get("", (True,))[0] is None
        if scene.slots.name in changes.tables or not changes.tables.keys().isdisjoint(scene.lists.keys() - {"tokens"}):
            review(ctx, index, changes, self._log(), is_new_scene)
        is_quiet = is_new_scene or ctx.budget.stopped or scene.header.preparing
        for occurrence in () if is_quiet else occurrences(ctx, index, news, changes):
            for trigger in self._set_off(ctx, occurrence):
                self._fire(ctx, trigger, occurrence)
        if len(ctx.notices) > told and not is_new_scene:
            ctx.report()

    def _log(self) -> TriggerLog:
        self.log = self.log or TriggerLog(self.targets)
        return self.log

    def _set_off(self, ctx: CommandContext, occurrence: Occurrence) -> Iterator[Trigger]:
        scene, token, subject = ctx.scene, occurrence.token, occurrence.subject
        tags = tags_of(scene, subject) if subject else ()
        subjects = {subject, occurrence.name, None}
        for trigger in () if ctx.budget.stopped else self._index.find(occurrence.event, subjects, keys_of(token, tags)):
            if not self._afford(ctx, trigger, work.CONSIDERING):
                return
            current, when = scene.triggers.get(trigger.id), trigger.when
            if not (current and current.enabled and not _is_spent(scene, trigger, token)):
                continue
            if _fits(scene, when, occurrence, tags) and (when.difficulty is None or self._passes(ctx, trigger, token)):
                yield trigger

    def _passes(self, ctx: CommandContext, trigger: Trigger, concerned: Token | None) -> bool:
        """The trigger's `difficulty`, as the rule system's passive contest."""
        scene, difficulty = ctx.scene, trigger.when.difficulty or 0
        if not (concerned and scene.is_in_play(concerned.id) and self._afford(ctx, trigger, work.DIFFICULTY)):
            return False
        return notices_clue(scene, scene.tokens[concerned.id], trigger.id, difficulty)

    def _fire(self, ctx: CommandContext, trigger: Trigger, occurrence: Occurrence) -> None:
        budget, chain = ctx.budget, ctx.budget.chain
        if len(chain) >= limits.TRIGGER_DEPTH:
            path = " → ".join([*chain, trigger.id])
            named = " → ".join(map(ctx.scene.names().of, [*chain, trigger.id]))
            stopped = f"Stopped, as triggers set each other off {len(chain)} deep"
            self._log().fail(ctx, trigger.id, f"{stopped}: {path}.", f"{stopped}: {named}.")
            return
        firing = Firing(ctx, trigger, occurrence, self._log())
        if self._afford(ctx, trigger, firing.price()):
            budget.chain = (*chain, trigger.id)
            try:
                firing.run()
                ctx.report()
            finally:
                budget.chain = chain

    def _afford(self, ctx: CommandContext, trigger: Trigger, price: int) -> bool:
        """Pay, or tell the GM which trigger was the first to be turned away."""
        if ctx.budget.stopped:
            return False
        if not ctx.budget.afford(price):
            reason = "Stopped, with all after it, as this command has caused all the work that one may."
            self._log().fail(ctx, trigger.id, reason)
        return not ctx.budget.stopped


def _is_spent(scene: Scene, trigger: Trigger, token: Token | None) -> bool:
    """With no token concerned, once per token is once."""
    fired = scene.fired.get(trigger.id)
    if fired is None or trigger.fires == "always":
        return False
    return trigger.fires == "once" or token is None or token.id in fired


def _fits(scene: Scene, when: When, occurrence: Occurrence, tags: tuple[str, ...]) -> bool:
    token, (before, least) = occurrence.token, occurrence.closing
    crossing = when.event in CROSSINGS
    asked = (
        (when.subject, occurrence.subject),
        (when.zone if crossing else when.name, occurrence.name),
        (when.level or when.state or when.alert or when.verdict, occurrence.state),
        (when.observer, token and token.id),
    )
    if any(wanted is not None and wanted != given for wanted, given in asked):
        return False
    if occurrence.hiding and not when.hiding_too:
        return False
    if when.group and not (token and scene.is_in_group(token, when.group)):
        return False
    if when.subject_group and not _is_of_group(scene, occurrence.subject, when.subject_group):
        return False
    if when.tag and when.tag not in tags and not (token and when.tag in token.tags):
        return False
    if when.distance is not None and not (least <= when.distance < before and _is_meant(scene, when, occurrence)):
        return False
    if when.light and not (token and _light_on(scene, token.id) == when.light):
        return False
    return crossing or not when.zone or (token is not None and when.zone in scene.awareness.zones_at(token.at))


def _is_of_group(scene: Scene, id: str | None, group: str) -> bool:
    token = scene.tokens.get(id or "")
    return token is not None and scene.is_in_group(token, group)


def _is_meant(scene: Scene, when: When, occurrence: Occurrence) -> bool:
    """A `came-within` with no subject is about creatures of other groups."""
    token, other = occurrence.token, occurrence.subject or ""
    return bool(when.subject or (token and other in scene.tokens and not scene.are_allies(token, other)))


def _light_on(scene: Scene, id: str) -> str | None:
    return _LIGHT_NAMES.get(scene.awareness.member(scene.tokens[id]).light, "dark") if scene.is_in_play(id) else None
