/** Which players would learn of a held find if the GM revealed it. */

import { groupOf, listed, titleOf, tokenOf } from "../things.js";

/** @import {HeldFind, SceneEvent} from "../../client/protocol.js" */
/** @import {Scene, Token} from "../types.js" */
/** @import {GmState} from "./state.js" */

/** Whether allies get only a warning of it. An object that is found is known to the whole group. @param {Scene} scene @param {HeldFind} find */
export const isOfCreature = (scene, { subject }) => Boolean(tokenOf(scene, subject));

/** The allies whom the finder would warn. @param {GmState} gm @param {HeldFind} find */
export async function whoIsWarned(gm, { observer, subject }) {
  const { events } = await gm.send("what-if", { command: { type: "decide", observer, subject, verdict: "reveal" } });
  return /** @type {SceneEvent[]} */ (events).flatMap((event) =>
    event.type === "presence-sensed" && event.subject === subject ? event.observer : [],
  );
}

/**
 * As in "Nobody plays Ansa. Reveal warns Bram’s player. No word reaches Mira."
 * @param {Scene} scene @param {HeldFind} find @param {string[]} warnedIds
 */
export function whoLearns(scene, find, warnedIds) {
  const finder = tokenOf(scene, find.observer);
  const played = scene.tokens.filter((token) => token.seats?.length && !token.staged);
  // Characters that are played in another tabletop have no seats here.
  if (!finder || !played.length) return "";
  const shown = played.filter((token) =>
    isOfCreature(scene, find) ? token === finder : groupOf(token) === groupOf(finder),
  );
  const warned = besides(shown, played).filter(({ id }) => warnedIds.includes(id));
  const knowing = played.filter(({ id }) => ["located", "seen"].includes(scene.awareness[id]?.[find.subject]));
  const untold = besides([...shown, ...warned, ...knowing], played);

  const names = (/** @type {Token[]} */ tokens) => listed(tokens.map(({ id }) => titleOf(scene, id)));
  const players = (/** @type {Token[]} */ tokens) =>
    tokens.length > 1 ? `the players of ${names(tokens)}` : `${names(tokens)}’s player`;
  const effects = [shown.length && `shows it to ${players(shown)}`, warned.length && `warns ${players(warned)}`];
  return [
    !played.includes(finder) && `Nobody plays ${names([finder])}.`,
    `Reveal ${effects.filter(Boolean).join(", and ") || "tells the players nothing new"}.`,
    untold.length > 0 && `No word reaches ${names(untold)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The tokens that have a player who holds none of those that are `told`. @param {Token[]} told @param {Token[]} tokens */
function besides(told, tokens) {
  const seats = new Set(told.flatMap(({ seats = [] }) => seats));
  return tokens.filter((token) => token.seats?.some((seat) => !seats.has(seat)));
}
