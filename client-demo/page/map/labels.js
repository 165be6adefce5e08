/** Writes labels beside tokens, where they cover no token, no badge and no other label. */

import { cutTo } from "../ui/shorten.js";
import { keptWithin } from "./pen.js";

/** @import {Box, Pen} from "./pen.js" */
/** @import {Point} from "../types.js" */

/**
 * @typedef {object} Label
 * @property {Point} at
 * @property {number} radius Of its token, in pixels.
 * @property {string[]} texts Ways to put it, best first.
 * @property {number} size
 * @property {string} [colour]
 */

/** @typedef {{text: string, size: number, colour: string}} Line */

/** Pixels between a token and its label, where its badges and rings go. */
const GAP = 7;
/** How much further out a note may go, in pixels. */
const FURTHER = [0, 20, 40, 60, 80];
const LENGTHS = [24, 12, 6];

/** A name, and ever shorter forms of it. Each keeps what tells "Goblin 2" from "Goblin 3". @param {string} name @param {string} [note] */
export function shortenings(name, note = "") {
  const [, stem = name, number = ""] = name.match(/^(.+?)( \d+)$/) ?? [];
  const forms = LENGTHS.map((length) => cutTo(length, stem) + number);
  return [...new Set([...forms.slice(0, 2).map((form) => form + note), ...forms])];
}

/**
 * Earlier labels choose first. One for which there is no room is left out.
 * @param {Pen} pen @param {Label[]} labels @param {Box[]} beneath What is taken on the layer below.
 */
export function drawLabels(pen, labels, beneath) {
  for (const { at, radius, texts, size, colour } of labels) {
    const [x, y] = pen.camera.toScreen(at);
    const halfHeight = size / 2 + 3;
    for (const text of texts) {
      const halfWidth = pen.labelWidth(text, size) / 2;
      const box = firstFree(
        pen,
        [x, y],
        placesAround(radius + GAP, halfWidth, halfHeight),
        [halfWidth, halfHeight],
        beneath,
      );
      if (!box) continue;
      pen.label(text, at, [box.x - x, box.y - y], size, colour);
      break;
    }
  }
}

/**
 * Lines that must be shown, one over another. They go further out if there is no room beside the place, and failing
 * that over whatever is there.
 * @param {Pen} pen @param {Line[]} lines @param {Point} at @param {number} radius Of what is there, in pixels.
 * @param {"above" | "below"} side Where it is best.
 */
export function drawNote(pen, lines, at, radius, side) {
  const { camera } = pen;
  if (!camera.shows(at, radius)) return;
  const [x, y] = camera.toScreen(at);
  const halfWidth = Math.max(...lines.map(({ text, size }) => pen.labelWidth(text, size))) / 2;
  const halfHeight = lines.reduce((sum, { size }) => sum + size / 2 + 3, 0);
  const places = FURTHER.flatMap((more) => placesAround(radius + GAP + more, halfWidth, halfHeight)).map(
    ([dx, dy]) => /** @type {Point} */ ([dx, side === "above" ? -dy : dy]),
  );
  const box = firstFree(pen, [x, y], places, [halfWidth, halfHeight]) ?? {
    x: keptWithin(x, halfWidth, camera.width),
    y: keptWithin(y + places[0][1], halfHeight, camera.height),
  };
  let top = box.y - halfHeight;
  for (const { text, size, colour } of lines) {
    pen.label(text, at, [box.x - x, top + size / 2 + 3 - y], size, colour);
    top += size + 6;
  }
}

/**
 * The first box at one of these places that is on screen and clear of all that is taken.
 * @param {Pen} pen @param {Point} pixel @param {Point[]} places From that pixel. @param {Point} halves @param {Box[]} [beneath]
 */
function firstFree({ camera, taken }, [x, y], places, [halfWidth, halfHeight], beneath = []) {
  const [across, down] = [0, 1].map((axis) => Math.max(...places.map((place) => Math.abs(place[axis]))));
  const reach = { x, y, halfWidth: across + 2 * halfWidth, halfHeight: down + halfHeight, round: 0 };
  const near = [taken, beneath].flatMap((boxes) => boxes.filter((other) => touches(reach, other)));
  return places
    .map(([dx, dy]) => ({ x: keptWithin(x + dx, halfWidth, camera.width), y: y + dy, halfWidth, halfHeight, round: 0 }))
    .find(
      (box) => box.y === keptWithin(box.y, halfHeight, camera.height) && !near.some((other) => touches(box, other)),
    );
}

/** Each is right against its own token, so that it is not taken for a neighbour's. @param {number} out @param {number} halfWidth @param {number} halfHeight @returns {Point[]} */
function placesAround(out, halfWidth, halfHeight) {
  const [across, down] = [out + halfWidth, out + halfHeight];
  const slid = Math.max(0, halfWidth - out);
  return [
    [0, down],
    [0, -down],
    [across, 0],
    [-across, 0],
    [slid, down],
    [-slid, down],
    [slid, -down],
    [-slid, -down],
  ];
}

/** @param {Box} a @param {Box} b */
function touches(a, b) {
  const across = Math.max(0, Math.abs(a.x - b.x) - a.halfWidth - b.halfWidth);
  const down = Math.max(0, Math.abs(a.y - b.y) - a.halfHeight - b.halfHeight);
  return across ** 2 + down ** 2 < (a.round + b.round + 1) ** 2;
}
