/** What can set a trigger off in this scene, under its rules, and the conditions that can narrow each cause. */

import { groupOf, groupsOf, itemOf, named, tokenOf } from "../../things.js";
import { plainWords } from "../../ui/faults.js";
import { choice, number, text, toggle } from "../../ui/fields.js";
import { otherScenes } from "../dialogs/scene.js";
import { CAUSES, NARROWED_BY, SUBJECT_KINDS } from "./cause-words.js";
import { causeLabel } from "./sentences.js";

/** @import {Json, Scene} from "../../types.js" */
/** @import {Field} from "../../ui/fields.js" */
/** @import {GmState} from "../state.js" */
/** @typedef {"token" | "object" | "secret door" | "door" | "light" | "zone" | "trigger"} Kind */

/** @type {Record<Kind, (scene: Scene) => {id: string}[]>} */
const THINGS = {
  token: (scene) => scene.tokens,
  object: (scene) => scene.objects,
  "secret door": (scene) => scene.walls.filter(({ door, secret }) => door && secret),
  door: (scene) => scene.walls.filter(({ door, secret }) => door && !secret),
  light: (scene) => scene.lights,
  zone: (scene) => scene.zones,
  trigger: (scene) => scene.triggers,
};
/** Where the server's word for a subject is not one of those. @type {Record<string, Kind[]>} */
const WIDER = {
  door: ["secret door", "door"],
  wall: ["secret door", "door"],
  thing: ["token", "object", "secret door", "door", "light", "zone"],
};
/** @type {Record<string, string>} */
const OBJECT_KINDS = { "trap-sprung": "trap", "stairs-barred": "stairs" };
const OF_GUARDS = ["alert-changed", "guard-stuck"];
/** The others with a creature as their subject happen only between groups. */
const AMONG_ALLIES = ["came-within", "attack-made", "alert-changed", "presence-sensed", "custom"];
/** @type {Record<string, string>} */
const WHO_HINTS = { "door-changed": "A door that you work yourself has nobody who set it off." };
/** The levels at which each can happen, if not at all of them. @type {Record<string, string[]>} */
const LEVELS = {
  "hidden-creature-detected": ["aware", "located", "seen"],
  "detection-held": ["aware", "located", "seen"],
  "creature-noticed": ["located", "seen"],
  "hidden-object-detected": ["seen"],
};

/** @param {string} event */
export const hasToken = (event) => CAUSES[event].includes("WHO");

/** What a cause starts as when it is chosen. @param {string} event */
export const usualWhen = (event) => ({ event, ...(NARROWED_BY.hiding_too.includes(event) && { hiding_too: true }) });

/** How often a trigger fires if it does not say. @param {string} event */
export const usualFires = (event) => (hasToken(event) ? "once-per-token" : "once");
/** @param {string} event */
export const hasSubject = (event) => CAUSES[event].includes("WHAT");
/** @param {Scene} scene @param {Kind[]} kinds */
export const thingsOf = (scene, kinds) => kinds.flatMap((kind) => THINGS[kind](scene));
/** @param {Scene} scene */
export const guardsOf = (scene) => scene.tokens.filter(({ duty }) => duty);
const alphabet = new Intl.Collator("en", { numeric: true });
/** Things as choices, with "Door 2" before "Door 10". @param {Scene} scene @param {{id: string}[]} things */
export const byName = (scene, things) => named(scene, things).sort(([, a], [, b]) => alphabet.compare(a, b));
/** @param {string[]} names @returns {[string, string][]} */
export const asWritten = (names) => names.map((name) => [name, name]);
/** A warning, if a trigger waits for a group that has no members. @param {Scene} scene @param {string | null} [name] */
export const nobodyIn = (scene, name) =>
  name && !scene.tokens.some((token) => groupOf(token) === name)
    ? `Nobody in this scene is in the group “${name}”. This cannot fire until someone is.`
    : undefined;
/** @param {GmState} gm @param {string} type A command's or an event's. */
export const rulesHave = ({ system }, type) => !system?.lacks?.includes(type);

/** @param {string} event */
function kindsFor(event) {
  const words = hasSubject(event) ? SUBJECT_KINDS[event].split(/, | or /) : [];
  return /** @type {Kind[]} */ (words.flatMap((word) => WIDER[word] ?? word));
}

/** What the subject can be, for an action to work on. @param {Scene} scene @param {Json} when @returns {Kind[]} */
export function subjectKinds(scene, { event, subject, subject_group }) {
  if (event === "things-removed") return [];
  if (subject) return kindsFor(event).filter((kind) => THINGS[kind](scene).some(({ id }) => id === subject));
  if (subject_group || event === "came-within") return ["token"];
  return kindsFor(event).filter((kind) => kind === "token" || THINGS[kind](scene).length);
}

/** The group that the subject cannot be in. @param {Scene} scene @param {Json} when */
function ownGroup(scene, { event, observer, group }) {
  const token = tokenOf(scene, observer);
  return AMONG_ALLIES.includes(event) ? undefined : token ? groupOf(token) : group;
}

