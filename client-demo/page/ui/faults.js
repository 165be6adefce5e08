/** A refusal in people's words, and which field of a form it is about. */

/** @import {FieldFault} from "../../client/protocol.js" */

/** A server's message without the backticks that it puts round names. @param {string} message */
export const plainMessage = (message) => message.replaceAll("`", "");

/** `fast-pace` as "Fast pace". @param {unknown} name */
export const plainWords = (name) => capital(String(name).replace(/[-_]/g, " "));

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {unknown} error @returns {FieldFault[]} */
export const faultsOf = (error) => Object(error).faults ?? [];

/** The names in a path. One that picks a thing by its id, as `tokens['mira']` does, is no field. @param {FieldFault} fault */
const namesIn = ({ path }) =>
  path
    .replace(/\w+\[(['"]).*?\1\]/g, "")
    .replace(/\[.*?\]/g, "")
    .split(".")
    .filter(Boolean);

/** Whether a fault is in the field with this dotted key. @param {FieldFault} fault @param {string} key */
export function isIn(fault, key) {
  const [names, own] = [namesIn(fault), key.split(".")];
  return names.includes(own[0]) && names.includes(own[own.length - 1]);
}

/** These hold fields, and have no title on any form. */
const HOLDERS = ["stats", "options", "params", "figures", "document"];

/** @param {FieldFault} fault @param {string} [title] Its field's. By default, one is made from the path. */
export function faultInWords(fault, title) {
  const name = namesIn(fault).at(-1);
  const start = title ?? (name && !HOLDERS.includes(name) && plainWords(name));
  const reason = plainMessage(fault.reason);
  return `${start ? `${start}: ${reason}` : capital(reason)}${/[.?]$/.test(reason) ? "" : "."}`;
}

/** Any failure, for people. @param {unknown} error */
export function errorInWords(error) {
  return capital(plainMessage(error instanceof Error ? error.message : String(error)));
}
