/**
 * What the GM and each player are told of an update. Nothing here touches Foundry.
 *
 * The events arrive in the GM's form. A player's sentences are made from copies that hold only listed fields, and from
 * a snapshot that names only that player's own tokens, so a field that is added later cannot leak.
 */

import { describe, isDetection } from "../../client/wording.js";

/** @import { SceneEvent, Snapshot } from "../../client/protocol.js" */

const ROUTINE = ["attack-made", "trigger-fired", "custom", "undone"];

/** @param {readonly SceneEvent[]} events @param {Snapshot} snapshot */
export function linesForGm(events, snapshot) {
  // Each blow in a fight is heard again by all who are out of sight.
  const skipped = events.some(({ type }) => type === "attack-made") ? [...ROUTINE, "presence-sensed"] : ROUTINE;
  const told = events.filter(({ type }) => !skipped.includes(type));
  // For a thing with no name, the label is its id, and Foundry's ids mean nothing to a reader.
  const unlabelled = told.map((event) => (isDetection(event) ? { ...event, label: undefined } : event));
  return describe(unlabelled, snapshot);
}

/**
 * @param {readonly SceneEvent[]} events
 * @param {Snapshot} snapshot
 * @param {Set<string>} own The ids of the player's tokens.
 * @returns {{ text: string }[]}
 */
export function linesForPlayer(events, snapshot, own) {
  const told = events.flatMap((event) => retell(event, snapshot, own) ?? []);
  if (!told.length) return [];
  const found = new Set(told.map((event) => (event.type === "hidden-object-detected" ? event.subject : undefined)));
  for (const event of told) if (event.type === "trap-sprung") found.add(event.object);
  const known = {
    ...snapshot,
    tokens: snapshot.tokens.filter(({ id }) => own.has(id)),
    objects: snapshot.objects.filter(({ id }) => found.has(id)).map((object) => ({ ...object, name: null })),
    walls: snapshot.walls.filter(({ id }) => found.has(id)).map((wall) => ({ ...wall, name: null })),
  };
  return describe(told, known).map(({ text }) => ({ text }));
}

/**
 * Whether a player's tokens see a hider, or are on its side.
 * @param {Snapshot} snapshot
 * @param {Set<string>} own
 * @param {Snapshot["tokens"][number]} hider
 */
export function perceives(snapshot, own, hider) {
  if (own.has(hider.id)) return true;
  return snapshot.tokens.some(({ id, group, staged }) => {
    if (!own.has(id) || staged) return false;
    return (group && group === hider.group) || snapshot.awareness[id]?.[hider.id] === "seen";
  });
}

/** @param {SceneEvent} event @param {Snapshot} snapshot @param {Set<string>} own @returns {SceneEvent | undefined} */
function retell(event, snapshot, own) {
  if (isDetection(event)) {
    const { type, observer, subject, level, sense, cause, observer_at } = event;
    const creature = level === "seen" ? snapshot.tokens.find(({ id }) => id === subject) : undefined;
    const label = creature && (creature.label || "Creature");
    if (own.has(observer)) return { type, observer, subject, level, sense, cause, observer_at, label, first: false };
  } else if (event.type === "presence-sensed") {
    const { type, observer, cause, text } = event;
    if (own.has(observer)) return { type, observer, cause, text };
  } else if (event.type === "creature-hid" || event.type === "creature-unhid") {
    if (own.has(event.token)) return { type: event.type, token: event.token };
  } else if (event.type === "trap-sprung") {
    const { type, object, token, at } = event;
    if (token && own.has(token)) return { type, object, token, at };
  } else if (event.type === "whisper") {
    if (event.token && own.has(event.token)) return { type: event.type, text: event.text };
  }
  return undefined;
}
