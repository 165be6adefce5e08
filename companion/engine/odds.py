"""The `odds` query: a march is rehearsed once, by the very code that would make it, with a `Forecast` for its dice."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from companion.engine import marching, work
from companion.engine.context import CommandContext
from companion.engine.forecast import Forecast
from companion.engine.scene import Scene
from protocol.base import Json
from protocol.commands import March, SceneCommand, SetScene, Sneak
from protocol.queries import Odds
from protocol.telling import capital, in_words

_DIGITS = 9
_NAMED = 3


def odds(ctx: CommandContext, query: Odds, run: Callable[[CommandContext, SceneCommand], Json]) -> Json:
    """The caller takes back all that it changes."""
    scene, ctx.budget.preview = ctx.scene, True
    marchers = marching.marchers(ctx, query.tokens)
    first: list[SceneCommand] = [SetScene(scene=query.scene, preparing=False)] if scene.header.preparing else []
    first += [Sneak(scene=query.scene, tokens=query.tokens)] if query.hide else []
    march = March(scene=query.scene, tokens=query.tokens, path=query.path, route=query.route, halt=False)
    work.check_own(work.price(scene, [march], preview=True))
    # Any roll that a forecast does not follow, such as a sleeper's to wake, must not be the one that is to come.
    scene.secret.put("00")
    scene.queued.put(None)
    ctx.foresight = forecast = Forecast(ctx, marchers)
    for command in first:
        run(ctx, command)
    forecast.set_off()
    ctx.time_is_passing = query.instant  # A march leaves alone a clock that is already in hand.
    run(ctx, march)
    forecast.check_rolls()
    answer, behind = _answer(ctx, forecast), _behind(scene, query.tokens)
    return answer | {"behind": behind} if behind else answer


def _behind(scene: Scene, file: Sequence[str]) -> dict[str, float]:
    """How far marchers stand behind their places in a close file: all the gaps ahead of each, added up."""
    behind, feet = {}, 0.0
    for ahead, token in pairwise(scene.tokens[id] for id in file if scene.is_in_play(id)):
        feet += max(math.dist(ahead.at, token.at) - (ahead.size + token.size) / 2, 0)
        if rounded := round(feet, 1):
            behind[token.id] = rounded
    return behind


def _answer(ctx: CommandContext, forecast: Forecast) -> Json:
    scene, steps, unnoticed = ctx.scene, [], 1.0
    for stage in forecast.stages:
        risk, unnoticed = round(unnoticed - stage.unnoticed, _DIGITS), stage.unnoticed
        steps.append({"at": list(stage.at), "risk": risk, "observers": sorted(stage.observers)})
    finds = {id: rounded for id, chance in forecast.finds(ctx.notices).items() if (rounded := round(chance, _DIGITS))}
    answer = {"unnoticed": round(unnoticed, _DIGITS), "exact": forecast.exact, "steps": steps, "finds": finds}
    hidden = len(scene.slots) > len(scene.tokens) or not scene.hides.keys() <= forecast.marchers.keys()
    return answer | {"finds_exact": forecast.finds_exact or not hidden, "summary": _summary(scene, answer)}


def _summary(scene: Scene, answer: Json) -> str:
    unnoticed, names = answer["unnoticed"], scene.names()
    worst = max(answer["steps"], key=lambda step: step["risk"])
    foes = [names.of(id) for id in worst["observers"]]
    who = in_words(foes if len(foes) <= _NAMED else [*foes[: _NAMED - 1], f"{len(foes) - _NAMED + 1} others"])
    if not foes:
        return "Nobody can notice them." if answer["exact"] else "Nobody is likely to notice them."
    if answer["steps"][0]["risk"] == 1:  # They may yet slip away, as `what-if` would show.
        return f"0% to go unnoticed. {capital(who)} {'have' if len(foes) > 1 else 'has'} noticed before they set off."
    about = "" if answer["exact"] else "About "
    percent = min(max(round(unnoticed * 100), int(unnoticed > 0)), 99)
    return f"{about}{percent}% to go unnoticed. The greatest risk is from {who}."
