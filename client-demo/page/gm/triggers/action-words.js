/** What a trigger does, in words. */

import { listed } from "../../things.js";
import { plainWords } from "../../ui/faults.js";
import { cutTo } from "../../ui/shorten.js";
import { ACTION_FORMS, recognise } from "./action-forms.js";
import { mention } from "./sentences.js";

/** @import {Json} from "../../types.js" */
/** @import {GmState} from "../state.js" */

const MOST_LETTERS = 80;
const MOST_NAMES = 4;
const STAND_INS = new Map([
  ["{observer}", "whoever set it off"],
  ["{group}", "their whole group"],
  ["{subject}", "what they found or neared"],
]);
/** @type {Json} */
const HEARERS = {
  token: "their player",
  group: "their whole group",
  subject: "the other one’s player",
  everyone: "every player",
  gm: "you alone",
};
/** The fields that hold a thing's id, or several. */
const THINGS = ["id", "who", "token", "tokens", "wall", "object", "thing", "subject", "toward", "stairs"];
/** What is told of an action that no form fits. */
const TELLING = [...THINGS, "lights", "objects", "zones", "walls", "ids", "group", "name", "text", "to"];

/** @param {string} text */
function quoted(text) {
  const words = text.replace(/\{\w+\}/g, (word) => (STAND_INS.has(word) ? `[${STAND_INS.get(word)}]` : word));
  return `“${cutTo(MOST_LETTERS, words)}”`;
}

/** @param {GmState} gm @param {any[]} things Ids, or the entries of a `put`. */
function names({ scene }, things) {
  const all = things.map((thing) => thing.id ?? thing).map((id) => STAND_INS.get(id) ?? mention(scene, id));
  return listed(
    all.length > MOST_NAMES ? [...all.slice(0, MOST_NAMES - 1), `${all.length - MOST_NAMES + 1} more`] : all,
  );
}

/** @param {GmState} gm @param {string} type The action's. @param {string} key @param {any} value */
function valueInWords(gm, type, key, value) {
  if (key === "conditions") return listed(value.map(plainWords)).toLowerCase() || "none";
  if (key === "condition") return plainWords(value).toLowerCase();
  if (THINGS.includes(key) || Array.isArray(value)) return names(gm, [value].flat());
  if (key === "to" && type === "whisper") return HEARERS[value];
  if (key === "to" && type !== "webhook") return quoted(gm.sceneName(value));
  if (key === "name" && type.endsWith("-effect"))
    return gm.effects.find(({ name }) => name === value)?.title ?? plainWords(value);
  if (key === "group") return STAND_INS.get(value) ?? quoted(value);
  return ["text", "name", "to"].includes(key) ? quoted(value) : String(value);
}

/** An action with what tells it from others: "leave Gate locked". @param {GmState} gm @param {Json} action */
export function actionInWords(gm, action) {
  const { form, values } = recognise(action) ?? { values: action };
  /** @param {string} key @param {unknown} value */
  const words = (key, value) => valueInWords(gm, action.type, key, value);
  /** @param {string} part */
  const isFilled = (part) => [...part.matchAll(/\$(\w+)/g)].every(([, key]) => values[key] != null);
  const says = form ? ACTION_FORMS[form].says : "";
  const sentence = (typeof says === "string" ? says : says(values, gm)).replace(/\[(.*?)\]/g, (_, part) =>
    isFilled(part) ? part : "",
  );
  if (sentence && isFilled(sentence)) return sentence.replace(/\$(\w+)/g, (_, key) => words(key, values[key]));
  const told = TELLING.flatMap((key) => (action[key]?.length ? words(key, action[key]) : []));
  return plainWords(action.type).toLowerCase() + (told.length ? ` (${told.join(", ")})` : "");
}
