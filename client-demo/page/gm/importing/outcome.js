/** What became of one file, and the questions that it raises. */

import { button, callout, fold, hint } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { choice, fields, text } from "../../ui/fields.js";
import { account } from "../dialogs/creature.js";

/** @import {Placed} from "../../../client/protocol.js" */
/** @import {Batch} from "./batch.js" */
/** @import {MapFile} from "./map-file.js" */

/** What each answer to a doubt is called, and what it does. @type {Record<string, [string, string, string?]>} */
const ANSWERS = {
  beside: ["Add as a new scene", "The scene that is here stays as it is.", "primary"],
  update: ["Update that scene", "Its map follows this file. Its creatures and your additions stay. You can undo it."],
  replace: ["Replace that scene", "All that is in it now, and the game played on it, go for good.", "danger"],
};
const OUTCOMES = {
  added: "is added",
  replaced: "is replaced",
  updated: "is updated, and has kept its game",
  unchanged: "is unchanged",
  undecided: "",
};
const PORTALS = choice(
  "portals",
  "Openings that the file does not mark as closed are",
  [
    ["windows", "Windows"],
    ["doors", "Open doors"],
  ],
  { required: true, wide: true, hint: "Dungeondraft marks windows this way, and Arkenforge open doors." },
);
/** A pack with more scenes than this lists them in a fold. */
const FEW = 3;

/** @param {Batch} batch @param {MapFile} map */
export function outcome(batch, map) {
  const { placed, doubts, error } = map;
  const [first] = placed;
  /** @param {Placed} scene @param {string} mode */
  const settle = (scene, mode) => batch.run(() => map.settle(scene, mode).then(() => batch.show([map])));
  const known = placed.length === 1 && !map.fields.scene && ["updated", "unchanged"].includes(first.outcome);
  const scenes = placed.map((scene) => sceneView(map, scene));
  // An update's account may ask the GM to check things, and a file that gave nothing has only its account.
  const matters = placed.some((scene) => scene.outcome === "updated") || !(first || doubts.length);
  return h(
    "section.stack",
    null,
    error && callout("trap", error),
    doubts.length > 0 && question(doubts[0], (mode) => settle(doubts[0], mode)),
    placed.length > FEW ? fold(`${placed.length} scenes from ${map.file.name}`, scenes) : scenes,
    first?.open_portals &&
      fields([PORTALS], { portals: map.portals ?? first.open_portals }, ({ portals }) => {
        map.portals = portals;
      }),
    map.account.length > 0 && fold("Details", account(map.account), matters),
    known &&
      h(
        ".row",
        null,
        button(null, "Add it as a new scene too", () => settle(first, "beside")),
      ),
  );
}

/** @param {MapFile} map @param {Placed} placed */
function sceneView({ gm, labels }, { id, scene, outcome, new: fresh }) {
  if (!fresh) return h("p", { key: id }, h("b", null, gm.sceneName(scene)), ` ${OUTCOMES[outcome]}.`);
  const field = text("label", "Players see it called", { blank: fresh.name, wide: true });
  return h(
    ".stack",
    { key: id },
    h("p", null, h("b", null, fresh.name), ` ${OUTCOMES[outcome]}: ${fresh.summary}`),
    fields([field], { label: labels.get(id) ?? fresh.label }, ({ label }) => labels.set(id, label ?? "")),
  );
}

/** One button for each way to settle a doubt. @param {Placed} doubt @param {(mode: string) => unknown} answer */
function question({ id, question, choices = [] }, answer) {
  const rows = choices.map((mode) => {
    const [label, effect, kind] = ANSWERS[mode];
    return h(
      ".field",
      { key: mode },
      button(null, label, () => answer(mode), { class: kind }),
      hint(effect),
    );
  });
  return h(".stack", { key: id }, callout("help", question), rows);
}
