/** Saying why a move or a march stopped short. */

import { describe, isDetection, nameOf } from "../client/wording.js";
import { distance } from "./map/geometry.js";
import { inParty, listed, titleOf, tokenOf } from "./things.js";

/** @import {SceneEvent} from "../client/protocol.js" */
/** @import {Point, Scene} from "./types.js" */

/** The longest step of a move, in feet. */
const STEP = 5;

/**
 * @param {Scene} scene As it is after the move. @param {string[]} movers Those that halted.
 * @param {SceneEvent[]} events The move's own. @param {boolean} isGm
 */
export function haltMessage(scene, movers, events, isGm) {
  /** @param {SceneEvent} event */
  const isCause = (event) =>
    isDetection(event) || event.type === "detection-held"
      ? movers.includes(event.observer)
      : event.type === "trap-sprung" && movers.includes(event.token ?? "");
  /** What a trigger showed them further back did not stop them. @param {SceneEvent} event */
  const wasEarlier = (event) =>
    isDetection(event) && distance(event.observer_at, tokenOf(scene, event.observer)?.at ?? event.observer_at) > STEP;
  const told = describe(events).filter((sentence) =>
    sentence.events.some((event) => isCause(event) && !wasEarlier(event) && !isSettled(scene, event)),
  );
  const reasons = [...told.map(({ text }) => text), ...haltingTriggers(scene, events, "the move")];
  // A player may also have been stopped by a wall in the dark, or by meeting someone.
  const why =
    reasons.length || !isGm
      ? reasons
      : trapAhead(scene, Object.fromEntries(movers.map((id) => [id, tokenOf(scene, id)?.at])));
  if (movers.length > 2 && movers.every((id) => inParty(scene, id)))
    return ["The party stops short.", ...why].join(" ");
  const who = listed(movers.map((id) => titleOf(scene, id)));
  return [`${who} ${movers.length > 1 ? "stop" : "stops"} short.`, ...why].join(" ");
}

/** Whether it tells of a held find that no longer waits, as when it has since come into plain view. @param {Scene} scene @param {SceneEvent} event */
export const isSettled = (scene, event) =>
  event.type === "detection-held" &&
  !scene.held?.some(({ observer, subject }) => observer === event.observer && subject === event.subject);

/** Those whom triggers put elsewhere in the scene. @param {SceneEvent[]} events */
export const movedByTriggers = (events) =>
  events.flatMap((event) => (event.type === "trigger-fired" ? (event.moved ?? []) : []));

/** @param {Scene} scene @param {SceneEvent[]} events @param {string} what What they halt. */
export function haltingTriggers(scene, events, what) {
  const fired = events.flatMap((event) => (event.type === "trigger-fired" ? event.trigger : []));
  return scene.triggers
    .filter((trigger) => fired.includes(trigger.id) && trigger.do.some((action) => action.type === "halt"))
    .map(({ id }) => `The trigger “${titleOf(scene, id)}” halts ${what}.`);
}

/** Stopping before a known trap makes no event. @param {Scene} scene @param {Record<string, Point | undefined>} places Where each stops. */
export function trapAhead(scene, places) {
  const known = Object.entries(places).flatMap(([id, at]) => {
    return scene.objects
      .filter(({ kind, armed = true }) => kind === "trap" && armed)
      .filter((trap) => scene.awareness[id]?.[trap.id] && at && distance(at, trap.at) <= STEP + (trap.trigger ?? 2.5));
  });
  const names = [...new Set(known)].map(({ id }) => nameOf(scene, id));
  return names.length ? [`The next step would spring ${listed(names)}.`] : [];
}
