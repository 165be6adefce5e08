"""The trigger editor offers only what works, and a trigger's card tells all of its conditions."""

import re
from collections import defaultdict

import pytest
from playwright.sync_api import expect

from protocol.triggers import APPLIES, CAUSES, When
from tests.automation.receiver import Receiver
from tests.games import SYSTEMS
from tests.jargon import jargon_in
from tests.page.screens import PHONE, eventually
from tests.server.harness import Server

# The editor's own functions, with each list set to each choice in turn. Of a scene's things, an action takes one.
OFFERS = """async ({ subjects, everyEvent, ...known }) => {
    const { offeredEvents } = await import("./gm/triggers/causes.js");
    const { offerAction, offerCause, offeredActions } = await import("./gm/triggers/offers.js");
    const { ACTION_FORMS } = await import("./gm/triggers/action-forms.js");
    const { actionInWords } = await import("./gm/triggers/action-words.js");
    const { fill } = await import("./gm/triggers/shapes.js");
    const { effects, conditions } = known.system;
    const gm = { ...known, effects, conditions, sceneId: known.scene.id, sceneName: (id) => id };
    const typed = { x: 52.5, y: 32.5, distance: 10, difficulty: -20, tag: "word", text: "Words", name: "Skeleton" };
    const sample = ({ key, kind, options }) => {
        if (!options) return typed[key] ?? { number: 2, toggle: true }[kind] ?? "word";
        const value = (options.find(([id]) => id === "mira" || id === "gate") ?? options.at(-1))?.[0];
        return kind === "choices" ? [value] : value;
    };
    const filled = (fields) => Object.fromEntries(fields.map((field) => [field.key, sample(field)]));
    const actionsFor = (when) =>
        offeredActions(gm, when).flatMap((form) => {
            const { fields } = offerAction(gm, when, form);
            const varied = fields.flatMap(({ key, kind, options = [] }) =>
                options
                    .filter(([value]) => /^{/.test(value) || key === "to")
                    .map(([value]) => ({ [key]: kind === "choices" ? [value] : value })),
            );
            const written = [{}, ...varied].map((one) => {
                const { values } = offerAction(gm, when, form, { ...filled(fields), ...one });
                return JSON.stringify(fill(ACTION_FORMS[form].shape, values));
            });
            return [...new Set(written)].map((action) => [form, JSON.parse(action)]);
        });
    return offeredEvents(gm).map((event, number) => {
        const { fields } = offerCause(gm, { event });
        const when = { ...filled(fields.filter(({ required }) => required)), event };
        const narrowed = fields.slice(1).flatMap((field) =>
            (field.options?.map(([value]) => value) ?? [sample(field)]).map((value) => [field.key, value]),
        );
        const whole = offerCause(gm, { ...filled(fields), event }).values;
        const aimed = subjects[event] ? { ...when, subject: subjects[event] } : when;
        const [actions, aimedActions] = everyEvent || !number ? [actionsFor(when), actionsFor(aimed)] : [[], []];
        const said = actions.map(([, action]) => actionInWords(gm, action));
        return JSON.parse(JSON.stringify({ when, narrowed, whole, actions, aimed, aimedActions, said }));
    });
}"""


def square(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom]]


def creature(id, x, y, group, **more):
    return {"id": id, "at": [x, y], "group": group, "tags": ["word"], **more}


def keep(ruleset):
    """The party has a room to itself. Behind its door are a guard, a sleeper and a cell."""
    cell = square(100, 40, 110, 50)
    return {
        "id": ruleset,
        "ruleset": ruleset,
        "width": 120,
        "height": 60,
        "walls": [
            {"id": "north", "a": [55, 0], "b": [55, 25]},
            {"id": "gate", "a": [55, 25], "b": [55, 30], "door": "closed", "tags": ["word"]},
            {"id": "south", "a": [55, 30], "b": [55, 60]},
            *({"id": f"cell-{n}", "a": cell[n - 1], "b": cell[n], "door": None if n else "open"} for n in range(4)),
        ],
        "lights": [{"id": "lamp", "at": [5, 5], "bright": 5, "dim": 10}],
        "zones": [{"id": "all", "polygon": square(0, 0, 120, 60)}, {"id": "rug", "polygon": square(45, 20, 50, 25)}],
        "tokens": [
            creature("mira", 52.5, 27.5, "party", conditions=["deafened"], light={"bright": 5, "dim": 5}),
            creature("guard", 72.5, 27.5, "watch", duty={}),
            creature("sleeper", 72.5, 37.5, "watch", conditions=["asleep"]),
            creature("orc", 112.5, 7.5, "orcs", staged=True),
        ],
        "objects": [{"id": "pit", "kind": "trap", "at": [42.5, 27.5], "concealment": 90, "notice": 1}],
    }


