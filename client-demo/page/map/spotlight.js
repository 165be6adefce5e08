/** Draws the eye to a find: a line from each observer, and a ring where the thing was. */

import { isDetection } from "../../client/wording.js";
import { INK } from "./pen.js";

/** @import {SceneEvent} from "../../client/protocol.js" */
/** @import {Board} from "./board.js" */
/** @import {Pen} from "./pen.js" */

const PULSE_MS = 1200;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {Pen} pen @param {readonly SceneEvent[]} events @param {number[]} [dash] */
export function drawFinds(pen, events, dash) {
  const radius = Math.max(12, pen.camera.zoom * 3.4);
  for (const { at, observer_at } of events.filter(isDetection)) {
    if (!at) continue;
    pen.stroke([observer_at, at], `${INK.night}90`, 5);
    pen.stroke([observer_at, at], INK.gold, 2, dash);
    pen.disc(observer_at, 3, { fill: INK.gold });
    pen.disc(at, radius, { fill: `${INK.gold}40`, edge: INK.gold, width: 2, dash });
  }
}

export class Spotlight {
  /** @type {readonly SceneEvent[]} */
  events = [];
  #since = 0;

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
  }

  /** @param {readonly SceneEvent[]} events */
  shine(events) {
    this.events = events;
    this.#since = performance.now();
    this.board.redraw();
  }

  /** Keep up with an update: a find takes the light, and any other move leaves the last one behind. @param {SceneEvent[]} events */
  follow(events) {
    if (events.some(({ type }) => type === "undone")) this.shine([]);
    else if (events.some((event) => isDetection(event) || event.type === "token-moved")) this.shine(events);
  }

  /** @param {Pen} pen */
  draw(pen) {
    drawFinds(pen, this.events);
    const progress = (performance.now() - this.#since) / PULSE_MS;
    if (progress >= 1 || calm.matches) return;
    pen.context.globalAlpha = 1 - progress;
    for (const { at } of this.events.filter(isDetection)) {
      if (at) pen.disc(at, pen.camera.zoom * 3.4 + 50 * Math.sqrt(progress), { edge: INK.gold, width: 3 });
      this.board.redraw();
    }
    pen.context.globalAlpha = 1;
  }
}
