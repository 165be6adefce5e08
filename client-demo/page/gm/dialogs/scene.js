/** Making, setting up, exporting and deleting scenes, and sending tokens between them. */

import { countedOff, freshId, listed, sceneTitle, titleOf } from "../../things.js";
import { button, callout, fold, hint } from "../../ui/controls.js";
import { openDialog, openForm } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { choice, fields, number, numbers, text, toggle } from "../../ui/fields.js";
import { schemaFields } from "../../ui/schema-fields.js";
import { namesOf } from "../roster/party.js";
import { DEFAULT_RULES } from "../state.js";
import { aim } from "../tools/aim.js";
import { artSharingField, withPicture } from "./art-sharing.js";
import { choosePicture, updateFromFile } from "./import.js";
import { labelField } from "./scene-label.js";

/** @import {Json} from "../../types.js" */
/** @import {GmState} from "../state.js" */

export const WITHOUT_STATS = "They would have default stats there, and get their own back on returning.";
const LABEL = text("label", "Players are told", { blank: "Its name", wide: true });
const SHAPE = [
  number("width", "Width (ft)", { required: true }),
  number("height", "Height (ft)", { required: true }),
  choice(
    "grid.type",
    "Grid",
    [["square", "Squares"], ["hex-rows", "Hexes in rows"], ["hex-columns", "Hexes in columns"], "none"],
    { fallback: "square" },
  ),
  number("grid.size", "Feet to a cell", { fallback: 5 }),
];

/** @param {GmState} gm @param {string} [hint] */
export function rulesField(gm, hint) {
  const systems = gm.systems.map(({ name, title }) => /** @type {[string, string]} */ ([name, title]));
  return choice("ruleset", "Rule system", systems, { fallback: DEFAULT_RULES, wide: true, hint });
}

/** Each scene's id and title. @param {GmState} gm */
export const sceneChoices = ({ scenes = [] }) => countedOff(scenes, sceneTitle);

/** The other scenes, as choices. @param {GmState} gm @returns {[string, string][]} */
export const otherScenes = (gm) => sceneChoices(gm).filter(([id]) => id !== gm.sceneId);

/** The other scenes that have a map, on which a spot can be clicked. @param {GmState} gm @param {string} [from] */
export const otherMaps = (gm, from = gm.sceneId) =>
  sceneChoices(gm).filter(([id]) => id !== from && !gm.scenes?.find((scene) => scene.id === id)?.mapless);

/** @param {GmState} gm */
export function newScene(gm) {
  openForm({
    title: "New scene",
    intro: "You prepare it in private. Players get it when you start play.",
    verb: "Create",
    values: { width: 150, height: 100, ruleset: gm.campaign.chosen ? gm.campaign.ruleset : gm.live?.snapshot.ruleset },
    fields: [text("name", "Name", { required: true, wide: true }), LABEL, ...SHAPE, rulesField(gm)],
    async act(values) {
      // Players get the id, so it spells only what they are told.
      const id = freshId(values.label ?? values.name, (taken) => gm.scenes?.some((scene) => scene.id === taken));
      const approval = gm.live?.snapshot.approval;
      await gm.call("create-scene", { document: { ...values, id, preparing: true, approval } });
      await gm.open(id);
      await gm.refresh();
    },
  });
}

/** @param {GmState} gm */
export function sceneSettings(gm) {
  const set = (/** @type {Json} */ patch) => gm.send("set-scene", patch).then(() => gm.refresh());
  const setArt = () => choosePicture(gm, (asset) => set({ image: withPicture(gm.scene, asset) }));
  openDialog("Scene settings", () => {
    if (!gm.live) return null;
    const { scene, system } = gm;
    const art = scene.image?.asset;
    const rules = rulesField(
      gm,
      "Stats carry over between kindred rules. Otherwise they are set aside until you change back, and Hides are rolled anew.",
    );
    const label = labelField(gm, LABEL.label);
    return [
      fields(
        [text("name", "Name", { wide: true }), label, rules, ...(art ? [artSharingField(scene)] : [])],
        scene,
        set,
      ),
      h(
        "div",
        null,
        fold("Rule options", fields(schemaFields(system?.options, "options"), scene, set)),
        !scene.mapless &&
          fold("Size, grid and art", [
            fields(
              [
                ...SHAPE,
                numbers("grid.offset", "Grid offset (x, y)", { blank: "0, 0" }),
                toggle("daylight", "Bright ambient light is sunlight"),
              ],
              scene,
              set,
            ),
            h(
              ".row",
              null,
              button("upload", art ? "Replace the art" : "Add art", setArt),
              art && button(null, "Remove it", () => set({ image: null }), { class: "quiet" }),
            ),
            h(
              ".row",
              null,
              button("map", "Update the map from a file…", () => updateFromFile(gm)),
            ),
          ]),
      ),
      hint("Changes take effect at once."),
    ];
  });
}