def step(*path):
    return {"type": "move", "token": "mira", "path": list(path)}


def put(kind, id, **fields):
    return {"type": "put", kind: [{"id": id, **fields}]}


def by_mira(type, **fields):
    return {"type": type, "token": "mira", **fields}


def when_done(action):
    """Has another trigger do something."""
    return [put("triggers", "other", when={"event": "token-moved"}, do=[action]), step([52.5, 32.5])]


OPEN = {"type": "set-door", "wall": "gate", "state": "open"}
LURK = {"type": "hide", "token": "guard", "force": True}
HELD = [
    {"type": "set-scene", "approval": True},
    put("objects", "pit", concealment=-20),
    {"type": "queue-rolls", "faces": [19]},
    by_mira("search", at=[42.5, 27.5]),
]
ONES = {"type": "queue-rolls", "faces": [1] * 9}
PATROL = put("tokens", "guard", duty={"route": [[105, 45]]})
WAIT = {"type": "advance", "seconds": 3}
LIGHT = by_mira("apply-effect", name="torch", seconds=1)
# For each cause, its subject and the commands that bring it about.
RECIPES = {
    "entered-zone": (None, [step([47.5, 22.5])]),
    "left-zone": (None, [step([47.5, 22.5], [52.5, 27.5])]),
    "came-within": ("guard", [OPEN, step([62.5, 27.5])]),
    "first-sight": ("guard", [OPEN]),
    "door-changed": ("gate", [OPEN]),
    "light-changed": (None, [put("tokens", "mira", light=None), {"type": "set-scene", "ambient": "dim"}]),
    "token-moved": (None, [step([52.5, 32.5])]),
    "awareness-changed": ("guard", [OPEN]),
    "creature-hid": (None, [by_mira("hide", force=True)]),
    "creature-unhid": (None, [by_mira("hide", force=True), by_mira("unhide")]),
    "hide-failed": (None, [ONES, by_mira("hide")]),
    "search-made": (None, [by_mira("search")]),
    "party-marched": (None, [{"type": "march", "tokens": ["mira"], "path": [[52.5, 32.5]]}]),
    "tokens-left": (None, [{"type": "transfer", "tokens": ["sleeper"], "to": "cellar", "at": [20, 20]}]),
    "stairs-barred": ("down", [step([47.5, 52.5])]),
    "trap-sprung": ("pit", [step([42.5, 27.5])]),
    "attack-made": ("guard", [OPEN, by_mira("attack", target="guard")]),
    "attempt-made": (None, [by_mira("attempt")]),
    "activity-changed": (None, [put("tokens", "mira", stats={"activity": "search"})]),
    "cover-taken": (None, [by_mira("take-cover")]),
    "diversion-created": (None, [by_mira("create-diversion")]),
    "combat-started": (None, [{"type": "start-combat"}]),
    "hidden-creature-detected": ("guard", [LURK, OPEN, {"type": "reveal", "subject": "guard"}]),
    "hidden-object-detected": ("pit", [{"type": "reveal", "subject": "pit", "observer": "mira"}]),
    "detection-held": ("pit", HELD),
    "find-decided": ("pit", [*HELD, {"type": "decide", "observer": "mira", "subject": "pit", "verdict": "deny"}]),
    "creature-noticed": ("guard", [OPEN]),
    "presence-sensed": ("guard", [{"type": "reveal", "subject": "guard", "observer": "mira", "level": "aware"}]),
    "creature-woke": (None, [OPEN, ONES, by_mira("attack", target="sleeper")]),
    "perception-misread": ("pit", [{"type": "queue-rolls", "faces": [100]}, by_mira("search", at=[42.5, 27.5])]),
    "tailing-progressed": ("guard", [put("tokens", "guard", conditions=["tailing"]), LURK, OPEN, step([62.5, 27.5])]),
    "secret-check-made": ("pit", [put("objects", "pit", notice=30)]),
    "whisper": (None, [{"type": "whisper", "tokens": ["mira"], "text": "Psst"}]),
    "play-changed": (None, [{"type": "set-scene", "paused": True}]),
    "trigger-fired": ("other", when_done({"type": "halt"})),
    "trigger-failed": ("other", when_done({"type": "search", "token": "orc"})),
    "custom": (
        "gate",
        [put("triggers", "other", when={"event": "came-within", "subject": "gate", "distance": 3},
             do=[{"type": "custom", "name": "Skeleton"}]), step([42.5, 37.5], [52.5, 27.5])],
    ),
    "alert-changed": ("mira", [OPEN]),
    "guard-stuck": (None, [PATROL, put("walls", "cell-0", door=None), WAIT]),
    "group-called-in": (None, [{"type": "call-in", "group": "orcs"}]),
    "time-passed": (None, [WAIT]),
    "effect-began": (None, [LIGHT]),
    "effect-ended": (None, [LIGHT, by_mira("end-effect")]),
    "things-changed": ("guard", [put("tokens", "guard", name="Gus")]),
    "things-removed": ("sleeper", [{"type": "remove", "ids": ["sleeper"]}]),
    "scene-changed": (None, [{"type": "set-scene", "name": "The keep"}]),
}  # fmt: skip
HALT = {"type": "halt"}
NOT_OF_A_TOKEN = ("subject", "state", "tag")
DEPENDS_ON_THE_MOMENT = {"keyhole", "lean", "cover", "douse", "duration", "alertChosen", "walk", "march"}
"""These need the creature to be within reach, to have a light or a way there, or to be a guard."""


