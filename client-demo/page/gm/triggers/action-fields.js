/** The fields that the forms of actions share. Each offers only what the trigger's cause can supply. */

import { groupsOf } from "../../things.js";
import { choice, choices, number, prose, text } from "../../ui/fields.js";
import { asWritten, byName, guardsOf, hasSubject, thingsOf } from "./causes.js";

/** @import {Field} from "../../ui/fields.js" */
/** @import {GmState} from "../state.js" */
/** @import {Kind} from "./causes.js" */
/** What an action can work on: whether someone sets it off, and what its subject can be. @typedef {{event: string, token: boolean, subjects: Kind[]}} Cause */

export const NEEDED = { required: true, blank: "Choose…" };

/** @param {boolean} offered @param {string} value @param {string} label @returns {[string, string][]} */
const only = (offered, value, label) => (offered ? [[value, label]] : []);
/** @param {Cause} cause */
const concerned = ({ token }) => only(token, "{observer}", "Whoever set it off");
/** @param {Cause} cause */
const theirGroup = ({ token }) => only(token, "{group}", "Their whole group");
/** Things of these kinds: those that the cause is about, and then the scene's. @param {GmState} gm @param {Cause} cause @param {Kind[]} kinds */
export const things = ({ scene }, cause, kinds) => [
  ...(kinds.includes("token") ? concerned(cause) : []),
  ...only(
    cause.subjects.some((kind) => kinds.includes(kind)),
    "{subject}",
    "What they found or neared",
  ),
  ...byName(scene, thingsOf(scene, kinds)),
];
/** @param {GmState} gm @param {Cause} cause */
export const creature = (gm, cause) => choice("token", "Creature", things(gm, cause, ["token"]), NEEDED);
/** @param {GmState} gm @param {Cause} cause */
export const travellers = ({ scene }, cause) =>
  choice("who", "Send", [...concerned(cause), ...theirGroup(cause), ...byName(scene, scene.tokens)], NEEDED);
/** @param {Cause} cause */
export function hearers({ token, subjects }) {
  /** @type {[string, string][]} */
  const options = [
    ...only(token, "token", "Its player"),
    ...only(token, "group", "Its whole group"),
    ...only(subjects.includes("token"), "subject", "The other one’s player"),
    ["everyone", "Every player"],
    ["gm", "Only me"],
  ];
  return choice("to", "To", options, { ...(token ? { fallback: "token" } : NEEDED), wide: true });
}
/** @param {Cause} cause */
export function whisperWords({ event, token }) {
  const names = [
    token && "{observer} for the name of whoever set it off, such as the hero who walked in",
    hasSubject(event) && "{subject} for the name of what they found or neared",
  ].filter(Boolean);
  const hint = names.length ? `Write ${names.join(", or ")}. Players read only names that they know.` : undefined;
  return prose("text", "Words", { required: true, hint });
}
/** @param {string} label @param {string} yes @param {string} no */
export const either = (label, yes, no) =>
  choice(
    "flag",
    label,
    [
      [true, yes],
      [false, no],
    ],
    NEEDED,
  );
/** @param {GmState} gm @param {Cause} cause */
export const door = (gm, cause) => choice("wall", "Door", things(gm, cause, ["door", "secret door"]), NEEDED);
export const NOISE = [
  number("range", "Carries (ft)", { fallback: 60 }),
  text("text", "Hearers are told", { wide: true }),
];
/** @param {GmState} gm @param {Cause} cause @param {string} label @param {{id: string}[]} [among] */
export const creatures = ({ scene }, cause, label, among = scene.tokens) =>
  choices("tokens", label, [...concerned(cause), ...theirGroup(cause), ...byName(scene, among)], { required: true });
/** @param {GmState} gm @param {Cause} cause @param {string} label @param {Partial<Field>} more */
export const group = ({ scene }, cause, label, more) =>
  choice("group", label, [...theirGroup(cause), ...asWritten(groupsOf(scene))], more);
/** @param {GmState} gm @param {Cause} cause @param {Partial<Field>} [more] */
export const guards = ({ scene }, cause, more) =>
  choice("group", "Guards of", [...theirGroup(cause), ...asWritten(groupsOf({ ...scene, tokens: guardsOf(scene) }))], {
    blank: "Every group",
    ...more,
  });
/** @param {GmState} gm */
export const hasGuards = ({ scene }) => guardsOf(scene).length > 0;
/** @param {GmState} gm @param {Cause} cause */
export const toward = (gm, cause) =>
  choice("toward", "Heading for", things(gm, cause, ["token", "object"]), { blank: "Nowhere" });
export const ALERT = choice("alert", "Make them", ["calm", "suspicious", "alarmed"], NEEDED);
/** @param {GmState} gm @param {"token" | "spot"} place */
export function effect({ system }, place) {
  const fitting = (system?.effects ?? []).filter(({ on }) => place === "token" || on.includes(place));
  const options = fitting.map(({ name, title }) => /** @type {[string, string]} */ ([name, title]));
  return [choice("name", "Effect", options, NEEDED), number("seconds", "Lasts (seconds)", { blank: "As usual" })];
}
