/** An action's spot on the map: the button that lets the GM click it, and the pin that shows it. */

import { COLOURS } from "../../map/pen.js";
import { itemOf } from "../../things.js";
import { pickSpot, whenPressed } from "../tools/pick-spot.js";
import { drawThings } from "./thing-picking.js";

/** @import {Pen} from "../../map/pen.js" */
/** @import {Json} from "../../types.js" */
/** @import {Field} from "../../ui/fields.js" */
/** @import {GmState} from "../state.js" */
/** An action's form, as the editor shows it. @typedef {{fields: Field[], values: Json}} Offer */

/** The scene that a form's spot is in. Unknown while a form that leads `to` another has yet to name it. @param {GmState} gm @param {Offer} offer @returns {string | undefined} */
const sceneOf = (gm, { fields, values }) => (fields.some(({ key }) => key === "to") ? values.to : gm.sceneId);

/** A form's fields, with a button after those of its spot. @param {GmState} gm @param {Offer} offer @param {(patch: Json) => void} edit @returns {Field[]} */
export function withPickButton(gm, offer, edit) {
  const press = whenPressed(async (dialog) => {
    const scene = sceneOf(gm, offer);
    if (!scene) throw new Error("Choose the scene first.");
    const at = await pickSpot(gm, dialog, scene);
    if (at) edit({ x: at[0], y: at[1] });
  });
  /** @type {Field} */
  const pick = { key: "pick", kind: "button", label: "Pick on the map", icon: "pin", press };
  return offer.fields.flatMap((field) => (field.key === "y" ? [field, pick] : field));
}

/** Where a form's spot is, as typed or else as its boxes suggest. @param {GmState} gm @param {Offer} offer @returns {GmState["pins"]} */
export function pinsOf(gm, offer) {
  const [x, y] = ["x", "y"].map((key) => offer.values[key] ?? offer.fields.find((each) => each.key === key)?.fallback);
  const scene = sceneOf(gm, offer);
  return scene && x != null && y != null ? [{ scene, at: [x, y] }] : [];
}

/** The editor's spots and things. A ring is wide enough to show round a token that stands on the spot. @param {Pen} pen @param {GmState} gm */
export function drawPins(pen, gm) {
  const radius = Math.max(12, pen.camera.zoom * 3.4);
  for (const { at } of gm.pins.filter(({ scene }) => scene === gm.sceneId)) {
    pen.disc(at, radius, { fill: `${COLOURS.gold}40`, edge: COLOURS.gold, width: 2 });
    pen.badge("pin", at, 10, COLOURS.gold);
  }
  const chosen = gm.pickingSpot ? [] : [...new Set(gm.pinnedThings)];
  drawThings(
    pen,
    gm.scene,
    chosen.flatMap((id) => itemOf(gm.scene, id) ?? []),
  );
}
