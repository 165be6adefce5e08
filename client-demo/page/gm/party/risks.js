/** Where the risk of a walk lies, drawn along its route, with who may notice and what may be found. */

import { distance, toward } from "../../map/geometry.js";
import { drawNote } from "../../map/labels.js";
import { COLOURS } from "../../map/pen.js";
import { centreOf } from "../../map/pick.js";
import { tokenRadius } from "../../map/tokens.js";
import { itemOf, tokenOf } from "../../things.js";

/** @import {Chances} from "../../../client/protocol.js" */
/** @import {Pen} from "../../map/pen.js" */
/** @import {Point, Scene} from "../../types.js" */
/**
 * Steps in a row that are alike. Once being noticed is certain, the rest are `lost`.
 * @typedef {object} Stretch
 * @property {"safe" | "risky" | "lost"} kind
 * @property {number} from The number of its first step.
 * @property {number} to That of the first step after it.
 * @property {number} risk The chance of first being noticed in it.
 * @property {string[]} observers
 * @property {string} colour
 */

const TONES = { good: COLOURS.party, fair: COLOURS.gold, poor: COLOURS.foe };
/** What rounding leaves of a chance that is really none. */
const NOTHING = 1e-9;
/** A longer step than this, in feet, is a trigger's teleport. */
const LONGEST_STEP = 5.01;
/** Labels that were any closer would overlap. */
const LABEL_PIXELS = 70;

/** @param {number} chance Of going unnoticed. */
export const toneOf = (chance) => (chance >= 0.8 ? "good" : chance >= 0.4 ? "fair" : "poor");

/** Only what is certain reads as 0% or 100%. @param {number} chance */
export function percent(chance) {
  const whole = Math.round(chance * 100);
  if (whole === 0 && chance > NOTHING) return "<1%";
  return whole === 100 && chance < 1 - NOTHING ? ">99%" : `${whole}%`;
}

/** @param {Chances} chances */
export function stretchesOf({ steps }) {
  /** @type {Stretch[]} */
  const stretches = [];
  let left = 1;
  for (const [i, { risk, observers = [] }] of steps.entries()) {
    const kind = risk > NOTHING ? "risky" : left > NOTHING ? "safe" : "lost";
    if (stretches.at(-1)?.kind !== kind) stretches.push({ kind, from: i, to: i, risk: 0, observers: [], colour: "" });
    const stretch = stretches[stretches.length - 1];
    stretch.to = i + 1;
    stretch.risk += risk;
    if (kind === "risky") stretch.observers.push(...observers);
    stretch.colour =
      kind === "safe" ? COLOURS.party : kind === "risky" && stretch.risk < 0.6 ? COLOURS.gold : COLOURS.foe;
    left -= risk;
  }
  return stretches;
}

/** The line shows them as they are, and a glow round it shows the risk if they sneaked. @param {Pen} pen @param {Scene} scene @param {Chances} now @param {Chances} [sneaking] */
export function drawRisks(pen, scene, now, sneaking) {
  const risks = risksOf(now);
  const ifSneaking = sneaking && sneaking.unnoticed > now.unnoticed ? risksOf(sneaking) : [];
  for (const { line } of ifSneaking) pen.stroke(line, `${COLOURS.gold}70`, 26);
  for (const stretch of stretchesOf(now)) {
    const { kind, colour } = stretch;
    const line = lineOf(now, stretch);
    pen.stroke(line, COLOURS.night, kind === "risky" ? 13 : 7);
    pen.stroke(line, colour, kind === "risky" ? 9 : 3.5, kind === "lost" ? [2, 7] : []);
  }
  drawWatchers(pen, scene, [...risks, ...ifSneaking]);
}

/** Mark each risk and each find, with its chance. @param {Pen} pen @param {Scene} scene @param {Chances} now */
export function labelRisks(pen, scene, now) {
  /** @type {Point[]} */
  const labelled = [];
  for (const { at, risk, colour } of risksOf(now)) {
    if (labelled.some((other) => distance(at, other) * pen.camera.zoom < LABEL_PIXELS)) continue;
    labelled.push(at);
    pen.badge("eye", at, 10, colour);
    const words = risk > 1 - NOTHING ? "Noticed here" : `${percent(risk)} risk`;
    drawNote(pen, [{ text: words, size: 12, colour }], at, 10, "below");
  }
  for (const [id, chance] of Object.entries(now.finds)) drawFind(pen, scene, id, chance);
}

/** What to write at the route's end. @param {Chances} chances @param {string} words */
export const verdictOf = ({ unnoticed, exact }, words) => ({
  text: `${exact ? "" : "≈"}${percent(unnoticed)} ${words}`,
  colour: TONES[toneOf(unnoticed)],
});

/** The ground that they cover, which leaves out a teleport. @param {Chances} chances @param {Stretch} stretch */
function lineOf({ steps }, { from, to }) {
  const places = steps.slice(Math.max(0, from - 1), to).map(({ at }) => at);
  const line = new Path2D();
  for (const [i, at] of places.entries()) {
    if (i && distance(places[i - 1], at) <= LONGEST_STEP) line.lineTo(...at);
    else line.moveTo(...at);
  }
  return line;
}

/** The risky stretches, worst first, each with its line and its riskiest step. @param {Chances} chances */
function risksOf(chances) {
  return stretchesOf(chances)
    .filter(({ kind }) => kind === "risky")
    .sort((a, b) => b.risk - a.risk)
    .map((stretch) => {
      const steps = chances.steps.slice(stretch.from, stretch.to);
      const { at } = steps.reduce((worst, step) => (step.risk > worst.risk ? step : worst));
      return { ...stretch, at, line: lineOf(chances, stretch) };
    });
}

/** Ring each observer, and join it to the first of these risks that it has part in. @param {Pen} pen @param {Scene} scene @param {(Stretch & {at: Point})[]} risks */
function drawWatchers(pen, scene, risks) {
  for (const id of new Set(risks.flatMap(({ observers }) => observers))) {
    const [token, risk] = [tokenOf(scene, id), risks.find(({ observers }) => observers.includes(id))];
    if (!token || !risk) continue;
    const radius = tokenRadius(token, pen.camera.zoom) + 6;
    pen.stroke([toward(token.at, risk.at, radius / pen.camera.zoom), risk.at], `${risk.colour}b0`, 1.5, [1, 5]);
    pen.disc(token.at, radius + 2, { edge: `${risk.colour}45`, width: 8 });
    pen.disc(token.at, radius, { edge: risk.colour, width: 2 });
  }
}

/** @param {Pen} pen @param {Scene} scene @param {string} id @param {number} chance */
function drawFind(pen, scene, id, chance) {
  const item = itemOf(scene, id);
  if (!item) return;
  const radius = item.kind === "tokens" ? tokenRadius(item.thing, pen.camera.zoom) + 11 : 16;
  pen.disc(centreOf(item), radius, { edge: COLOURS.secret, width: 2, dash: [4, 4] });
  const line = { text: `${percent(chance)} to find`, size: 11, colour: COLOURS.secret };
  drawNote(pen, [line], centreOf(item), radius, "above");
}