class Bench:
    """A scene on the server, and what the editor offers for it."""

    def __init__(self, gm, page, document, every_event):
        self.gm, self.id = gm, gm.ask("create-scene", document=document)["scene"]
        self.page, self.every_event = page, every_event

    def offers(self):
        scene = self.gm.ask("subscribe", scene=self.id)["snapshot"]
        self.gm.ask("unsubscribe", scene=self.id)
        systems = self.gm.ask("list-systems")["systems"]
        known = {
            "scene": scene,
            "system": next(each for each in systems if each["name"] == scene["ruleset"]),
            "scenes": [each for each in self.gm.ask("list-scenes")["scenes"] if each["id"] == "cellar"],
            "about": self.gm.ask("server-info"),
            "subjects": {event: subject for event, (subject, _) in RECIPES.items() if len(scene["tokens"]) > 1},
            "everyEvent": self.every_event,
        }
        return {offer["when"]["event"]: offer for offer in self.page.evaluate(OFFERS, known)}

    def rehearse(self, triggers, commands=()):
        """The triggers that fire, by number, and why any failed. With no commands, the server must accept them."""
        written = [{"id": f"t{n}", "fires": "once", "when": when, "do": [do]} for n, (when, do) in enumerate(triggers)]
        batch = {"type": "batch", "commands": [{"type": "put", "triggers": written}, *commands]}
        result = self.gm.send({"type": "what-if", "scene": self.id, "command": batch})
        if not result["ok"]:
            assert commands, result["error"]
            return set(), [result["error"]["message"]]
        events = [event for event in result["data"]["events"] if event.get("trigger", "other") != "other"]
        fired = {int(event["trigger"][1:]) for event in events if event["type"] == "trigger-fired"}
        return fired, [event["reason"] for event in events if event["type"] == "trigger-failed"]

    def accepts_all_of(self, offer):
        assert jargon_in(offer["said"]) == [] and "$" not in "".join(offer["said"])
        when = offer["when"]
        conditions = [offer["whole"], *(when | {key: value} for key, value in offer["narrowed"])]
        self.rehearse([*((each, HALT) for each in conditions), *((when, do) for _, do in offer["actions"])])


