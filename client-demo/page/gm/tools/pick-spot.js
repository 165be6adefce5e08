/** Lets a dialog ask for a click on the map. It steps aside meanwhile, and comes back as it was. */

import { until } from "../../store.js";
import { button } from "../../ui/controls.js";
import { setAside } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { showingErrors } from "../../ui/errors.js";
import { aim } from "./aim.js";

/** @import {Pen} from "../../map/pen.js" */
/** @import {Point} from "../../types.js" */
/** @import {GmState} from "../state.js" */
/**
 * @template T
 * @typedef {object} Question
 * @property {string} what What is being picked.
 * @property {string} prompt
 * @property {(at: Point, point: Point) => T} take Given the spot and the very point. It throws if they will not do.
 * @property {(pen: Pen) => void} [draw]
 */

/** @param {{width: number, height: number}} map @param {Point} spot */
export const isOn = ({ width, height }, [x, y]) => x >= 0 && y >= 0 && x <= width && y <= height;

/**
 * What a dialog's button does to begin picking.
 * The press does not last until the click, or any slow answer meanwhile would be told of as its own.
 * @param {(dialog: HTMLDialogElement) => Promise<void>} act
 */
export const whenPressed =
  (act) =>
  (/** @type {{currentTarget: Element}} */ { currentTarget }) => {
    const dialog = /** @type {HTMLDialogElement} */ (currentTarget.closest("dialog"));
    showingErrors(document.body, () => act(dialog));
  };

/** @param {GmState} gm @param {HTMLDialogElement} dialog @param {string} scene */
export const pickSpot = (gm, dialog, scene) =>
  pickOnMap(gm, dialog, scene, {
    what: "a spot",
    prompt: "Click the spot",
    take(at) {
      if (!isOn(gm.scene, at)) throw new Error("That is off the map.");
      return at;
    },
  });

/**
 * What the GM clicks in a scene, or nothing if they give up. The dialog's own scene is then on show again.
 * @template T @param {GmState} gm @param {HTMLDialogElement} dialog @param {string} scene @param {Question<T>} question
 */
export async function pickOnMap(gm, dialog, scene, question) {
  const { sceneId: home, selection } = gm;
  if (scene !== home && gm.client.status !== "online") throw new Error("You are offline, so that scene cannot open.");
  const bringBack = setAside(dialog);
  gm.pickingSpot = true;
  try {
    await gm.open(scene);
    if (!gm.live) throw new Error(`${gm.sceneName(scene)} cannot open.`);
    return await nextClick(gm, question);
  } finally {
    const isHome = await goBack(gm, home).catch(() => false);
    gm.pickingSpot = false;
    if (isHome) gm.selection = selection;
    bringBack(isHome);
  }
}

/** Show a scene again, and say whether it is there. It may have been deleted meanwhile. @param {GmState} gm @param {string} id */
async function goBack(gm, id) {
  if (!gm.scenes?.some((scene) => scene.id === id)) return false;
  await gm.open(id);
  // It may have been opening already, which `open` does not wait for.
  await until(() => gm.live || gm.openError || gm.sceneId !== id);
  return Boolean(gm.live) && gm.sceneId === id;
}

/**
 * It ends when the tool leaves the GM's hand, for whatever reason.
 * @template T @param {GmState} gm @param {Question<T>} question
 */
async function nextClick(gm, { what, prompt, take, draw }) {
  /** @type {T | undefined} */
  let answer;
  /** @param {Point} at @param {unknown} _ @param {Point} point */
  const act = (at, _, point) => {
    answer = take(at, point);
  };
  const bar = () =>
    h(
      ".tool-settings",
      null,
      h("span.picking", null, `Picking ${what} in ${gm.sceneName()}`),
      button(null, "Cancel", () => gm.use(gm.selectTool)),
    );
  const tool = Object.assign(aim(gm, prompt, act, bar), { draw });
  await until(() => gm.board.tool !== tool);
  return answer;
}
