/** The bar across the top: the scene, its light, combat, the GM's say, undo, and the menus. */

import { named } from "../things.js";
import { button, iconButton, menu, segments } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { REPEATS } from "../ui/presses.js";
import { showConnections } from "./dialogs/connections.js";
import { queueDice, startCombat } from "./dialogs/dice.js";
import { showHelp } from "./dialogs/help.js";
import { chooseMap } from "./dialogs/import.js";
import { deleteScene, exportScene, newScene, sceneChoices, sceneSettings } from "./dialogs/scene.js";
import { heldHere, showSeats } from "./dialogs/seats.js";
import { maplessButton } from "./mapless/open.js";
import { backToPreparing, preparingStrip } from "./preparing.js";
import { showRoster } from "./roster/dialog.js";
import { campaignOffers } from "./roster/offers.js";
import { placePartyButton } from "./roster/placing.js";
import { rulesTitle } from "./roster/rules.js";
import { sayControls } from "./say.js";
import { aim } from "./tools/aim.js";
import { makeNoise } from "./tools/noise.js";

/** @import {GmState} from "./state.js" */

/** @param {GmState} gm */
export function topbar(gm) {
  const offers = gm.live && !gm.scene.mapless && !gm.viewAs && campaignOffers(gm);
  return h(".top", { inert: gm.pickingSpot }, bar(gm), preparingStrip(gm), offers);
}

/** @param {GmState} gm */
function bar(gm) {
  const failing = gm.about?.webhooks.filter((target) => target.failing) ?? [];
  return h(
    "header.bar",
    null,
    icon("logo"),
    sceneMenu(gm),
    gm.live &&
      h(
        ".play.row",
        null,
        !gm.scene.mapless &&
          segments(
            "Ambient light",
            [
              ["bright", "Bright", "sun"],
              ["dim", "Dim", "dusk"],
              ["dark", "Dark", "moon"],
            ],
            gm.scene.ambient ?? "bright",
            (ambient) => gm.send("set-scene", { ambient }),
          ),
        playMenu(gm),
        !gm.scene.mapless && viewMenu(gm),
      ),
    h(".grow"),
    failing.length > 0 && button("trap", "Webhook failing", () => showConnections(gm), { class: "danger" }),
    gm.live && [
      sayControls(gm),
      iconButton("undo", "Undo", () => gm.send("undo"), REPEATS),
      iconButton("redo", "Redo", () => gm.send("redo"), REPEATS),
      iconButton("sliders", "Scene settings", () => sceneSettings(gm)),
    ],
    iconButton("help", "Help", showHelp),
    campaignButton(gm),
    button("people", "Players", () => showSeats(gm), { key: "players", class: "foldable lasting" }),
  );
}

/** It stands out until something has been set up. @param {GmState} gm */
function campaignButton(gm) {
  const { name, chosen, ruleset, characters } = gm.campaign;
  const untouched = !name && !chosen && !characters.length;
  return button("flag", name ?? "Campaign", () => showRoster(gm), {
    key: "campaign",
    class: `campaign foldable lasting${untouched ? " untouched" : ""}`,
    title: untouched ? "Set up your campaign: its name, rules and heroes" : `Rules: ${rulesTitle(gm, ruleset)}`,
  });
}

/** @param {GmState} gm */
function sceneMenu(gm) {
  const scenes = sceneChoices(gm).map(([id, title]) => {
    const here = id === gm.sceneId;
    return button(here ? "check" : "map", title, () => gm.open(id), {
      key: id,
      "aria-current": here,
      "aria-description": gm.isPreparing(id) ? "Preparing" : null,
    });
  });
  return menu(
    "scenes",
    null,
    gm.sceneName() || "VTT Companion",
    [
      button("flag", "Campaign and roster…", () => showRoster(gm)),
      h("hr"),
      scenes.length > 0 && [h("h4", null, "Scenes"), scenes, h("hr")],
      button("upload", "Import a map…", () => chooseMap(gm)),
      button("plus", "New blank scene…", () => newScene(gm)),
      maplessButton(gm),
      button("bolt", "Foundry and webhooks…", () => showConnections(gm)),
      gm.sceneId && [
        h("hr"),
        placePartyButton(gm),
        gm.live && backToPreparing(gm),
        gm.live && button("download", "Export this scene", () => exportScene(gm)),
        button("trash", "Delete this scene…", () => deleteScene(gm)),
      ],
    ],
    { class: "title" },
  );
}

/** @param {GmState} gm */
function playMenu(gm) {
  const { round, queued = [] } = gm.scene;
  /** @param {"allow-rolls" | "new-outing" | "forget"} type @param {string} done */
  const run = (type, done) => () => gm.send(type).then(() => gm.toast(done));
  const items = [
    round
      ? button("close", "End combat", () => gm.send("end-combat"))
      : button("sword", "Start combat…", () => startCombat(gm)),
    h("hr"),
    button("die", `Use my own dice…${queued.length ? ` (${queued.length} waiting)` : ""}`, () => queueDice(gm)),
    button("redo", "Allow new rolls", run("allow-rolls", "Players may hide and search again with new rolls.")),
    !gm.scene.mapless &&
      button("noise", "Make a noise somewhere", () =>
        aim(gm, "Click where the noise is", (at) => makeNoise(gm, { at })),
      ),
    gm.system?.conditions.includes("tailing") &&
      button("map", "Begin a new outing", run("new-outing", "A new outing begins.")),
    button(
      "hide",
      "Forget what is out of sight",
      run("forget", "Everyone has forgotten what they no longer perceive."),
    ),
  ];
  return h(
    ".rounds.row",
    { class: Boolean(round) && "fighting" },
    menu("play", "sword", round ? `Round ${round}` : "Play", items, { class: !round && "foldable" }),
    round ? button(null, "Next round", () => gm.send("next-round"), { key: "next", ...REPEATS }) : null,
  );
}

/** @param {GmState} gm */
function viewMenu(gm) {
  const { scene } = gm;
  /** @param {GmState["viewAs"]} viewAs */
  const look = (viewAs) => () => {
    gm.viewAs = viewAs;
  };
  const seats = gm.seats.flatMap((seat) => {
    const [name, held] = [seat.name, heldHere(gm, seat)];
    return held.length ? button("people", name, look({ name, tokens: held })) : [];
  });
  const creatures = named(
    scene,
    scene.tokens.filter((token) => !token.staged),
  ).map(([id, name]) => button("person", name, look({ name, tokens: [id] })));
  const items = [
    button("eye", "The GM", look(undefined)),
    seats.length > 0 && [h("h4", null, "Players"), seats],
    creatures.length > 0 && [h("h4", null, "Creatures"), creatures],
  ];
  return menu("view-as", "eye", "View as", items, { class: "foldable" });
}
