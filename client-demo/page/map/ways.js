/** The ways that tokens would take to where they are being sent. The server finds them. */

import { LatestAnswer } from "../store.js";
import { waitBriefly } from "../ui/waiting.js";
import { badgeRadius } from "./fixtures.js";
import { crossing, distance, middle, pathLength, toward } from "./geometry.js";
import { Grid } from "./grid.js";
import { drawNote } from "./labels.js";
import { COLOURS } from "./pen.js";
import { tokenRadius } from "./tokens.js";
import { firstShutDoor, stopsFeet } from "./walls.js";

/** @import {Pen} from "./pen.js" */
/** @import {PageState} from "../state.js" */
/** @import {PlacedToken, Point, Wall} from "../types.js" */
/** @typedef {{token: PlacedToken, stops: Point[], teleport: boolean, leads?: boolean}} Trip One that `leads` a march never jumps a wall. */
/** @typedef {{path: Point[], length: number, door: Wall}} ByDoors `door` is the first shut one. */
/**
 * @typedef {object} Way
 * @property {PlacedToken} token
 * @property {Point[]} path The waypoints after the start.
 * @property {boolean} [teleport]
 * @property {string} [refusal] Why there is no route, so that the path ends in a straight line.
 * @property {Point} [jumpFrom] Where a GM's token meets a wall on that line, and jumps to the end.
 * @property {ByDoors} [byDoors] For the GM, the route that there would be if doors were open.
 * @property {boolean} [leads] Others follow it. With a `refusal`, its path ends before the shut door, or is empty.
 */

/** A drag asks no more often than this, which keeps a player within the server's rate limit. */
const PAUSE_MS = 60;
const NO_ROUTE = ["blocked", "too-large"];

export class WayFinder {
  /** @type {LatestAnswer<Way[]>} */
  #answer = new LatestAnswer("play", { pauseMs: PAUSE_MS });
  #page;
  #asked = "";
  #answered = "";

  /** @param {PageState} page */
  constructor(page) {
    this.#page = page;
  }

