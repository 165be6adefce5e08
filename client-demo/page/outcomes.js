/** How a command went, in words for whoever gave it. */

import { nameOf } from "../client/wording.js";
import { titleOf } from "./things.js";

/** @import {Results} from "../client/protocol.js" */
/** @import {Scene} from "./types.js" */

/** @param {number | null | undefined} total */
const rolled = (total) => (total == null ? "" : ` (${total})`);
const and = new Intl.ListFormat("en-GB");

/** @param {string[]} names */
export const listed = (names) => and.format(names);

/** @param {Scene} scene @param {string} token @param {Results["hide"]} result */
export function hid(scene, token, { hidden, total, summary }) {
  return `${titleOf(scene, token)} ${hidden ? "hides" : "fails to hide"}${summary ? `: ${summary}` : rolled(total)}.`;
}

/** @param {Scene} scene @param {string} token @param {Results["search"]} result */
export function searched(scene, token, { total, found }) {
  const names = [...new Set(found.map(({ subject }) => subject))].map((id) => nameOf(scene, id));
  return `${titleOf(scene, token)} searches${rolled(total)} and finds ${listed(names) || "nothing new"}.`;
}

/** @param {Results["attack"]} result */
export function attacked({ mode, modifiers = [], flat_check, note }) {
  const terms = modifiers.map(({ name, value }) => `${value > 0 ? "+" : ""}${value} for ${name}`);
  const parts = [`Roll the attack ${mode === "normal" ? "normally" : `with ${mode}`}`, ...terms];
  if (flat_check) parts.push(`after a DC ${flat_check} flat check`);
  return `${parts.join(", ")}. ${note ?? ""}`.trim();
}

/** One command's lines, newest first, except that word passed to allies stays under the find. @template {{type: string}} T @param {T[]} lines */
export function newestFirst(lines) {
  return lines.toReversed().sort((a, b) => Number(a.type === "presence-sensed") - Number(b.type === "presence-sensed"));
}
