/** The bar across the top: the scene, its light, combat, undo, and the doors to everything else. */

import { named } from "../things.js";
import { button, iconButton, menu, segments } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { refresh } from "../ui/refresh.js";
import { showConnections } from "./dialogs/connections.js";
import { makeNoise, queueDice, startCombat } from "./dialogs/dice.js";
import { showHelp } from "./dialogs/help.js";
import { chooseMap } from "./dialogs/import.js";
import { deleteScene, exportScene, newScene, sceneSettings } from "./dialogs/scene.js";
import { heldHere, showSeats } from "./dialogs/seats.js";
import { aim } from "./tools/aim.js";

/** @import {Desk} from "./desk.js" */

/** @param {Desk} desk */
export function topbar(desk) {
  const failing = desk.about?.webhooks.filter((target) => target.failing) ?? [];
  return h(
    "header.bar",
    null,
    icon("logo"),
    sceneMenu(desk),
    desk.live &&
      h(
        ".play.row",
        null,
        segments(
          "Ambient light",
          [
            ["bright", "Bright", "sun"],
            ["dim", "Dim", "dusk"],
            ["dark", "Dark", "moon"],
          ],
          desk.scene.ambient ?? "bright",
          (ambient) => desk.send("set-scene", { ambient }),
        ),
        playMenu(desk),
        viewMenu(desk),
      ),
    h(".grow"),
    failing.length > 0 && button("trap", "Webhook failing", () => showConnections(desk), { class: "danger" }),
    desk.live && [
      iconButton("undo", "Undo", () => desk.send("undo")),
      iconButton("redo", "Redo", () => desk.send("redo")),
      iconButton("sliders", "Scene settings", () => sceneSettings(desk)),
    ],
    iconButton("help", "Help", showHelp),
    button("people", "Players", () => showSeats(desk), { key: "players", class: "foldable" }),
  );
}

/** @param {Desk} desk */
function sceneMenu(desk) {
  const scenes = (desk.scenes ?? []).map(({ id, name }) => {
    const here = id === desk.sceneId;
    return button(here ? "check" : "map", name ?? id, () => desk.open(id), { key: id, "aria-current": here });
  });
  return menu(
    "scenes",
    null,
    desk.live ? (desk.scene.name ?? desk.sceneId) : "VTT Companion",
    [
      scenes.length > 0 && [h("h4", null, "Scenes"), scenes, h("hr")],
      button("upload", "Import a map…", () => chooseMap(desk)),
      button("plus", "New blank scene…", () => newScene(desk)),
      button("bolt", "Foundry and webhooks…", () => showConnections(desk)),
      desk.live && [
        h("hr"),
        button("download", "Export this scene", () => exportScene(desk)),
        button("trash", "Delete this scene…", () => deleteScene(desk)),
      ],
    ],
    { class: "title" },
  );
}

/** @param {Desk} desk */
function playMenu(desk) {
  const { round, queued = [] } = desk.scene;
  /** @param {"allow-rolls" | "new-outing" | "forget"} type @param {string} done */
  const run = (type, done) => () => desk.send(type).then(() => desk.tell(done));
  const items = [
    round
      ? button("close", "End combat", () => desk.send("end-combat"))
      : button("sword", "Start combat…", () => startCombat(desk)),
    h("hr"),
    button("die", `Use my own dice…${queued.length ? ` (${queued.length} waiting)` : ""}`, () => queueDice(desk)),
    button("redo", "Allow new rolls", run("allow-rolls", "Players may hide and search again from the same spot.")),
    button("noise", "Make a noise somewhere", () =>
      aim(desk, "Click where the noise is", (at) => makeNoise(desk, { at })),
    ),
    desk.system?.conditions.includes("tailing") &&
      button("map", "Begin a new outing", run("new-outing", "A new outing begins.")),
    button(
      "hide",
      "Forget what is out of sight",
      run("forget", "Everyone has forgotten what they no longer perceive."),
    ),
  ];
  return [
    menu("play", "sword", round ? `Round ${round}` : "Play", items, { class: !round && "foldable" }),
    round ? button(null, "Next round", () => desk.send("next-round"), { key: "next" }) : null,
  ];
}

/** @param {Desk} desk */
function viewMenu(desk) {
  const { scene } = desk;
  /** @param {Desk["eyes"]} eyes */
  const look = (eyes) => () => {
    desk.eyes = eyes;
    refresh();
  };
  const seats = desk.seats.flatMap((seat) => {
    const [name, held] = [seat.name, heldHere(desk, seat)];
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
  return menu("eyes", "eye", "View as", items, { class: "foldable" });
}
