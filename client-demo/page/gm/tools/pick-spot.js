/** Lets a dialog ask for a spot on the map. It steps aside meanwhile, and comes back as it was. */

import { until } from "../../store.js";
import { button } from "../../ui/controls.js";
import { setAside } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { aim } from "./aim.js";

/** @import {Point} from "../../types.js" */
/** @import {GmState} from "../state.js" */

/** @param {{width: number, height: number}} map @param {Point} spot */
export const isOn = ({ width, height }, [x, y]) => x >= 0 && y >= 0 && x <= width && y <= height;

/**
 * The spot that the GM clicks in a scene, or nothing if they give up. The dialog's own scene is then on show again.
 * @param {GmState} gm @param {HTMLDialogElement} dialog @param {string} scene
 */
export async function pickSpot(gm, dialog, scene) {
  const { sceneId: home, selection } = gm;
  if (scene !== home && gm.client.status !== "online") throw new Error("You are offline, so that scene cannot open.");
  const bringBack = setAside(dialog);
  gm.pickingSpot = true;
  try {
    await gm.open(scene);
    if (!gm.live) throw new Error(`${gm.sceneName(scene)} cannot open.`);
    return await nextClick(gm);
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

/** It ends when the tool leaves the GM's hand, for whatever reason. @param {GmState} gm @returns {Promise<Point | undefined>} */
async function nextClick(gm) {
  /** @type {Point | undefined} */
  let spot;
  /** @param {Point} at */
  const take = (at) => {
    if (!isOn(gm.scene, at)) throw new Error("That is off the map.");
    spot = at;
  };
  const bar = () =>
    h(
      ".tool-settings",
      null,
      h("span.picking", null, `Picking a spot in ${gm.sceneName()}`),
      button(null, "Cancel", () => gm.use(gm.selectTool)),
    );
  const tool = aim(gm, "Click the spot", take, bar);
  await until(() => gm.board.tool !== tool);
  return spot;
}
