/** Gathering a scattered party into a close file behind its leader. */

import { haltMessage, movedByTriggers } from "../../halts.js";
import { distance } from "../../map/geometry.js";
import { listed, titleOf, tokenOf } from "../../things.js";
import { button } from "../../ui/controls.js";

/** @import {PlacedToken} from "../../types.js" */
/** @import {GmState} from "../state.js" */

/** Gaps that add up to fewer feet than this are not worth closing. */
const LEAST_GAPS = 5;

/** @param {PlacedToken[]} file */
export function hasGaps(file) {
  const gaps = file
    .slice(1)
    .map(({ at, size = 5 }, i) => Math.max(0, distance(at, file[i].at) - (size + (file[i].size ?? 5)) / 2));
  return gaps.reduce((sum, gap) => sum + gap, 0) >= LEAST_GAPS;
}

/** @param {GmState} gm @param {PlacedToken[]} file */
export function closeUpButton(gm, file) {
  if (!hasGaps(file)) return null;
  const title = `The others walk into file behind ${titleOf(gm.scene, file[0].id)}, so that they march together.`;
  const tokens = file.map(({ id }) => id);
  return button("people", "Close up", () => closeUp(gm, tokens), { key: "close-up", title });
}

/** @param {GmState} gm @param {string[]} tokens */
async function closeUp(gm, tokens) {
  const { sceneId } = gm;
  const { result, events } = await gm.gathering(() => gm.send("close-up", { tokens }));
  if (sceneId !== gm.sceneId) return;
  const { scene } = gm;
  const { halted, shut_out } = result;
  const leader = titleOf(scene, tokens[0]);
  const elsewhere = [...shut_out, ...movedByTriggers(events)];
  const walkers = tokens.slice(1).filter((id) => tokenOf(scene, id) && !elsewhere.includes(id));
  const told = [
    walkers.length > 0 &&
      (halted ? haltMessage(scene, walkers, events, true) : `The party closes up behind ${leader}.`),
    shut_out.length > 0 &&
      `${listed(shut_out.map((id) => titleOf(scene, id)))} cannot reach ${leader}. A closed door may be in the way.`,
  ];
  gm.toast(told.filter(Boolean).join(" "));
}
