/** Reading a creature's name as it is typed: with a count before it, or with a slip in it. */

import { slipsBetween } from "../../ui/spelling.js";

/** @import {GmState} from "../state.js" */

/** As in "5 gob". */
export const COUNT_FIRST = /^\s*(\d+)\s*[x×]?(?:\s+|$)/i;
const MOST_SLIPS = 2;
const SHORTEST_GUESSED = 4;
const MOST_COMPARED = 100;

/**
 * The name that was probably meant by one that matches nothing. Its first two letters must be right.
 * @param {GmState} gm @param {string} typed @param {string} ruleset @returns {Promise<string | undefined>}
 */
export async function nearName(gm, typed, ruleset) {
  if (typed.length < SHORTEST_GUESSED) return undefined;
  const { creatures } = await gm.call("find-creatures", { text: typed.slice(0, 2), ruleset, limit: MOST_COMPARED });
  return creatures
    .map(({ name }) => ({ name, slips: slipsBetween(typed.toLowerCase(), name.toLowerCase()) }))
    .filter(({ slips }) => slips <= MOST_SLIPS)
    .sort((a, b) => a.slips - b.slips)[0]?.name;
}
