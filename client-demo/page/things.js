/** Looking things up in a snapshot, and what to call them. */

import { nameFrom, nameOf, numberedName } from "../client/wording.js";

/** @import {Item, PlacedToken, Scene, Token} from "./types.js" */

export const KINDS = /** @type {const} */ (["tokens", "lights", "objects", "zones", "walls"]);

/** Caches what `make` gives for each object. @template {object} K, V @param {(key: K) => V} make */
export function memo(make) {
  /** @type {WeakMap<K, V>} */
  const known = new WeakMap();
  return (/** @type {K} */ key) => {
    if (!known.has(key)) known.set(key, make(key));
    return /** @type {V} */ (known.get(key));
  };
}

const byId = memo((/** @type {{id: string}[]} */ list) => new Map(list.map((thing) => [thing.id, thing])));

/** @param {Scene} scene @param {string} id */
export function itemOf(scene, id) {
  const kind = KINDS.find((each) => byId(scene[each]).has(id));
  return kind && /** @type {Item} */ ({ kind, thing: byId(scene[kind]).get(id) });
}

/** @param {Scene} scene @param {string} id */
export const tokenOf = (scene, id) => /** @type {PlacedToken | undefined} */ (byId(scene.tokens).get(id));

/** @param {Token} token @returns {token is PlacedToken} */
export const isPlaced = (token) => Boolean(token.at);

/** @param {Token} token */
export const isHiding = (token) => token.hide != null && token.hide !== false;

/** Whether it carries a light that is on. @param {Token} token */
export const isLit = ({ light }) => Boolean(light) && light?.on !== false;

/** @param {Token} token */
export const groupOf = (token) => token.group ?? token.id;

const partyAmong = memo((/** @type {Token[]} */ tokens) => {
  const groups = new Set(["party", ...tokens.filter((token) => token.mine || token.seats?.length).map(groupOf)]);
  return tokens.filter((token) => groups.has(groupOf(token))).filter(isPlaced);
});

/** The group named `party`, and every group in which a seat holds a token. @param {Scene} scene */
export const partyOf = (scene) => partyAmong(scene.tokens);

/** @param {Scene} scene @param {string} id */
export const inParty = (scene, id) => byId(partyOf(scene)).has(id);

/** The name of the group that most of the heroes are in, for a trigger to wait for. @param {Scene} scene */
export function partyGroup(scene) {
  const heroes = scene.tokens.filter((token) => token.character || inParty(scene, token.id));
  const names = heroes.flatMap((token) => token.group ?? []);
  const size = (/** @type {string} */ group) => names.filter((name) => name === group).length;
  return groupsOf(scene).reduce((most, group) => (size(group) > size(most) ? group : most), "party");
}

/** The groups that have a name. @param {Scene} scene */
export const groupsOf = (scene) => [...new Set(scene.tokens.flatMap((token) => token.group ?? []))].sort();

/** A name for a heading, a list or the map. @param {Scene} scene @param {string} id @returns {string} */
export function titleOf(scene, id) {
  const numbered = numberedName(scene, id);
  if (numbered) return numbered;
  const item = itemOf(scene, id);
  if (!item) {
    const { name, part_of } = scene.triggers.find((trigger) => trigger.id === id) ?? {};
    return name ?? (part_of && itemOf(scene, part_of) ? titleOf(scene, part_of) : nameFrom(id, "Something"));
  }
  const { kind, thing } = item;
  if (thing.name) return thing.name;
  if (kind === "lights" || kind === "zones") return nameFrom(id, kind === "lights" ? "A light" : "A zone");
  const name = kind === "walls" && !thing.door ? "a wall" : nameOf(scene, id);
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** @param {{id: string, name?: string | null}} scene A snapshot, or an entry in the list of scenes. */
export const sceneTitle = ({ id, name }) => name ?? nameFrom(id, "Unnamed scene");

/** @param {{id: string, name?: string | null}} creature One that is not looked up in a scene. */
export const creatureTitle = ({ id, name }) => name ?? nameFrom(id, "A creature");

/**
 * Ids with their names, for a list of choices. Those that share a name are counted off.
 * @template {{id: string}} T @param {T[]} things @param {(thing: T) => string} title @returns {[string, string][]}
 */
export function countedOff(things, title) {
  const counts = new Map();
  return things.map((thing) => {
    const name = title(thing);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return [thing.id, count > 1 ? `${name} (${count})` : name];
  });
}

/** The same, for things in a scene. @param {Scene} scene @param {{id: string}[]} things */
export const named = (scene, things) => countedOff(things, ({ id }) => titleOf(scene, id));

const and = new Intl.ListFormat("en-GB");

/** As in "Mira, Wren and Bram". @param {string[]} names */
export const listed = (names) => and.format(names);

/** As in "Mira, Wren and 3 more". @param {number} most @param {string[]} names */
export const listedUpTo = (most, names) =>
  listed(names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names);

/** The kind and the number in a name such as "Goblin 12". @param {string} name */
function numbered(name) {
  const [, kind, number] = /^(?:(?:an?|the) )?(\S.*?)\s+(\d+)$/i.exec(name.trim()) ?? [];
  return kind ? { kind: kind.toLowerCase(), number } : undefined;
}

/** For each kind of numbered creature, its first letter, and a second where another kind has the same first. */
const lettersOfKinds = memo((/** @type {Scene} */ scene) => {
  const kinds = new Set(scene.tokens.flatMap(({ id }) => numbered(titleOf(scene, id))?.kind ?? []));
  /** @type {Map<string, string>} */
  const marks = new Map();
  for (const kind of [...kinds].sort()) {
    const [first, ...rest] = kind.replace(/\s/g, "");
    const rivals = [...kinds].filter((other) => other !== kind && other.startsWith(first));
    const seconds = rivals.length
      ? [
          ...kind
            .split(/\s+/)
            .slice(1)
            .map(([letter]) => letter),
          ...rest,
        ]
      : [];
    const taken = new Set(marks.values());
    const free = seconds.map((second) => first.toUpperCase() + second).find((mark) => !taken.has(mark));
    marks.set(kind, free ?? first.toUpperCase());
  }
  return marks;
});

/** @param {string} name @param {Scene} [scene] Its kinds are told apart, as in "Go1" and "Gr1". */
export function initials(name, scene) {
  const { kind = "", number } = numbered(name) ?? {};
  const ofKind = number && scene && lettersOfKinds(scene).get(kind);
  if (ofKind) return ofKind + number;
  const words = name
    .replace(/^(an?|the) /i, "")
    .trim()
    .split(/\s+/);
  const letters = words.length > 1 ? words.map((word) => [...word][0]) : [...(words[0] ?? "")];
  return (letters[0] ?? "?").toUpperCase() + ((words.length > 1 ? letters.at(-1)?.toUpperCase() : letters[1]) ?? "");
}

/** An id that reads like `name`, numbered if that is `taken`. @param {string} name @param {(id: string) => unknown} taken */
export function freshId(name, taken) {
  const stem =
    name
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 40) ?? "thing";
  let id = stem;
  for (let n = 2; taken(id); n++) id = `${stem}-${n}`;
  return id;
}
