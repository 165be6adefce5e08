"""The trigger editor, what has fired, and failing webhooks."""

import http.server
import threading

import pytest
from playwright.sync_api import expect

from tests.page.screens import ambush, eventually


def test_a_trigger_written_without_json_fires_and_is_shown_as_fired(gm, scene, gm_page, join, stored):
    mira, bram = join("mira"), join("bram")
    gm_page.tab("Triggers")
    gm_page.press("New trigger")
    gm_page.fill("Name", "Draught")
    gm_page.choose("Zone", "Threshold")
    gm_page.choose("From the group", "party")
    gm_page.fill("Passive difficulty", "14")
    gm_page.fill("Words", "{obsever} feels a draught.")
    gm_page.press("Save")
    expect(gm_page.page.get_by_role("alert")).to_contain_text("“{obsever}” would be read just as it is typed")
    near = ["{Observer}", "{ group }", "{gruop}", "{subjet}", "{observer is", "observer}", "{{subject}}"]
    plain = ["{observer}{subject} {group}", "an observer", "{object}", "{ground}", "{}", "{" + "a" * 1990 + "}"]
    ask = "async (texts) => texts.filter((await import('./gm/triggers/placeholders.js')).misspelling)"
    assert gm_page.page.evaluate(ask, near + plain) == near
    gm_page.fill("Words", "A cold draught.")
    gm_page.press("Add an action")
    gm_page.choose("And then", "Switch a light")
    gm_page.choose("Light", "brazier")
    gm_page.choose("Switch it", "Off")
    gm_page.press("Save")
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
    panel = gm_page.page.get_by_role("tabpanel")
    expect(panel.get_by_text("Fired for Mira", exact=True)).to_be_visible()
    gm_page.press("Re-arm Draught")
    expect(panel).to_contain_text("Waiting")
    gm.ask("remove", scene=scene, ids=["brazier"])
    expect(panel).to_contain_text("something that is no longer here")


def test_editing_keeps_actions_written_elsewhere_and_drops_what_no_longer_applies(gm, scene, gm_page, stored):
    actions = [{"type": "put", "lights": [{"id": "brazier", "on": True, "dim": 50}]}, {"type": "halt"}]
    when = {"event": "came-within", "distance": 10, "subject": "snikt"}
    gm.ask("put", scene=scene, triggers=[{"id": "odd", "when": when, "do": actions}])
    gm_page.tab("Triggers")
    dialogs, keyboard = gm_page.page.get_by_role("dialog"), gm_page.page.keyboard
    gm_page.press("Edit odd")
    keyboard.press("Escape")
    expect(dialogs).to_have_count(0)
    gm_page.press("Edit odd")
    gm_page.dialog.get_by_label("Name", exact=True).press_sequentially("Half")
    for count in (2, 1, 2, 1, 2):
        keyboard.press("Escape")
        expect(dialogs).to_have_count(count)
    gm_page.press("Discard")
    expect(dialogs).to_have_count(0)

    gm_page.press("Edit odd")
    gm_page.choose("When", "Combat starts")
    gm_page.press("Close", gm_page.dialog)
    expect(gm_page.dialog).to_contain_text("Discard your changes?")
    gm_page.press("Cancel", gm_page.dialog)
    expect(dialogs).to_have_count(1)
    gm_page.press("Save")
    eventually(lambda: stored("triggers")["odd"]["when"] == {"event": "combat-started"})
    assert stored("triggers")["odd"]["do"] == actions

    # Noticing takes in hiders, unless the trigger was written without them.
    panel, hiding = gm_page.page.get_by_role("tabpanel"), gm_page.dialog.get_by_label("Even if the other one is hiding")
    gm_page.press("Edit odd")
    gm_page.choose("When", "Someone notices something")
    gm_page.press("Save")
    expect(panel).to_contain_text("When someone notices something, hiding or not:")
    gm.ask("put", scene=scene, triggers=[{"id": "odd", "when": {"hiding_too": None}}])
    expect(panel).to_contain_text("When someone notices something, if the other one is not hiding:")
    gm_page.press("Edit odd")
    expect(hiding).not_to_be_checked()
    gm_page.fill("Name", "Old")
    gm_page.press("Save")
    eventually(lambda: stored("triggers")["odd"].get("name"))
    assert stored("triggers")["odd"]["when"] == {"event": "creature-noticed"}


