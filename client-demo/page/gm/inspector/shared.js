/** What the settings of several kinds of thing have in common. Each works on one thing or on many. */

import { groupOf, partyOf } from "../../things.js";
import { button } from "../../ui/controls.js";
import { choice, choices, number, sharedFields } from "../../ui/fields.js";
import { LIGHTS, patchFor, presetOf } from "../presets.js";

/** @import {Item, Json, Token} from "../../types.js" */
/** @import {Presets} from "../presets.js" */
/** @import {GmState} from "../state.js" */
/** @typedef {(patches: Json[]) => unknown} PutEach */

export const CONCEALMENT = number("concealment", "Concealment", { blank: "GM’s word" });
export const NOTICE = number("notice", "Found within (ft)", { blank: "30" });

/** Saves a patch to each of these things, as one step to undo. @param {GmState} gm @param {Item[]} items @returns {PutEach} */
export function putEach(gm, items) {
  return (patches) => {
    /** @type {Record<string, Json[]>} */
    const lists = {};
    for (const [i, { kind, thing }] of items.entries()) {
      lists[kind] ??= [];
      lists[kind].push({ ...patches[i], id: thing.id });
    }
    return gm.send("put", lists);
  };
}

/** @param {Presets} presets @param {Json[]} things @param {PutEach} put */
export function presetChoice(presets, things, put) {
  const field = choice("preset", "Kind", Object.keys(presets), { blank: "Custom", required: true, wide: true });
  return sharedFields(
    [field],
    things.map((thing) => ({ preset: presetOf(presets, thing) })),
    ([{ preset }]) => preset && put(things.map(() => patchFor(presets, preset))),
  );
}

/** The light that each carries. @param {Token[]} tokens @param {PutEach} put */
export function carriesChoice(tokens, put) {
  return sharedFields(
    [choice("carried", "Carries", Object.keys(LIGHTS), { blank: "No light", wide: true })],
    tokens.map(({ light }) => ({ carried: light && (presetOf(LIGHTS, light) ?? "Custom") })),
    (patches) => put(patches.map(({ carried }) => ({ light: carried && patchFor(LIGHTS, carried) }))),
  );
}

/** The conditions in force, of those that the rules name or that any of them has. @param {GmState} gm @param {Token[]} tokens */
export function conditionsField(gm, tokens) {
  const offered = new Set([...gm.conditions, ...tokens.flatMap(({ conditions }) => conditions ?? [])]);
  return choices("conditions", "In force", [...offered].sort());
}

/** @param {GmState} gm @param {{id: string}[]} things */
export function revealButton(gm, things) {
  const groups = [...new Set(partyOf(gm.scene).map(groupOf))];
  const commands = things.flatMap(({ id }) => groups.map((group) => ({ type: "reveal", subject: id, group })));
  return commands.length > 0 && button("eye", "Reveal to the party", () => gm.send("batch", { commands }));
}
