/** Getting to the scene with no map, with the party. */

import { freshId } from "../../things.js";
import { button } from "../../ui/controls.js";
import { absentHeroes } from "../roster/party.js";
import { placeParty } from "../roster/placing.js";

/** @import {Json} from "../../types.js" */
/** @import {GmState} from "../state.js" */

/** Whether the screen has just been asked for, and so starts with a new question. */
export const visit = { fresh: false };

/** @param {GmState} gm */
export function maplessButton(gm) {
  return button("speech", "Play with no map", () => playWithNoMap(gm));
}

/** The campaign's mapless scene is made once, and used again. @param {GmState} gm */
async function playWithNoMap(gm) {
  await gm.refresh();
  const { chosen, ruleset, characters } = gm.campaign;
  let id = gm.live?.snapshot.mapless ? gm.sceneId : gm.scenes?.find(({ mapless }) => mapless)?.id;
  if (!id) {
    id = freshId("No map", (taken) => gm.scenes?.some((scene) => scene.id === taken));
    const rules = gm.live && !chosen && !characters.length ? gm.ruleset : ruleset;
    const document = { id, name: "No map", mapless: true, ruleset: rules, approval: gm.live?.snapshot.approval };
    await gm.callAndRefresh("create-scene", { document });
  }
  visit.fresh = true;
  await gm.open(id);
  if (!gm.live) return;
  if (chosen && gm.ruleset !== ruleset) await gm.send("set-scene", { ruleset });
  if (absentHeroes(gm).length) await placeParty(gm);
}