@pytest.fixture(scope="module")
def furnished(browser, tmp_path_factory):
    """A server with a webhook target, which is never called, as every command here is a `what-if`."""
    receiver = Receiver()
    settings = f'[webhooks.tavern]\nurl = "{receiver.url}"\nformat = "discord"\ngm = true\n'
    server = Server(tmp_path_factory.mktemp("offers"), settings=settings).start()
    gm, page = server.connect(), browser.new_page()
    gm.ask("create-scene", document={"id": "cellar", "width": 90, "height": 90})
    page.goto(server.http)
    yield gm, page
    page.close()
    server.close()
    receiver.close()


@pytest.mark.parametrize("ruleset", SYSTEMS)
def test_all_that_the_editor_offers_is_accepted_and_can_fire(furnished, ruleset):
    gm, page = furnished
    bench = Bench(gm, page, keep(ruleset), every_event=ruleset == "pf2e")
    gm.ask("add-stairs", scene=ruleset, at=[47.5, 42.5], to="cellar", to_at=[5 + 10 * SYSTEMS.index(ruleset), 5])
    other = {"id": "other", "when": {"event": "combat-started"}, "do": [HALT]}
    gm.ask("put", scene=ruleset, triggers=[other], objects=[{"id": "down", "kind": "stairs", "at": [47.5, 52.5]}])
    gm.ask("create-seat", name=ruleset, role="player", scene=ruleset, tokens=["mira"])
    offers, worked, faults = bench.offers(), defaultdict(bool), []
    assert RECIPES.keys() == CAUSES.keys()
    for event, (subject, commands) in RECIPES.items():
        if event not in offers:
            tried = {"type": "batch", "commands": commands}
            told = gm.send({"type": "what-if", "scene": ruleset, "command": tried}).get("data", {}).get("events", [])
            faults += [f"{event} happens, and is not offered" for each in told if each["type"] == event]
            continue
        offer = offers[event]
        bench.accepts_all_of(offer)
        if event in ("detection-held", "find-decided") and not bench.every_event:
            continue  # Each system would need dice of its own.
        by_gm = event == "door-changed"  # Only a player's token is concerned in that, and these are the GM's commands.
        narrowed = [(key, value) for key, value in offer["narrowed"] if not by_gm or key in NOT_OF_A_TOKEN]
        narrowed = [(key, value) for key, value in narrowed if (key, subject) != ("subject_group", "pit")]
        triggers = [(offer["when"] | {key: value}, HALT) for key, value in [*narrowed, ("event", event)]]
        fired, _ = bench.rehearse(triggers, commands)
        idle = {"event", *dict(narrowed)} - {[*narrowed, ("event",)][n][0] for n in fired}
        faults += [f"{event} never fires by {key}" for key in sorted(idle) if key == "event" or bench.every_event]
        for form, action in offer["aimedActions"]:
            if by_gm and re.search("{(observer|group)}", str(action)):
                continue
            fired, failures = bench.rehearse([(offer["aimed"], action)], commands)
            worked[form] |= bool(fired) and not failures
            if not fired or (failures and form not in DEPENDS_ON_THE_MOMENT):
                faults.append(f"{event} {action}: {failures}")
    faults += [f"{form} never works" for form, ok in worked.items() if not ok and bench.every_event]
    assert not faults, "\n".join(faults)
    assert {"add", "webhook", "transfer", "stairs", "alert"} <= worked.keys()
    assert ("cover" in worked) == ("diversion" in worked) == (ruleset == "pf2e")


def test_a_bare_scene_is_offered_nothing_that_needs_what_it_lacks(start_server, visit):
    server = start_server()
    gm = server.connect()
    for demo in gm.ask("list-scenes")["scenes"]:
        gm.ask("delete-scene", scene=demo["id"])
    bench = Bench(gm, visit(server.http).page, {"id": "field", "width": 90, "height": 90}, True)
    offers = bench.offers()
    for offer in offers.values():
        bench.accepts_all_of(offer)
    assert offers.keys().isdisjoint({"entered-zone", "door-changed", "trap-sprung", "alert-changed", "tokens-left"})
    types = {action["type"] for offer in offers.values() for _, action in offer["actions"]}
    assert "add-creature" in types
    assert types.isdisjoint({"webhook", "transfer", "take-stairs", "set-door", "set-alert", "take-cover"})


