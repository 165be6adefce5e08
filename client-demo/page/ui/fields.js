/** Forms from a list of fields. Each edit is reported as a JSON Merge Patch, in which null clears. */

import { nameFrom } from "../../client/wording.js";
import { button, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { draftsOf } from "./drafts.js";
import { plainWords } from "./faults.js";
import { readFaces, readFeet, readNumber, readNumbers } from "./numbers.js";

/** @import {Drafts, Edit} from "./drafts.js" */
/** @import {IconName} from "./icons.js" */

/**
 * @typedef {object} Field
 * @property {string} key A dotted path into the values.
 * @property {string} label
 * @property {"text" | "prose" | "number" | "toggle" | "choice" | "choices" | "words" | "numbers" | "faces" | "pairs" | "button"} kind
 * @property {[any, string][]} [options] Values and their labels, for `choice` and `choices`.
 * @property {any} [fallback] What holds while the field is unset.
 * @property {string} [blank] What to show while it is unset.
 * @property {string} [hint]
 * @property {(event: any) => unknown} [press] What a `button` does. It has no value of its own.
 * @property {IconName} [icon] A `button`'s.
 * @property {{label: string, icon: IconName, press: (event: any) => unknown}} [beside] A small button after its control.
 * @property {boolean} [wide]
 * @property {boolean} [required]
 * @property {boolean} [eager] It is reported as it is typed, and not only when the box is left.
 */

const MIXED = "Mixed";

/** @param {Field} field */
const isLength = ({ key, label }) => /\(ft\b|^Feet\b/.test(label) || key.startsWith("senses.");

/** @param {Field["kind"]} kind */
const maker =
  (kind) =>
  /** @param {string} key @param {string} label @param {Partial<Field>} [more] @returns {Field} */
  (key, label, more) => ({ key, label, kind, ...more });

export const text = maker("text");
export const prose = maker("prose");
export const number = maker("number");
export const toggle = maker("toggle");
export const words = maker("words");
export const numbers = maker("numbers");
export const faces = maker("faces");

/** @param {string} key @param {string} label @param {(string | [any, string])[]} options @param {Partial<Field>} [more] @returns {Field} */
export function choice(key, label, options, more) {
  const labelled = options.map((option) => (Array.isArray(option) ? option : [option, plainWords(option)]));
  return { key, label, kind: "choice", options: /** @type {[any, string][]} */ (labelled), ...more };
}

/** @type {typeof choice} */
export const choices = (key, label, options, more) => choice(key, label, options, { kind: "choices", ...more });

/** Apply a JSON Merge Patch to a copy. @param {any} target @param {any} patch @returns {any} */
export function merge(target, patch) {
  if (typeof patch !== "object" || Array.isArray(patch)) return patch;
  const merged = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else merged[key] = merge(merged[key], value);
  }
  return merged;
}

/** @param {Field[]} specs @param {any} values @param {(patch: any) => unknown} edit */
export const fields = (specs, values, edit) => sharedFields(specs, [values], ([patch]) => edit(patch));

/**
 * One form for several things. A field in which they differ is shown as mixed, and an edit gives a patch for each.
 * @param {Field[]} specs @param {any[]} things @param {(patches: any[]) => unknown} edit
 */
export function sharedFields(specs, things, edit) {
  if (!specs.length) return null;
  /** @param {any} thing @param {Field} field */
  const valueIn = (thing, { key }) => key.split(".").reduce((within, name) => within?.[name], thing);
  const valuesOf = (/** @type {Field} */ field) => things.map((thing) => valueIn(thing, field));
  /** @param {any} thing @param {Edit[]} edits */
  const patchFor = (thing, edits) => {
    /** @type {any} */
    const patch = {};
    for (const [field, change] of edits) {
      const names = field.key.split(".");
      let within = patch;
      for (const name of names.slice(0, -1)) within = within[name] ??= {};
      within[names[names.length - 1]] = change(valueIn(thing, field));
    }
    return patch;
  };
  /** @param {Element} element */
  const draws = (element) => {
    const drafts = draftsOf(element);
    drafts.follow(specs, valuesOf, (edits) => edit(things.map((thing) => patchFor(thing, edits))));
    return specs.map((field) => row(field, valuesOf(field), drafts));
  };
  return h(".fields", { key: specs[0].key, draws });
}

/** @param {Field} field @param {any[]} values @param {Drafts} drafts */
function row(field, values, drafts) {
  const { key, label, kind } = field;
  if (kind === "button") return h(".wide", { key }, button(field.icon ?? null, label, field.press ?? null));
  const help = [trouble(field, drafts), field.hint && h("small", null, field.hint)];
  const shown = values.map((value) =>
    kind === "toggle" ? Boolean(value ?? field.fallback) : (value ?? field.fallback),
  );
  const mixed = new Set(shown.map(format)).size > 1;
  if (kind === "toggle") {
    const onchange = (/** @type {any} */ { target: { checked } }) => drafts.edit(field, () => checked, checked);
    const box = h("input", { type: "checkbox", checked: drafts.of(field)?.shown ?? (!mixed && shown[0]), onchange });
    return h("label.toggle.wide", { key }, box, h("span", null, label, mixed && h("em.mixed", null, " (mixed)"), help));
  }
  if (kind === "choices") {
    return h(
      ".field.wide",
      { key, role: "group", "aria-label": label },
      h("span", null, label),
      pills(field, shown, drafts),
      help,
    );
  }
  const wide = field.wide || (field.hint?.length ?? 0) > 44 || kind === "prose" || kind === "pairs";
  const control = (kind === "choice" ? select : input)(field, mixed ? undefined : values[0], mixed, drafts);
  const labelled = h("label", null, h("span", null, label), control);
  const { beside } = field;
  const body = beside
    ? h(".with-button", null, labelled, iconButton(beside.icon, beside.label, beside.press))
    : labelled;
  return h(".field", { key, class: wide && "wide" }, body, help);
}

/** Why a field is not saved, and a way back to what is. @param {Field} field @param {Drafts} drafts */
function trouble(field, drafts) {
  const { state, problem } = drafts.of(field) ?? {};
  if (problem === undefined) return null;
  const putBack = h("button", { type: "button", onclick: () => drafts.set(field, undefined) }, "Put it back");
  return h(
    "small.problem",
    null,
    problem && h("span", { role: "alert" }, problem),
    state === "waiting" && [" Not saved until the fields agree. ", putBack],
    state === "refused" && [" Not saved. ", putBack],
  );
}

/** Each is added to, or taken from, every one of the lists. @param {Field} field @param {(any[] | undefined)[]} lists @param {Drafts} drafts */
function pills(field, lists, drafts) {
  const all = (field.options ?? []).map(([value, label]) => {
    const count = lists.filter((list) => list?.includes(value)).length;
    const on = count === lists.length;
    /** @param {any[]} list */
    const change = (list) => (on ? list.filter((other) => other !== value) : [...new Set([...list, value])]);
    const onclick = () => drafts.edit(field, (list) => change(list ?? field.fallback ?? []));
    return h("button.pill", { type: "button", "aria-pressed": on || (count > 0 && "mixed"), onclick }, label);
  });
  return h(".pills", null, all);
}

/** @param {Field} field @param {any} value @param {boolean} mixed @param {Drafts} drafts */
function select(field, value, mixed, drafts) {
  const { required, fallback } = field;
  const options = [...(field.options ?? [])];
  if (fallback === undefined && (!required || value == null)) options.unshift([null, field.blank ?? "None"]);
  const saved = mixed ? MIXED : (value ?? fallback ?? null);
  if (!options.some(([option]) => option === saved))
    options.push([saved, typeof saved === "string" ? nameFrom(saved, "No longer here") : String(saved)]);
  const { shown = saved, problem } = drafts.of(field) ?? {};
  const onchange = (/** @type {any} */ event) => {
    const chosen = options[event.target.selectedIndex]?.[0];
    return drafts.edit(field, () => chosen, chosen);
  };
  const list = options.map(([option, label]) =>
    h("option", { value: option ?? "", disabled: mixed && option === MIXED }, label),
  );
  const marks = { "aria-label": field.label, "aria-invalid": problem !== undefined };
  return h("select", { value: shown ?? "", required, onchange, ...marks }, list);
}

/** @param {Field} field @param {any} value @param {boolean} mixed @param {Drafts} drafts */
function input(field, value, mixed, drafts) {
  const { kind, required, fallback } = field;
  /** @param {string} typed @param {boolean} finished */
  const enter = (typed, finished) => {
    const change = (/** @type {any} */ before) => (typed.trim() ? parse(field, typed.trim(), before) : null);
    try {
      change(value);
    } catch (error) {
      const problem = `${field.label}: ${Object(error).message}`;
      return finished && drafts.set(field, { state: "unreadable", shown: typed, problem });
    }
    return drafts.edit(field, change, typed);
  };
  const oninput = (/** @type {any} */ { target }) => {
    const entered = field.eager && enter(target.value, false);
    if (field.eager || drafts.of(field)) drafts.set(field, { state: "typing", shown: target.value });
    return entered;
  };
  const { shown = format(value), problem } = drafts.of(field) ?? {};
  const props = {
    value: shown,
    placeholder: mixed ? MIXED : (field.blank ?? format(fallback)),
    required,
    "aria-invalid": problem !== undefined,
    oninput,
    onchange: (/** @type {any} */ { target }) => enter(target.value, true),
    // Text that is typed back to how it began is no change to the browser.
    onblur: (/** @type {any} */ { target }) => drafts.of(field)?.state === "typing" && enter(target.value, true),
  };
  return kind === "prose" ? h("textarea", { ...props, rows: 3 }) : h("input", { ...props, autocomplete: "off" });
}

/** @param {any} value @returns {string} */
function format(value) {
  if (value == null) return "";
  if (typeof value !== "object") return String(value);
  return (Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join(": "))).join(", ");
}

/** @param {Field} field @param {string} typed @param {any} before */
function parse(field, typed, before) {
  const { kind } = field;
  if (kind === "number") return isLength(field) ? readFeet(typed) : readNumber(typed);
  if (kind === "numbers") return readNumbers(typed);
  if (kind === "faces") return readFaces(typed);
  const parts = typed.split(/\s*,\s*/).filter(Boolean);
  if (kind === "words") return parts;
  if (kind !== "pairs") return typed;
  const pairs = parts.map((part) => {
    const [, name, value = ""] = /^(.+?)\s*[:=]\s*(.+)$/.exec(part) ?? [];
    if (!name) throw new Error(`Write “${part}” as a name, a colon and a value.`);
    return [name, /^[\d\s.+−-]+$/.test(value) ? readNumber(value) : value];
  });
  return Object.fromEntries([...Object.keys(before ?? {}).map((name) => [name, null]), ...pairs]);
}
