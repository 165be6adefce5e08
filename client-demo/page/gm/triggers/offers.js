/** What the editor offers, given all that has been chosen so far. What it shows is what it saves. */

import { capital, plainWords } from "../../ui/faults.js";
import { ACTION_FORMS, recognise } from "./action-forms.js";
import { canHappen, causeFields, hasToken, rulesHave, subjectKinds } from "./causes.js";
import { causeLabel, mention } from "./sentences.js";

/** @import {Json} from "../../types.js" */
/** @import {Field} from "../../ui/fields.js" */
/** @import {GmState} from "../state.js" */
/** @import {Template} from "./templates.js" */

/** Who and What stay in their places, even with nobody to choose. */
const ALWAYS_SHOWN = ["observer", "subject"];

/** @param {unknown} value @returns {any[]} */
const each = (value) => (value == null ? [] : [value].flat());
/** @param {Field} field @param {unknown} value */
const has = ({ options }, value) => !options || options.some(([option]) => option === value);

/**
 * A form's fields, and its values without those that an earlier choice has ruled out. What was `written` before the
 * editor opened stays on offer, so that saving an old trigger never changes it unasked.
 * @param {(values: Json) => Field[]} fieldsFor @param {Json} given @param {Json} written
 * @param {(value: any, key: string) => string} label
 * @returns {{fields: Field[], values: Json}}
 */
function settle(fieldsFor, given, written, label) {
  const fields = fieldsFor(given).flatMap((field) => {
    if (!field.options) return field;
    const old = each(written[field.key]).filter((value) => !has(field, value));
    /** @type {[any, string][]} */
    const options = [
      ...field.options,
      ...old.map((value) => /** @type {[any, string]} */ ([value, label(value, field.key)])),
    ];
    return options.length || field.required || ALWAYS_SHOWN.includes(field.key) ? { ...field, options } : [];
  });
  const ruledOut = Object.keys(given).find((key) => given[key] != null && !fields.some((field) => field.key === key));
  const odd = fields.find((field) => each(given[field.key]).some((value) => !has(field, value)));
  const key = ruledOut ?? odd?.key;
  if (!key) return { fields, values: given };
  const rest =
    odd?.key === key && odd.kind === "choices" ? given[key].filter((/** @type {any} */ v) => has(odd, v)) : undefined;
  return settle(fieldsFor, { ...given, [key]: rest }, written, label);
}

/** The fields that choose among the scene's things. */
export const OF_THINGS = [
  "observer",
  "subject",
  "zone",
  "id",
  "token",
  "tokens",
  "wall",
  "object",
  "thing",
  "toward",
  "stairs",
  "who",
];

/** What to call a value that is no longer on offer. @param {GmState} gm */
const labeller = (gm) => (/** @type {any} */ value, /** @type {string} */ key) => {
  if (key === "event") return causeLabel(value);
  if (key === "to" || /^\{\w+\}$/.test(value)) return "As it was";
  if (OF_THINGS.includes(key)) return capital(mention(gm.scene, value));
  return key.endsWith("group") ? value : plainWords(value);
};

/** @param {GmState} gm @param {Json} when @param {Json} [written] */
export function offerCause(gm, when, written = {}) {
  const same = written.event === when.event;
  /** @param {Json} values */
  const fieldsFor = (values) => causeFields(gm, { ...values, event: when.event });
  const { fields, values } = settle(fieldsFor, when, same ? written : { event: when.event }, labeller(gm));
  // A condition that was written elsewhere, and has no field here.
  const kept = Object.entries(same ? written : {}).filter(([key]) => !fields.some((field) => field.key === key));
  return { fields, values: /** @type {Json} */ ({ ...values, ...Object.fromEntries(kept) }) };
}

/** One action's form. It `works` if this cause, scene and rules have all that it needs. @param {GmState} gm @param {Json} when @param {string} form @param {Json} [given] @param {Json} [written] */
export function offerAction(gm, when, form, given = {}, written = {}) {
  const { shape, start, fields: fieldsOf, needs } = ACTION_FORMS[form];
  const cause = { event: when.event, token: hasToken(when.event), subjects: subjectKinds(gm.scene, when) };
  /** @param {Json} values */
  const fieldsFor = (values) => fieldsOf?.(gm, cause, values) ?? [];
  const { fields, values } = settle(fieldsFor, { ...start, ...given }, written, labeller(gm));
  const canFill = fields.every(({ options, required }) => !required || options?.length !== 0);
  return { fields, values, works: canFill && rulesHave(gm, shape.type) && (needs?.(gm, cause) ?? true) };
}

/** @param {GmState} gm @param {Json} when */
export const offeredActions = (gm, when) =>
  Object.keys(ACTION_FORMS).filter((form) => offerAction(gm, when, form).works);

/** Whether all that it fills in is on offer here. @param {GmState} gm @param {Template} template */
export function templateWorks(gm, { when, do: actions }) {
  /** @param {Json} given @param {{values: Json}} offer */
  const isWhole = (given, { values }) => Object.keys(given).every((key) => given[key] == null || values[key] != null);
  return (
    canHappen(gm, when.event) &&
    isWhole(when, offerCause(gm, when)) &&
    actions.map(recognise).every((known) => {
      const offer = known && offerAction(gm, when, known.form, known.values);
      return offer?.works && isWhole(known?.values ?? {}, offer);
    })
  );
}
