/** Approve finds is a setting of each scene, so the GM is told when the party leaves it behind. */

import { saved } from "../saved.js";
import { keep } from "../store.js";
import { partyOf, tokenOf } from "../things.js";
import { button } from "../ui/controls.js";

/** @import {Scene, Token} from "../types.js" */
/** @import {GmState} from "./state.js" */

const REMEMBERED = "approved-in";

/** The scene without approval to which some of the party have just gone from the one on show. */
const own = keep("scene", { wentTo: "" });

/** What stays the same of a creature from scene to scene, where its id may be taken. @param {Token} token */
const identityOf = ({ character, name, id }) => name ?? character ?? id;

/** For each of the party, the scene in which this browser last saw it under approval. @returns {Map<string, string>} */
const approvedIn = () => new Map(JSON.parse(saved.get(REMEMBERED) ?? "[]"));

/** @param {Scene} scene @param {Token[]} party */
function remember({ id, approval }, party) {
  const earlier = [...approvedIn()].filter(([, scene]) => approval || scene !== id);
  const now = approval ? party.map((token) => /** @type {const} */ ([identityOf(token), id])) : [];
  const text = JSON.stringify([...new Map([...earlier, ...now])]);
  if (text !== (saved.get(REMEMBERED) ?? "[]")) saved.set(REMEMBERED, text);
}

/** Follow who stands under approval in each scene that is shown, and where they go. @param {GmState} gm */
export function watchApproval(gm) {
  gm.client.on("scene", ({ snapshot }) => remember(snapshot, partyOf(snapshot)));
  gm.client.on("update", async ({ snapshot }, events, before) => {
    remember(snapshot, partyOf(snapshot));
    const left = events.find((event) => event.type === "tokens-left");
    if (!left || !snapshot.approval || partyOf(before).every(({ id }) => tokenOf(snapshot, id))) return;
    const there = await gm.call("export-scene", { scene: left.to }).catch(() => undefined);
    if (there && !there.document.approval && gm.sceneId === snapshot.id) own.wentTo = left.to;
  });
}

/** The warning, if one is due, and the button that mends it. @param {GmState} gm */
export function approvalLapse(gm) {
  const { scene } = gm;
  const known = approvedIn();
  const cameFrom = partyOf(scene)
    .map((token) => known.get(identityOf(token)))
    .find((id) => id !== scene.id && gm.scenes?.some((each) => each.id === id));
  const [off, text] = scene.approval
    ? [own.wentTo, `Approve finds is off in ${gm.sceneName(own.wentTo)}, where some of the party have gone.`]
    : [cameFrom && scene.id, `Approve finds was on in ${gm.sceneName(cameFrom)}, but is off in this scene.`];
  if (!off) return undefined;
  const switchOn = async () => {
    await gm.call("set-scene", { scene: off, approval: true });
    own.wentTo = "";
  };
  return { text, mend: button(null, "Switch it on", switchOn, { class: "primary" }) };
}
