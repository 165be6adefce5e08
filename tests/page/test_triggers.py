"""The trigger editor, what has fired, and failing webhooks."""

import http.server
import threading
from typing import get_args

import pytest
from playwright.sync_api import expect

from protocol.triggers import Cause
from tests.page.screens import ambush, eventually


def test_a_trigger_written_without_json_fires_and_is_shown_as_fired(gm, scene, desk, join, stored):
    mira, bram = join("mira"), join("bram")
    desk.tab("Triggers")
    desk.press("New trigger")
    desk.fill("Name", "Draught")
    desk.choose("Zone", "Threshold")
    desk.choose("From the group", "party")
    desk.fill("Passive difficulty", "14")
    desk.fill("Words", "A cold draught.")
    desk.press("Add an action")
    desk.choose("And then", "Switch a light")
    desk.choose("Light", "brazier")
    desk.choose("Switch it", "Off")
    desk.press("Save")
    written = eventually(lambda: stored("triggers").get("draught"))
    assert written["when"] == {"event": "entered-zone", "zone": "threshold", "group": "party", "difficulty": 14}
    assert written["do"] == [
        {"type": "whisper", "text": "A cold draught."},
        {"type": "put", "lights": [{"id": "brazier", "on": False}]},
    ]

    for token, x in [("bram", 52.5), ("mira", 57.5)]:
        gm.ask("move", scene=scene, token=token, path=[[x, 42.5]])
    expect(mira.log).to_contain_text("A cold draught.")
    mira.page.reload()
    expect(mira.log).to_contain_text("A cold draught.")
    expect(bram.log).not_to_contain_text("draught")
    panel = desk.page.get_by_role("tabpanel")
    expect(panel.get_by_text("Fired for Mira", exact=True)).to_be_visible()
    desk.press("Re-arm Draught")
    expect(panel).to_contain_text("Waiting")
    gm.ask("remove", scene=scene, ids=["brazier"])
    expect(panel).to_contain_text("no longer here: brazier")


def test_editing_keeps_actions_written_elsewhere_and_drops_what_no_longer_applies(gm, scene, desk, stored):
    actions = [{"type": "put", "lights": [{"id": "brazier", "on": True, "dim": 50}]}, {"type": "halt"}]
    when = {"event": "came-within", "distance": 10, "subject": "snikt"}
    gm.ask("put", scene=scene, triggers=[{"id": "odd", "when": when, "do": actions}])
    desk.tab("Triggers")
    desk.press("Edit odd")
    desk.choose("When", "Combat starts")
    desk.press("Save")
    eventually(lambda: stored("triggers")["odd"]["when"] == {"event": "combat-started"})
    assert stored("triggers")["odd"]["do"] == actions


def test_the_server_takes_every_cause_and_every_action_with_all_their_fields(gm, scene, desk):
    gm.ask("create-scene", document={"id": "cellar", "width": 50, "height": 50})
    triggers = desk.page.evaluate(
        """async ([scene, events]) => {
            const { causeFields } = await import("./gm/triggers/causes.js");
            const { DEEDS, fill } = await import("./gm/triggers/deeds.js");
            const desk = { scene, scenes: [{ id: "cellar" }], conditions: ["blinded"] };
            const sample = ({ kind, options }) =>
                ({ number: 5, toggle: true, choice: options?.at(-1)?.[0], choices: ["blinded"] })[kind] ?? "word";
            const filled = (fields) => Object.fromEntries(fields.map((field) => [field.key, sample(field)]));
            const { webhook, ...deeds } = DEEDS;
            const actions = Object.values(deeds).map((deed) => fill(deed.shape, filled(deed.fields?.(desk) ?? [])));
            scene.triggers = [{ id: "all" }];
            return [
                { id: "all", when: { event: "first-sight" }, do: actions },
                ...events.map((event) => {
                    const when = { ...filled(causeFields(scene, event).flat()), event };
                    return { id: event, when, do: [{ type: "halt" }] };
                }),
            ];
        }""",
        [gm.ask("subscribe", scene=scene)["snapshot"], get_args(Cause)],
    )
    gm.ask("put", scene=scene, triggers=triggers)
    desk.tab("Triggers")
    expect(desk.page.get_by_role("tabpanel").get_by_role("listitem")).to_have_count(len(get_args(Cause)) + 1)


@pytest.fixture
def broken_receiver():
    class Refuses(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.send_error(503)

    with http.server.HTTPServer(("127.0.0.1", 0), Refuses) as receiver:
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{receiver.server_port}/"
        receiver.shutdown()


def test_a_failing_webhook_is_shown(start_server, visit, broken_receiver):
    server = start_server(settings=f'[webhooks.tavern]\nurl = "{broken_receiver}"\nformat = "discord"\ngm = true\n')
    gm = server.connect()
    post = {"id": "post", "when": {"event": "door-changed"}, "do": [{"type": "webhook", "to": "tavern"}]}
    gm.ask("create-scene", document={**ambush("hall"), "triggers": [post]})
    gm.ask("set-door", scene="hall", wall="gate", state="open")
    eventually(lambda: gm.ask("server-info")["webhooks"][0]["failing"])
    desk = visit(server.link)
    desk.press("Webhook failing")
    expect(desk.dialog.get_by_role("listitem").filter(has_text="tavern")).to_contain_text("503")
