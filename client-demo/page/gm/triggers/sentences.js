/** When a trigger fires, in words. */

import { itemOf, titleOf } from "../../things.js";
import { plainWords } from "../../ui/faults.js";
import { CAUSES, NARROWED_BY } from "./cause-words.js";

/** @import {When} from "../../../client/protocol.js" */
/** @import {Json, Scene} from "../../types.js" */
/** @import {GmState} from "../state.js" */

/** @type {[string, string][]} */
export const HOW_OFTEN = [
  ["once-per-token", "Once for each creature"],
  ["once", "Only once"],
  ["always", "Every time"],
];
/** @type {Json} */ const LIGHTS = { bright: "bright light", dim: "dim light", dark: "darkness" };
/** @type {Json} */ const VERDICTS = { reveal: "reveals it", hint: "gives a hint", deny: "denies it" };
/** @type {Json} */ const UNNAMED = { WHO: "someone", WHAT: "something", ZONE: "a zone" };

/** A cause with no conditions, for a list of them: "Someone enters a zone". @param {string} event */
export const causeLabel = (event) => plainWords(CAUSES[event].replace(/WHO|WHAT|ZONE/g, (word) => UNNAMED[word]));

/** A thing that a trigger names, which may have left the scene. @param {Scene} scene @param {string} id */
export const mention = (scene, id) =>
  itemOf(scene, id) || scene.triggers.some((trigger) => trigger.id === id)
    ? titleOf(scene, id)
    : "something no longer here";

/** Each condition as a clause. @type {Record<Exclude<keyof When, "event" | "hiding_too">, (value: any, gm: GmState, when: Json) => string>} */
const CONDITIONS = {
  observer: (id, { scene }) => `it is ${mention(scene, id)}`,
  group: (name) => `they are in “${name}”`,
  subject: (id, { scene }) => `it is about ${mention(scene, id)}`,
  subject_group: (name, _, { event }) =>
    `${CAUSES[event].includes("WHAT") ? "the other one is" : "they are"} in “${name}”`,
  zone: (id, { scene }) => `they stand in ${mention(scene, id)}`,
  distance: (feet) => `they are within ${feet} ft`,
  alert: (alert) => `they are now ${alert}`,
  state: (state) => `the door is now ${state}`,
  verdict: (verdict) => `the GM ${VERDICTS[verdict]}`,
  name: (name, { effects }, { event }) =>
    event === "custom"
      ? `the event is called “${name}”`
      : `the effect is ${effects.find((each) => each.name === name)?.title ?? plainWords(name)}`,
  light: (light) => `they stand in ${LIGHTS[light]}`,
  level: (level, { system }) => `their awareness of it is “${system?.words[/** @type {"seen"} */ (level)] ?? level}”`,
  tag: (tag, _, { event }) => `${/WHO.*WHAT/.test(CAUSES[event]) ? "either one" : "it"} is tagged “${tag}”`,
  difficulty: (total) => `they are sharp enough for ${total}`,
};

/**
 * A cause with every one of its conditions: "anyone in “party” enters the hall, if they stand in dim light".
 * @param {GmState} gm @param {Json} when
 */
export function causeInWords(gm, when) {
  const { scene } = gm;
  const left = new Set(Object.keys(CONDITIONS).filter((key) => when[key] != null));
  /** Words for a condition that the first clause has a place for. @param {string} key @param {(value: any) => string} words */
  const take = (key, words) => left.delete(key) && words(when[key]);
  const thing = (/** @type {string} */ id) => mention(scene, id);
  const member = (/** @type {string} */ group) => `anyone in “${group}”`;
  /** @type {Record<string, () => string | false>} */
  const places = {
    WHO: () => take("observer", thing) || take("group", member) || UNNAMED.WHO,
    WHAT: () => take("subject", thing) || take("subject_group", member) || UNNAMED.WHAT,
    ZONE: () => take("zone", thing) || UNNAMED.ZONE,
    near: () => take("distance", (feet) => `within ${feet} ft of`),
    "changes its alert": () => take("alert", (alert) => `becomes ${alert}`),
  };
  const clause = CAUSES[when.event].replace(/WHO|WHAT|ZONE|near|changes its alert/g, (word) => places[word]() || word);
  const rest = Object.entries(CONDITIONS).flatMap(([key, words]) => (left.has(key) ? words(when[key], gm, when) : []));
  if (NARROWED_BY.hiding_too.includes(when.event) && !when.hiding_too) rest.unshift("the other one is not hiding");
  const cause = when.hiding_too ? `${clause}, hiding or not` : clause;
  return rest.length ? `${cause}, if ${rest.join(" and ")}` : cause;
}
