/** The things that a trigger's lists name: the button that lets the GM click one on the map, and the marks that show them. */

import { drawNote } from "../../map/labels.js";
import { COLOURS } from "../../map/pen.js";
import { centreOf, pick, pointsOf, zoneAt } from "../../map/pick.js";
import { tokenRadius } from "../../map/tokens.js";
import { itemOf, KINDS, titleOf } from "../../things.js";
import { pickOnMap, whenPressed } from "../tools/pick-spot.js";
import { OF_THINGS } from "./offers.js";

/** @import {Pen} from "../../map/pen.js" */
/** @import {Item, Json, Point, Scene} from "../../types.js" */
/** @import {Field} from "../../ui/fields.js" */
/** @import {GmState} from "../state.js" */
/** @import {Offer} from "./spot-picking.js" */

/** More names than this would hide the map. */
const MOST_NAMED = 40;

/** Those of a list's choices that are on the map. @param {Scene} scene @param {Field} field */
const choicesOnMap = (scene, { key, options = [] }) =>
  OF_THINGS.includes(key) && !scene.mapless ? options.flatMap(([id]) => itemOf(scene, id) ?? []) : [];

/** The ids that a form has chosen. @param {Offer} offer @returns {string[]} */
export const chosenIn = ({ values }) => OF_THINGS.flatMap((key) => values[key] ?? []);

/** The one of these that a click means. Nothing else on the map gets in its way. @param {GmState} gm @param {Item[]} items @param {Point} point */
function clicked({ scene, board }, items, point) {
  const lists = KINDS.map((kind) => [kind, items.flatMap((item) => (item.kind === kind ? [item.thing] : []))]);
  const only = { ...scene, ...Object.fromEntries(lists) };
  return pick(only, point, board.camera.zoom) ?? zoneAt(only, point);
}

/** Fields, with a button beside each that chooses one thing on the map. @param {GmState} gm @param {Field[]} fields @param {(patch: Json) => void} edit @returns {Field[]} */
export function withThingButtons(gm, fields, edit) {
  return fields.map((field) => {
    if (field.kind !== "choice" || !choicesOnMap(gm.scene, field).length) return field;
    const press = whenPressed(async (dialog) => {
      const id = await pickOnMap(gm, dialog, gm.sceneId, {
        what: `“${field.label}”`,
        prompt: "Click one of those that are marked in gold",
        draw: (pen) => drawThings(pen, gm.scene, choicesOnMap(gm.scene, field)),
        take(_, point) {
          const item = clicked(gm, choicesOnMap(gm.scene, field), point);
          if (!item) throw new Error("That is not one of the choices. They are marked in gold.");
          return item.thing.id;
        },
      });
      if (id) edit({ [field.key]: id });
    });
    return { ...field, beside: { label: `Pick “${field.label}” on the map`, icon: "pin", press } };
  });
}

/** Mark things in gold, and name those that the map does not. @param {Pen} pen @param {Scene} scene @param {Item[]} items */
export function drawThings(pen, scene, items) {
  /** @param {Item} item */
  const radiusOf = ({ kind, thing }) =>
    kind === "tokens" ? tokenRadius(thing, pen.camera.zoom) + 5 : kind === "zones" ? 0 : 15;
  for (const item of items) {
    const points = pointsOf(item);
    if (item.kind === "zones") pen.stroke([...points, points[0]], COLOURS.gold, 3);
    else pen.disc(centreOf(item), radiusOf(item), { edge: COLOURS.gold, width: 2.5 });
    pen.take(centreOf(item), radiusOf(item));
  }
  const unnamed = items.filter((item) => item.kind !== "tokens" && pen.camera.shows(centreOf(item), 0));
  for (const item of unnamed.length > MOST_NAMED ? [] : unnamed) {
    const name = { text: titleOf(scene, item.thing.id), size: 11, colour: COLOURS.gold };
    drawNote(pen, [name], centreOf(item), radiusOf(item), "below");
  }
}