def test_a_spot_starts_somewhere_sensible_and_must_be_on_its_map(gm, scene, visit, server, stored):
    gm.ask("create-scene", document={"id": "vault", "name": "Vault", "width": 40, "height": 30})
    gm.ask("create-scene", document={"id": "void", "name": "Dream", "mapless": True})
    gm.ask("add-stairs", scene=scene, at=[7.5, 7.5], to="vault", to_at=[32.5, 2.5])
    gm_page = visit(server.link).ready()
    left, alert = gm_page.dialog.get_by_label("Feet from the left"), gm_page.page.get_by_role("alert")
    gm_page.tab("Triggers")
    gm_page.press("New trigger")
    gm_page.choose("Zone", "Threshold")
    gm_page.choose("Then", "Make a noise at a spot")
    expect(left).to_have_attribute("placeholder", "62.5")
    gm_page.fill("Feet from the top", "-5")
    gm_page.press("Save")
    expect(alert).to_contain_text("62.5, -5 is off the map of “The hall”, which is 120 ft wide and 60 ft high.")

    gm_page.choose("Then", "Send to another scene")
    gm_page.choose("Scene", "Vault")
    expect(gm_page.dialog).to_contain_text("The map is 40 ft wide.")
    gm_page.fill("Feet from the left", "100 ft")
    gm_page.press("Save")
    expect(alert).to_contain_text("100, 2.5 is off the map of “Vault”")
    gm_page.fill("Feet from the left", "")
    gm_page.press("Save")
    assert eventually(lambda: stored("triggers"))["trigger"]["do"][0]["at"] == [32.5, 2.5]
    assert stored("triggers")["trigger"]["fires"] == "always"

    gm_page.press("Edit Trigger 1")
    gm_page.choose("Scene", "Dream")
    expect(left).to_have_count(0)
    gm_page.press("Save")
    eventually(lambda: stored("triggers")["trigger"]["do"][0]["to"] == "void")
    gm.ask("move", scene=scene, token="mira", path=[[52.5, 37.5]])
    assert "mira" not in stored("tokens")


def test_an_alarm_that_brings_in_reinforcements_takes_four_clicks(gm, scene, gm_page, stored):
    orcs = [{"id": f"orc-{n}", "at": [112.5, 2.5 + 5 * n], "group": "orcs", "staged": True} for n in range(3)]
    gm.ask("put", scene=scene, tokens=[*orcs, {"id": "snikt", "duty": {}}])
    gm_page.settle()
    gm_page.tab("Triggers")
    for name in ("Templates", "Reinforcements at an alarm", "Save"):
        gm_page.press(name)
    expect(gm_page.page.get_by_role("tabpanel")).to_contain_text("becomes alarmed")
    gm.ask("set-door", scene=scene, wall="gate", state="open")
    assert not any(stored("tokens")[orc["id"]].get("staged") for orc in orcs)
    # The feed is newest first, and an alert goes under its find, but never under a trigger that led to it.
    told = ["whisper", "trigger-fired", "creature-noticed", "presence-sensed"]
    ask = "async (told) => (await import('./log.js')).newestFirst(told.map((type) => ({ type })))"
    assert [each["type"] for each in gm_page.page.evaluate(ask, told)] == [told[n] for n in (2, 3, 1, 0)]


def test_every_template_saves_once_its_blanks_are_filled(gm, scene, gm_page, stored):
    gm_page.tab("Triggers")
    alarms = gm_page.page.locator("#trigger-templates button", has_text="alarm")
    expect(alarms).to_have_count(0)
    gm.ask("put", scene=scene, tokens=[{"id": "snikt", "duty": {}}])
    expect(alarms).to_have_count(3)
    blanks = {"Group to call in": "raiders", "Door": None, "Light": "brazier", "Zone": "Threshold"}
    names = gm_page.page.locator("#trigger-templates button").all_text_contents()
    for name in names:
        gm_page.press("Templates")
        gm_page.press(name)
        expect(gm_page.dialog).to_contain_text("Then")
        for label, option in blanks.items():
            for select in gm_page.dialog.get_by_role("combobox", name=label, exact=True).all():
                select.select_option(**{"label": option} if option else {"value": "gate"})
        gm_page.press("Save")
        expect(gm_page.dialog).to_have_count(0)
    assert len(names) > 5 and {trigger["name"] for trigger in stored("triggers").values()} == set(names)
    assert stored("triggers")["a-sentry-lights-a-beacon"]["when"]["hiding_too"]


@pytest.fixture
def broken_receiver():
    class Refuses(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.send_response(429)
            self.send_header("retry-after", "600")
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Refuses) as receiver:
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{receiver.server_port}/"
        receiver.shutdown()