  /** The ways for these trips in the scene as it is now, or nothing while the server is being asked. @param {Trip[]} trips */
  find(trips) {
    const answer = this.#answer;
    if (!trips.length) {
      answer.clear();
      return [];
    }
    const asked = JSON.stringify(trips.map(({ token, stops, teleport }) => [token.id, stops, teleport]));
    this.#asked = asked;
    const ways = answer.to([this.#page.version, asked], async () => {
      const found = await Promise.all(trips.map((trip) => wayFor(this.#page, trip)));
      this.#answered = asked;
      return found;
    });
    return answer.isCurrent ? ways : undefined;
  }

  /** Whether what is drawn is for the newest trips. It may be of a moment ago, so that a running clock does not make it blink. */
  get fitsTrips() {
    return this.#answered === this.#asked;
  }

  /** The same, waiting for the answer if need be. @param {Trip[]} trips */
  async settle(trips) {
    const ways = this.find(trips) ?? (await waitBriefly(this.#answer.settled()));
    if (!ways) throw new Error(this.#answer.error || "The scene changed meanwhile, so nothing moved.");
    return ways;
  }

  /**
   * While a newer answer is awaited, the last one stays as a faint line, so that a drag does not flicker.
   * @param {Pen} pen @param {() => void} [between] Draws over the lines and under their labels.
   * @param {{text: string, colour: string}[]} [verdicts] To write over the length.
   */
  draw(pen, between, verdicts) {
    const ways = this.#answer.value ?? [];
    pen.context.globalAlpha = this.fitsTrips ? 1 : 0.4;
    for (const way of ways) drawByDoors(pen, way);
    for (const way of ways) drawLine(pen, way);
    pen.context.globalAlpha = 1;
    between?.();
    if (this.fitsTrips) for (const way of ways) drawLabel(pen, way, verdicts);
  }
}

/** Routed through as many of the stops as it can be, and straight from there. @param {PageState} page @param {Trip} trip @returns {Promise<Way>} */
async function wayFor(page, { token, stops, teleport, leads }) {
  const [via, to] = [stops.slice(0, -1), stops.at(-1)];
  if (!to) return { token, path: [] };
  if (teleport || token.staged) return { token, path: [to], teleport: true };
  try {
    return { token, leads, path: (await page.send("route", { token: token.id, via, to })).path };
  } catch (error) {
    const { code, message } = /** @type {Error & {code: string}} */ (error);
    if (!NO_ROUTE.includes(code)) throw error;
    const { path } = await wayFor(page, { token, stops: via, teleport });
    const straight = { token, path: [...path, to], refusal: message };
    if (page.client.welcome?.role !== "gm") return straight;
    const jumpFrom = firstWall(page, path.at(-1) ?? token.at, to);
    const byDoors = code === "blocked" ? await wayByDoors(page, token, via, to) : undefined;
    const refusal = byDoors ? blameDoor(byDoors) : message;
    if (!leads) return { ...straight, jumpFrom, byDoors, refusal };
    return { token, leads, byDoors, refusal, path: byDoors ? upToDoor(page, token, byDoors) : [] };
  }
}

/** The part of a way that comes before its first shut door. @param {PageState} page @param {PlacedToken} token @param {ByDoors} byDoors */
function upToDoor(page, { at, size = 5 }, { path, door }) {
  const points = [at, ...path];
  const shares = path.map((to, i) => crossing(points[i], to, door.a, door.b));
  const leg = shares.findIndex((share) => share !== undefined);
  const [from, to] = points.slice(leg);
  const short = toward(from, to, Math.max(0, (shares[leg] ?? 0) * distance(from, to) - size / 2));
  const square = new Grid(page.scene.grid).centre(short, size);
  const end = firstWall(page, short, square) ? short : square;
  return distance(at, end) < 0.01 ? [] : [...path.slice(0, leg), end];
}

/** @param {PageState} page @param {PlacedToken} token @param {Point[]} via @param {Point} to @returns {Promise<ByDoors | undefined>} */
async function wayByDoors(page, token, via, to) {
  try {
    const { path, length } = await page.send("route", { token: token.id, via, to, through_doors: true });
    const door = firstShutDoor(page.scene, token, path);
    return door && { path, length, door };
  } catch (error) {
    if (!NO_ROUTE.includes(/** @type {{code: string}} */ (error).code)) throw error;
    return undefined;
  }
}

/** @param {Wall} door */
const stateOf = ({ door }) => (door === "locked" ? "locked" : "shut");

/** @param {ByDoors} byDoors */
function blameDoor({ door, length }) {
  const name = door.name ?? door.label;
  return `The ${stateOf(door)} door ${name ? `“${name}”` : "ringed in red"} is in the way (${Math.round(length)} ft through it)`;
}

/** Where a straight walk first meets a wall. @param {PageState} page @param {Point} from @param {Point} to @returns {Point | undefined} */
function firstWall({ scene }, from, to) {
  const share = scene.walls
    .filter(stopsFeet)
    .reduce((least, { a, b }) => Math.min(least, crossing(from, to, a, b) ?? 1), 1);
  return share < 1 ? [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share] : undefined;
}

/** The command that walks exactly this way. @param {Way} way */
export const moveAlong = ({ token, path, teleport }) => ({ type: "move", token: token.id, path, teleport });

/** @param {Way} way */
export const feetOf = ({ token, path }) => Math.round(pathLength([token.at, ...path]));

/** A few words for the map. @param {Way} way */
export function labelOf(way) {
  if (way.teleport) return "Jump";
  if (way.jumpFrom) return "No way round: jumps";
  if (way.leads && way.refusal) return `${feetOf(way)} ft, to the door`;
  return `${feetOf(way)} ft${way.refusal ? ", straight" : ""}`;
}

/** @param {Pen} pen @param {Way} way */
function drawByDoors(pen, { token, byDoors }) {
  if (!byDoors) return;
  const { path, door } = byDoors;
  pen.stroke([token.at, ...path], `${COLOURS.night}50`, 5);
  pen.stroke([token.at, ...path], `${COLOURS.text}80`, 2);
  pen.disc(middle(door.a, door.b), badgeRadius(pen.camera.zoom) + 6, { edge: COLOURS.foe, width: 3 });
}

/** What is walked by a route is solid, and the rest is broken. @param {Pen} pen @param {Way} way */
function drawLine(pen, { token, path, teleport, refusal, jumpFrom, leads }) {
  const points = [token.at, ...path];
  const broken = teleport || (refusal && !leads);
  const solid = broken ? points.slice(0, -1) : points;
  const turn = jumpFrom ?? solid[solid.length - 1];
  pen.stroke(points, `${COLOURS.night}a0`, 6);
  pen.stroke([...solid, turn], COLOURS.text, 2.5);
  if (broken) {
    const dash = teleport || jumpFrom ? [1, 7] : [7, 7];
    pen.stroke([turn, points[path.length]], jumpFrom ? COLOURS.gold : COLOURS.text, 2.5, dash);
  }
  for (const corner of path) pen.disc(corner, 3.5, { fill: COLOURS.text });
  if (jumpFrom) pen.disc(jumpFrom, 5, { fill: COLOURS.gold, edge: COLOURS.night });
}

/** @param {Pen} pen @param {Way} way @param {{text: string, colour: string}[]} [verdicts] */
function drawLabel(pen, way, verdicts = []) {
  const end = way.path.at(-1);
  const lines = [
    ...verdicts.map((verdict, i) => ({ ...verdict, size: i ? 12 : 15 })),
    { text: labelOf(way), size: 12, colour: way.jumpFrom ? COLOURS.gold : COLOURS.text },
  ];
  if (end) drawNote(pen, lines, end, tokenRadius(way.token, pen.camera.zoom), "above");
  if (!way.byDoors) return;
  const { door } = way.byDoors;
  const style = { colour: COLOURS.foe, right: badgeRadius(pen.camera.zoom) + 10, backdrop: true };
  pen.text(`This door is ${stateOf(door)}`, middle(door.a, door.b), style);
}