/** @param {GmState} gm */
export async function exportScene(gm) {
  const { document: scene } = await gm.send("export-scene");
  const href = URL.createObjectURL(new Blob([JSON.stringify(scene, null, 1)], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: `${scene.id}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {GmState} gm */
export async function deleteScene(gm) {
  const [id, name] = [gm.sceneId, gm.sceneName()];
  await gm.refresh();
  openForm({
    title: `Delete ${name}?`,
    intro: "The scene and the game played on it go for good. This cannot be undone.",
    verb: "Delete",
    danger: true,
    extra: () => dependents(gm, id),
    async act() {
      const { warnings = [] } = await gm.call("delete-scene", { scene: id });
      // Closing a scene closes every dialog, so the warnings wait until it has closed.
      await gm.refresh();
      if (!warnings.length) return;
      openDialog(`${name} is deleted`, (close) => [
        warnings.map((warning) => callout("stairs", warning)),
        h("footer", null, button(null, "Done", close, { class: "primary" })),
      ]);
    },
  });
}

/** Warnings of what relies on a scene: stairs that lead to it, and players' tokens. @param {GmState} gm @param {string} id */
function dependents({ scenes = [], seats, heroes }, id) {
  const kept = heroes.filter(({ tokens }) => Object.hasOwn(tokens, id));
  /** @param {string} token */
  const isLost = (token) => !kept.some(({ tokens }) => tokens[id] === token);
  const stairs = scenes.filter(({ leads_to }) => leads_to?.includes(id)).map(sceneTitle);
  const players = seats
    .filter(({ tokens }) => Object.hasOwn(tokens, id) && tokens[id].some(isLost))
    .map(({ name }) => name);
  return [
    stairs.length > 0 && callout("stairs", `Stairs in ${listed(stairs)} lead here, and would then lead nowhere.`),
    players.length > 0 &&
      callout(
        "people",
        `Creatures held by ${listed(players)} are here, and go with it. To keep them, first save them to the roster, or send them to another scene.`,
      ),
    kept.length > 0 && hint(`The roster keeps ${namesOf(kept)}.`),
  ];
}

/** @param {GmState} gm @param {string[]} tokens */
export function transfer(gm, tokens) {
  const scenes = otherMaps(gm);
  if (!scenes.length) throw new Error("There is no other scene with a map yet. Add one from the menu at the top left.");
  const from = gm.sceneId;
  const who = tokens.length > 1 ? "Some of these creatures have" : `${titleOf(gm.scene, tokens[0])} has`;

  /** @param {Json} fields */
  const send = async (fields) => {
    const arrived = await gm.call("transfer", { scene: from, tokens, ...fields });
    gm.select(Object.values(arrived.tokens));
  };
  /** @param {Json} fields */
  const askFirst = (fields) =>
    openForm({
      title: "That scene has other rules",
      intro: `${who} stats that mean nothing under the rules of ${gm.sceneName()} (${gm.system?.title}). ${WITHOUT_STATS}`,
      verb: "Send anyway",
      act: () => send({ ...fields, without_stats: true }),
    });

  openForm({
    title: "Send to another scene",
    intro:
      "That scene opens, and you click where they arrive. Their players’ pages follow them. A player’s arrival starts play in a scene that is being prepared.",
    verb: "Choose the spot",
    values: { to: scenes[0][0] },
    fields: [choice("to", "Scene", scenes, { required: true, wide: true })],
    async act({ to }) {
      await gm.open(to);
      if (gm.openError) return;
      aim(gm, "Click where they arrive", (at) =>
        send({ to, at }).catch((error) => {
          if (error.code !== "needs-confirming") throw error;
          askFirst({ to, at });
        }),
      );
    },
  });
}
