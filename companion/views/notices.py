"""Who may hear of each kind of event, and in what form. An event that is not listed reaches no player."""

from collections.abc import Callable, Iterable

from companion.engine import Notice
from companion.views.vantage import Vantage
from protocol.base import Json

_DETECTION_FIELDS = (
    "type",
    "observer",
    "level",
    "sense",
    "cause",
    "observer_at",
    "critical",
    "warning_rounds",
    "clarity",
)


def for_seat(vantage: Vantage, notices: Iterable[Notice], held: Iterable[str] = ()) -> list[Json]:
    """`held` were the seat's tokens before the command: a whisper still reaches one that then took the stairs."""
    events = []
    for notice in notices:
        entitled = not notice.tokens.isdisjoint(vantage.own) or (vantage.own and notice.context.get("public"))
        entitled = entitled or (notice.event["type"] == "whisper" and not notice.tokens.isdisjoint(held))
        if entitled and (retell := FOR_PLAYERS.get(notice.event["type"])):
            events.append(retell(vantage, notice))
    return events


def _detection(vantage: Vantage, notice: Notice) -> Json:
    event, context = notice.event, notice.context
    told = {key: event[key] for key in _DETECTION_FIELDS if key in event}
    told["subject"] = vantage.name_for(event["subject"])
    # Whether an ally out of earshot had already found it is not this seat's to know.
    told["first"] = set(vantage.own).isdisjoint(context["earlier"][: context["rank"]])
    if event["level"] != "aware":
        told["at"] = event["at"]
    if event["level"] == "seen":
        told["label"] = context["label"]
    return told


def _presence(vantage: Vantage, notice: Notice) -> Json:
    event = notice.event
    return event | {"subject": vantage.name_for(event["subject"])} if "subject" in event else event


def _hid(vantage: Vantage, notice: Notice) -> Json:
    secret = vantage.scene.stage.system.secret_rolls
    return {key: value for key, value in notice.event.items() if key != "total" or not secret}


def _trap(vantage: Vantage, notice: Notice) -> Json:
    event = notice.event
    told = {"type": event["type"], "object": vantage.name_for(event["object"]), "at": event["at"]}
    if not notice.context["placing"].isdisjoint(vantage.own):
        told["token"] = vantage.name_for(event["token"])
    return told


def _combat(vantage: Vantage, notice: Notice) -> Json:
    own = [creature | {"summary": ""} for creature in notice.event["creatures"] if creature["token"] in vantage.own]
    return notice.event | {"creatures": own}


def _as_it_is(vantage: Vantage, notice: Notice) -> Json:
    return notice.event


FOR_PLAYERS: dict[str, Callable[[Vantage, Notice], Json]] = {
    "hidden-creature-detected": _detection,
    "hidden-object-detected": _detection,
    "presence-sensed": _presence,
    "creature-hid": _hid,
    "creature-unhid": _as_it_is,
    "trap-sprung": _trap,
    "combat-started": _combat,
    "whisper": _as_it_is,
    "custom": _as_it_is,
}
