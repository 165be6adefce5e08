/** The spot that an action takes. It is on this scene's map, or for a transfer on that of the scene it leads `to`. */

import { Grid } from "../../map/grid.js";
import { LatestAnswer } from "../../store.js";
import { number } from "../../ui/fields.js";
import { otherMaps } from "../dialogs/scene.js";
import { isOn } from "../tools/pick-spot.js";

/** @import {Json, Point, Scene} from "../../types.js" */
/** @import {GmState} from "../state.js" */
/** @typedef {Pick<Scene, "width" | "height"> & Partial<Pick<Scene, "grid" | "objects">>} Floor */

/** By scene, as one trigger may lead to several. @type {Map<string, LatestAnswer<Floor>>} */
const floors = new Map();

/** @param {GmState} gm @param {string} id @returns {Promise<Floor>} */
async function readFloor(gm, id) {
  const { width, height, grid, objects } = (await gm.call("export-scene", { scene: id, lists: ["objects"] })).document;
  return { width, height, grid, objects };
}

/** @param {GmState} gm @param {string} id */
export const hasMap = (gm, id) => otherMaps(gm).some(([other]) => other === id);
/** @param {number} length */
const feet = (length) => `${Math.floor(length * 10) / 10} ft`;

/** Travellers arrive on the stairs that lead back here, or on any others. All else is in the middle. @param {GmState} gm @param {Floor} floor @returns {Point} */
function usualSpot(gm, floor) {
  const stairs = floor === gm.scene ? [] : (floor.objects ?? []).filter(({ kind }) => kind === "stairs");
  const back = stairs.filter(({ leads_to }) => leads_to?.scene === gm.sceneId);
  /** @type {Point} */
  const middle = [floor.width / 2, floor.height / 2];
  const spots = [...[...back, ...stairs].map(({ at }) => at), new Grid(floor.grid).centre(middle)];
  return spots.find((spot) => spot && isOn(floor, spot)) ?? middle;
}

/** @param {GmState} gm @param {Floor} [floor] Unknown until its scene has answered. */
function spotOn(gm, floor) {
  const [x, y] = floor ? usualSpot(gm, floor) : [];
  return [
    number("x", "Feet from the left", { fallback: x, hint: floor && `The map is ${feet(floor.width)} wide.` }),
    number("y", "Feet from the top", { fallback: y, hint: floor && `The map is ${feet(floor.height)} high.` }),
  ];
}

/** The fields for a spot in this scene. @param {GmState} gm */
export const spot = (gm) => spotOn(gm, gm.scene);

/** The fields for a spot in another scene, which needs none if it has no map. @param {GmState} gm @param {string} [to] */
export function landing(gm, to) {
  if (!to || !gm.scenes?.some(({ id }) => id === to)) return spotOn(gm);
  if (!hasMap(gm, to)) return [];
  const answer = floors.get(to) ?? new LatestAnswer();
  floors.set(to, answer);
  return spotOn(
    gm,
    answer.to(to, () => readFloor(gm, to)),
  );
}

/** A form's values, with the usual spot for what was left blank. Throws if that is off the map. @param {GmState} gm @param {Json} values */
export async function withSpot(gm, values) {
  const { to } = values;
  // A scene with no map finds places for its creatures itself.
  if (to && !hasMap(gm, to)) return { ...values, x: values.x ?? 0, y: values.y ?? 0 };
  const floor = to ? await readFloor(gm, to) : gm.scene;
  const usual = usualSpot(gm, floor);
  const [x, y] = [values.x ?? usual[0], values.y ?? usual[1]];
  if (isOn(floor, [x, y])) return { ...values, x, y };
  const size = `${feet(floor.width)} wide and ${feet(floor.height)} high`;
  throw new Error(`The spot ${x}, ${y} is off the map of “${gm.sceneName(to)}”, which is ${size}.`);
}
