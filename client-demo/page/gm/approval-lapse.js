/** Approve finds is a setting of each scene, so the GM is told when players are in one that lacks it. */

import { button } from "../ui/controls.js";

/** @import {GmState} from "./state.js" */

/** The warning, if one is due, and the button that mends it. @param {GmState} gm */
export function approvalLapse(gm) {
  const scenes = gm.scenes ?? [];
  const on = scenes.find(({ approval }) => approval);
  const lacking = scenes.filter(({ played, approval }) => played && !approval).map(({ id }) => id);
  const off = lacking.find((id) => id === gm.sceneId) ?? lacking[0];
  if (!on || !off) return undefined;
  const where = off === gm.sceneId ? "this scene" : gm.sceneName(off);
  const switchOn = () => gm.call("set-scene", { scene: off, approval: true });
  return {
    text: `Approve finds is on in ${gm.sceneName(on.id)}, but off in ${where}, where a player is.`,
    mend: button(null, "Switch it on", switchOn, { class: "primary" }),
  };
}
