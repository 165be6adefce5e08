/** What a trap can do besides stopping its victim. Each is the actions of a trigger that is part of the trap. */

import { groupsOf, partyOf } from "../../things.js";
import { choice, text } from "../../ui/fields.js";
import { asWritten } from "./causes.js";
import { misspelling } from "./placeholders.js";
import { fill, fits } from "./shapes.js";

/** @import {Trigger} from "../../../client/protocol.js" */
/** @import {Json, Scene} from "../../types.js" */
/** @import {GmState} from "../state.js" */

/** It carries through a few closed doors, and wakes sleepers within half of that. */
export const BELL = [
  { type: "noise", token: "{observer}", range: 300, text: "An alarm bell rings." },
  { type: "whisper", text: "{observer} sets off an alarm. A bell rings!" },
];

/** @param {string} name */
const letOut = (name) => [{ type: "apply-effect", name, object: "{subject}" }];

/** In a shape, `$name` stands for a setting. @type {Record<string, {label: string, shape: Json[], effect?: string}>} */
const TRAP_EFFECTS = {
  stop: { label: "Just stops them", shape: [] },
  alarm: { label: "Rings an alarm", shape: BELL },
  fog: { label: "Lets out fog", shape: letOut("fog-cloud"), effect: "fog-cloud" },
  darkness: { label: "Lets out darkness", shape: letOut("darkness"), effect: "darkness" },
  drop: {
    label: "Drops them to another floor",
    shape: [{ type: "transfer", tokens: ["{observer}"], to: "$to", at: "$at", without_stats: true }],
  },
  call: { label: "Calls in a group", shape: [{ type: "call-in", group: "$group", toward: "{subject}" }] },
  tell: { label: "Tells them something", shape: [{ type: "whisper", text: "$text" }] },
};

/** The trigger that is part of a trap or a zone. @param {Scene} scene @param {string} id */
export const triggerOf = (scene, id) => scene.triggers.find(({ part_of }) => part_of === id);

/** The settings that would write this trigger. `does` is "custom" if none would. @param {Trigger | undefined} trigger @returns {Json} */
export function settingsOf(trigger) {
  for (const [does, { shape }] of Object.entries(TRAP_EFFECTS)) {
    const settings = { does };
    if (fits(shape, trigger?.do ?? [], settings)) return settings;
  }
  return { does: "custom" };
}

/** Whether any of a group are out of play. @param {Scene} scene @param {string} name */
export const isWaiting = (scene, name) => scene.tokens.some(({ group, staged }) => staged && group === name);

/** Groups outside the party, those with creatures out of play first. @param {Scene} scene */
export function reserves(scene) {
  return groupsOf(scene)
    .filter((name) => partyOf(scene).every(({ group }) => group !== name))
    .sort((a, b) => Number(isWaiting(scene, b)) - Number(isWaiting(scene, a)));
}

/** The choice of what it does, and the field that goes with that. @param {GmState} gm @param {Json} settings */
export function effectFields(gm, { does }) {
  /** @type {[string, string][]} */
  const options = Object.entries(TRAP_EFFECTS)
    .filter(([key, { effect }]) => !effect || key === does || gm.effects.some(({ name }) => name === effect))
    .map(([key, { label }]) => [key, label]);
  if (does === "custom") options.push([does, "What its trigger says"]);
  const groups = asWritten(reserves(gm.scene));
  return [
    choice("does", "When sprung", options, { required: true, wide: true }),
    ...(does === "call" ? [choice("group", "Group", groups, { required: true, blank: "Choose…", wide: true })] : []),
    ...(does === "tell" ? [text("text", "Words", { blank: "What they are told", wide: true })] : []),
  ];
}

/** What has yet to be filled in or put right, if anything. @param {Json} settings */
export function stillNeeded({ does, group, text }) {
  if (does === "call" && !group) return "Choose the group that it calls in. Place its creatures first.";
  if (does !== "tell") return "";
  return text ? misspelling(text) : "Type the words that they are told.";
}

/** The entry of `put` for a trap's trigger. Nothing, if it just stops them. @param {GmState} gm @param {string} trap @param {Json} settings */
export function triggerFor(gm, trap, settings) {
  const actions = fill(TRAP_EFFECTS[settings.does].shape, settings);
  const id = triggerOf(gm.scene, trap)?.id ?? gm.freshId(`${trap} sprung`, [trap]);
  const when = { event: "trap-sprung", subject: trap };
  return actions.length ? { id, part_of: trap, fires: "always", when, do: actions } : undefined;
}