def test_a_failing_webhook_is_shown(start_server, visit, broken_receiver):
    server = start_server(settings=f'[webhooks.tavern]\nurl = "{broken_receiver}"\nformat = "discord"\ngm = true\n')
    gm = server.connect()
    post = {"id": "post", "when": {"event": "door-changed"}, "do": [{"type": "webhook", "to": "tavern"}]}
    gm.ask("create-scene", document={**ambush("hall"), "triggers": [post]})
    gm_page = visit(server.link).ready()
    gm_page.page.locator("header.bar [popovertarget]").first.click()
    gm_page.press("Foundry and webhooks…")
    target = gm_page.dialog.get_by_role("listitem").filter(has_text="tavern")
    expect(target).to_contain_text("Not tried yet")
    gm_page.press("Close", gm_page.dialog)
    gm.ask("set-door", scene="hall", wall="gate", state="open")
    gm_page.press("Webhook failing")
    expect(target).to_contain_text("saying that it gets too many (error 429). 1 message is waiting.Failing")


def test_how_often_a_new_trigger_fires_follows_its_cause_and_actions_until_it_is_chosen(gm, scene, gm_page, stored):
    gm_page.tab("Triggers")
    gm_page.press("New trigger")
    shown = gm_page.dialog.get_by_label("Fires", exact=True).locator("option:checked")
    expect(shown).to_have_text("Once for each creature")
    gm_page.choose("Then", "Add creatures from the roster or bestiary")
    expect(shown).to_have_text("Only once")
    gm_page.choose("Then", "Teleport a creature to a spot")
    expect(shown).to_have_text("Every time")
    gm_page.choose("Zone", "Threshold")
    gm_page.choose("Fires", "Once for each creature")
    gm_page.fill("Feet from the left", "20")
    gm_page.fill("Feet from the top", "10")
    gm_page.press("Save")
    expect(gm_page.page.get_by_text("Once for each creature.")).to_be_visible()

    gm_page.press("Edit Trigger 1")
    expect(shown).to_have_text("Once for each creature")
    gm_page.fill("Name", "Pad")
    gm_page.press("Save")
    eventually(lambda: stored("triggers")["trigger"].get("name") == "Pad")
    assert stored("triggers")["trigger"].get("fires", "once-per-token") == "once-per-token"

    gm_page.press("New trigger")
    gm_page.dialog.get_by_label("When", exact=True).select_option(label="Combat starts")
    expect(shown).to_have_text("Only once")


def test_a_choice_that_is_no_longer_on_offer_keeps_its_spelling(gm, scene, gm_page):
    gm.ask("put", scene=scene, tokens=[{"id": "bram", "name": "Half-orc"}])
    when = {"event": "entered-zone", "zone": "threshold", "group": "night_watch", "observer": "bram"}
    gm.ask("put", scene=scene, triggers=[{"id": "bell", "name": "Bell", "when": when, "do": [{"type": "halt"}]}])
    gm_page.tab("Triggers")
    gm_page.press("Edit Bell")
    for label, shown in {"From the group": "night_watch", "Who": "Half-orc"}.items():
        expect(gm_page.dialog.get_by_label(label, exact=True).locator(":checked")).to_have_text(shown)


def test_a_group_with_no_members_is_pointed_out_and_leaves_who_in_its_place(gm, scene, gm_page):
    gm.ask("remove", scene=scene, ids=["mira", "bram"])
    warning, panel = "Nobody in this scene is in the group “party”", gm_page.page.get_by_role("tabpanel")
    gm_page.tab("Triggers")
    gm_page.press("Templates")
    gm_page.press("The sharp-eyed get a clue")
    expect(gm_page.dialog.get_by_label("From the group").locator(":checked")).to_have_text("party (nobody here)")
    expect(gm_page.dialog).to_contain_text(warning)
    expect(gm_page.dialog.get_by_label("Who", exact=True).locator("option")).to_have_text(["Anyone"])
    gm_page.choose("Zone", "Threshold")
    gm_page.press("Save")
    expect(panel).to_contain_text(warning)
    gm.ask("put", scene=scene, tokens=[{"id": "vexil", "group": "party"}])
    expect(panel).not_to_contain_text(warning)


def test_the_players_own_group_is_never_taken_for_the_reinforcements(gm, scene, gm_page):
    heroes = [{"id": "mira", "group": "heroes"}, {"id": "bram", "group": "heroes", "staged": True}]
    gm.ask("put", scene=scene, tokens=[*heroes, {"id": "snikt", "duty": {}}])
    gm.ask("create-seat", name="Ann", role="player", scene=scene, tokens=["mira"])
    chosen = gm_page.dialog.get_by_label("Group to call in").locator(":checked")
    gm_page.tab("Triggers")
    for staged, group in [(False, "Choose…"), (True, "raiders")]:
        gm.ask("put", scene=scene, tokens=[{"id": "vexil", "staged": staged}])
        gm_page.press("Templates")
        gm_page.press("Reinforcements at an alarm")
        expect(chosen).to_have_text(group)
        gm_page.press("Cancel", gm_page.dialog)