/** @param {Scene} scene @param {Json} when */
function subjectsFor(scene, when) {
  const { event, observer, subject_group } = when;
  const own = ownGroup(scene, when);
  return thingsOf(scene, kindsFor(event)).filter(({ id }) => {
    const item = itemOf(scene, id);
    if (item?.kind === "tokens")
      return id !== observer && groupOf(item.thing) !== own && (!subject_group || item.thing.group === subject_group);
    const wanted = OBJECT_KINDS[event];
    return !subject_group && (!wanted || (item?.kind === "objects" && item.thing.kind === wanted));
  });
}

/** Creatures may come later, but a cause that is about anything else needs one of those. @param {GmState} gm @param {string} event */
export function canHappen(gm, event) {
  const { scene } = gm;
  if (!rulesHave(gm, event)) return false;
  if (CAUSES[event].includes("ZONE")) return scene.zones.length > 0;
  if (OF_GUARDS.includes(event)) return guardsOf(scene).length > 0;
  if (event === "tokens-left") return otherScenes(gm).length > 0;
  if (event.startsWith("effect-")) return gm.effects.length > 0 || event === "effect-ended";
  return !hasSubject(event) || kindsFor(event).includes("token") || subjectsFor(scene, { event }).length > 0;
}

/** @param {GmState} gm */
export const offeredEvents = (gm) => Object.keys(CAUSES).filter((event) => canHappen(gm, event));

/** Whether the editor folds a condition away. @param {Field} field */
export const isRare = ({ key, required }) => !required && ["zone", "light", "level", "tag"].includes(key);

/** The cause and its conditions. Each list leaves out what contradicts those above it. @param {GmState} gm @param {Json} when @returns {Field[]} */
export function causeFields(gm, when) {
  const { scene, system } = gm;
  const { event, group } = when;
  /** @param {string} field */
  const takes = (field) => NARROWED_BY[field].includes(event);
  const [who, what, zoned] = [hasToken(event), hasSubject(event), CAUSES[event].includes("ZONE")];
  /** @type {[string, string][]} */
  const events = offeredEvents(gm).map((event) => [event, causeLabel(event)]);
  /** @type {[string, string][]} */
  const effects = gm.effects.map(({ name, title }) => [name, title]);
  /** @type {[string, string][]} */
  const levels = (LEVELS[event] ?? ["unaware", "aware", "located", "seen"]).map((level) => [
    level,
    plainWords(system?.words[/** @type {"seen"} */ (level)] ?? level),
  ]);
  const zones = byName(scene, scene.zones);
  const actors = OF_GUARDS.includes(event) ? guardsOf(scene) : scene.tokens;
  // The party may not have arrived yet.
  const groups = [...new Set(["party", ...groupsOf(scene)])];
  const theirs = OF_GUARDS.includes(event) ? groupsOf({ ...scene, tokens: actors }) : groups;
  const others = groups.filter((name) => name !== ownGroup(scene, when));
  const members = actors.filter((token) => !group || token.group === group);
  /** @param {string} key @param {string} label @param {string[]} names @param {string} blank */
  const groupChoice = (key, label, names, blank) =>
    choice(
      key,
      label,
      names.map((name) => [name, nobodyIn(scene, name) ? `${name} (nobody here)` : name]),
      { blank, hint: nobodyIn(scene, when[key]) },
    );
  const all = [
    choice("event", "When", events, { required: true, wide: true }),
    takes("hiding_too") && toggle("hiding_too", "Even if the other one is hiding or sneaking"),
    zoned && choice("zone", "Zone", zones, { required: true, blank: "Choose…" }),
    takes("distance") && number("distance", "Within (ft)", { required: true }),
    takes("state") && choice("state", "Now", ["open", "closed", "locked"], { blank: "Any way" }),
    takes("alert") && choice("alert", "Now", ["calm", "suspicious", "alarmed"], { blank: "Any alert" }),
    takes("verdict") && choice("verdict", "With the verdict", ["reveal", "hint", "deny"], { blank: "Any" }),
    takes("name") &&
      (event === "custom" ? text("name", "Event name") : choice("name", "Which effect", effects, { blank: "Any" })),
    who && groupChoice("group", "From the group", theirs, "Any"),
    who && choice("observer", "Who", byName(scene, members), { blank: "Anyone", hint: WHO_HINTS[event] }),
    what && takes("subject_group") && groupChoice("subject_group", "The other one’s group", others, "Any group"),
    what && choice("subject", "What", byName(scene, subjectsFor(scene, when)), { blank: "Anything" }),
    who && number("difficulty", "Passive difficulty", { blank: "None" }),
    who && !zoned && choice("zone", "Inside", zones, { blank: "Anywhere" }),
    who && choice("light", "Standing in", ["bright", "dim", "dark"], { blank: "Any light" }),
    takes("level") && choice("level", "Awareness", levels, { blank: "Any" }),
    // Triggers have no tags, and nor has what is gone.
    (who || event === "things-changed") && text("tag", "Tagged"),
  ];
  return all.filter((field) => field !== false);
}