def test_a_card_tells_every_condition_and_what_each_action_is_about(gm, scene, gm_page):
    shown = {
        "zone": ("threshold", "Threshold"),
        "distance": (17, "17 ft"),
        "light": ("dim", "dim light"),
        "state": ("locked", "locked"),
        "alert": ("suspicious", "suspicious"),
        "verdict": ("hint", "hint"),
        "name": ("fog-cloud", "fog.cloud"),
        "observer": ("mira", "Mira"),
        "subject": ("snikt", "Snikt"),
        "group": ("wardens", "wardens"),
        "subject_group": ("raiders", "raiders"),
        "tag": ("undead", "undead"),
        "level": ("located", "located"),
        "difficulty": (23, "23"),
        "hiding_too": (True, "hiding or not"),
    }
    assert shown.keys() == When.model_fields.keys() - {"event"}
    subjects = {"door": ("gate", "Door"), "object": ("oubliette", "pitfall"), "trigger": ("custom", "custom")}
    subjects["object or secret door"] = subjects["object"]
    triggers, wanted = [], {}
    for event, (_, kind) in CAUSES.items():
        given = {key: each for key, each in shown.items() if event in APPLIES[key]}
        given |= {"subject": subjects[kind]} if kind in subjects else {}
        when = {"event": event} | {key: value for key, (value, _) in given.items()}
        triggers.append({"id": event, "name": event, "when": when, "do": [HALT]})
        wanted[event] = [words for _, words in given.values()]
    said = {
        "whisper “<b>$to</b> [whoever set it off] {x}” to every player":
            {"type": "whisper", "text": "<b>$to</b> {observer} {x}", "to": "everyone"},
        f"whisper “{'o' * 79}…” to Mira and Bram": {"type": "whisper", "text": "o" * 81, "tokens": ["mira", "bram"]},
        f"whisper “{'o' * 78}🧙‍♀️…”": {"type": "whisper", "text": "o" * 78 + "🧙‍♀️" * 3},
        "switch brazier off": put("lights", "brazier", on=False),
        "call in “raiders”, heading for Mira": {"type": "call-in", "group": "raiders", "toward": "mira"},
        "send Mira to “Vault” at 5, 7.5": {"type": "transfer", "tokens": ["mira"], "to": "vault", "at": [5, 7.5]},
        "search (Bram)": {"type": "search", "token": "bram"},
    }  # fmt: skip
    triggers[0]["do"] = list(said.values())
    wanted[triggers[0]["id"]].append(re.escape(", then ".join(said)))
    gm.ask("create-scene", document={"id": "vault", "name": "Vault", "width": 40, "height": 30})
    gm.ask("put", scene=scene, triggers=triggers)
    gm_page.tab("Triggers")
    cards = gm_page.page.get_by_role("tabpanel").get_by_role("listitem")
    expect(cards).to_have_count(len(CAUSES))
    expect(cards.filter(has_text="“Vault” at")).to_have_count(1)
    texts = dict(zip(cards.locator("strong").all_inner_texts(), cards.locator(".hint").all_inner_texts(), strict=True))
    assert [
        (event, each) for event in wanted for each in wanted[event] if not re.search(each, texts[event], re.I)
    ] == []


def test_the_editor_follows_its_cause_and_adds_creatures_on_a_phone(gm, scene, server, visit, stored):
    phone = visit(server.link, **PHONE).ready()
    phone.tab("Triggers")
    phone.press("New trigger")
    phone.fill("Name", "Bones")
    phone.choose("Then", "Reveal something")
    phone.choose("When", "Combat starts")
    expect(phone.dialog).to_contain_text("cannot work with this cause")
    phone.choose("Then", "Add creatures from the roster or bestiary")
    for label, text in {"Creature’s name": "Skelton", "How many": "2", "Feet from the left": "20"}.items():
        phone.fill(label, text)
    phone.fill("Feet from the top", "10")
    phone.press("Pick on the map")
    expect(phone.advice).to_have_text("Tap the spot")
    phone.press("Cancel")
    phone.press("Save")
    expect(phone.page.get_by_role("alert")).to_contain_text("Skelton")
    assert stored("triggers") == {}
    phone.fill("Creature’s name", "Skeleton")
    phone.press("Save")
    eventually(lambda: stored("triggers"))
    gm.ask("start-combat", scene=scene)
    assert sum(token["name"].startswith("Skeleton") for token in stored("tokens").values()) == 2
