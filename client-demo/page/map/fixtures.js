/** Zones, walls, doors, lights, traps, clues and stairs. Each kind differs by its line or its icon as well as by colour. */

import { memo, titleOf } from "../things.js";
import { bounds, middle, polyline, ringsPath } from "./geometry.js";
import { COLOURS } from "./pen.js";
import { hatchWalls, labelHeights } from "./wall-heights.js";

/** @import {RememberedDoor} from "../../client/protocol.js" */
/** @import {Pen} from "./pen.js" */
/** @import {Scene, Wall, Zone} from "../types.js" */

const STROKES = {
  solid: { colour: "#c9ccd6", dash: [] },
  window: { colour: COLOURS.glass, dash: [1, 5] },
  partial: { colour: "#9cc58a", dash: [7, 6] },
  door: { colour: COLOURS.gold, dash: [] },
  open: { colour: `${COLOURS.gold}90`, dash: [1, 5] },
  secret: { colour: COLOURS.secret, dash: [5, 5] },
};

const OBJECT_COLOURS = { trap: COLOURS.faint, clue: COLOURS.glass, stairs: COLOURS.text };

/** @param {Wall} wall @returns {keyof typeof STROKES} */
function strokeOf({ door, secret, sight = "blocks" }) {
  if (door) return door === "open" ? "open" : secret ? "secret" : "door";
  return sight === "blocks" ? "solid" : sight === "open" ? "window" : "partial";
}

const wallPaths = memo((/** @type {Wall[]} */ walls) => {
  /** @type {Map<keyof typeof STROKES, Path2D>} */
  const paths = new Map();
  for (const wall of walls) paths.set(strokeOf(wall), polyline([wall.a, wall.b], paths.get(strokeOf(wall))));
  return paths;
});

const zonePath = memo((/** @type {Zone} */ zone) => ringsPath([zone.polygon, ...(zone.holes ?? [])]));

/** @param {Zone} zone */
export const zoneCentre = (zone) => middle(...bounds(zone.polygon));

/** The zones that are effects. Each has a badge in its middle. @param {Scene} scene */
export const passingZones = ({ zones, effects = [] }) =>
  zones.filter(({ id }) => effects.some(({ thing }) => thing === id));

/** The zones that have a trigger of their own, and a badge for it. @param {Scene} scene */
export const alarmZones = ({ zones, triggers }) =>
  zones.filter(({ id }) => triggers.some(({ part_of }) => part_of === id));

/** The radius of a door's, a light's or an object's badge, in pixels. @param {number} zoom */
export const badgeRadius = (zoom) => Math.max(4, Math.min(12, zoom * 1.5));

/** @param {number} zoom */
const wallWidth = (zoom) => Math.max(1, Math.min(4, zoom * 0.35));

/** In grey, like the ground that is only remembered. @param {Pen} pen @param {RememberedDoor[]} doors */
export function drawRememberedDoors(pen, doors) {
  const { zoom } = pen.camera;
  for (const { a, b, door } of doors) {
    const kind = door === "open" ? "open" : "door";
    pen.stroke([a, b], COLOURS.faint, wallWidth(zoom), STROKES[kind].dash);
    pen.badge(kind, middle(a, b), badgeRadius(zoom), COLOURS.faint);
  }
}

/** @param {Pen} pen @param {Scene} scene */
export function drawFixtures(pen, scene) {
  const { zoom } = pen.camera;
  for (const zone of scene.zones) drawZone(pen, zone, zone.name ? titleOf(scene, zone.id) : zoneEffects(zone));
  const width = wallWidth(zoom);
  const paths = wallPaths(scene.walls);
  const solid = paths.get("solid");
  if (solid && zoom > 3) pen.stroke(solid, `${COLOURS.night}b0`, width + 4);
  hatchWalls(pen, scene.walls, width);
  for (const [kind, path] of paths) pen.stroke(path, STROKES[kind].colour, width, STROKES[kind].dash);
  const radius = badgeRadius(zoom);
  if (zoom > 2) labelHeights(pen, scene.walls, radius);
  for (const { door, secret, a, b } of scene.walls) {
    if (!door || !pen.camera.shows(middle(a, b), radius)) continue;
    const iconName = door === "locked" ? "lock" : door === "open" ? "open" : "door";
    pen.badge(iconName, middle(a, b), radius, secret ? COLOURS.secret : COLOURS.gold);
    if (secret && zoom > 3)
      pen.text("secret", middle(a, b), { size: 10, colour: COLOURS.secret, down: radius + 10, backdrop: true });
  }
  for (const zone of alarmZones(scene)) {
    pen.stroke(zonePath(zone), `${COLOURS.foe}b0`, 1, [3, 4]);
    pen.badge("bell", zoneCentre(zone), radius, COLOURS.foe);
  }
  for (const zone of passingZones(scene)) pen.badge("hourglass", zoneCentre(zone), radius, COLOURS.gold);
  for (const { at, on = true, darkness } of scene.lights) {
    if (!pen.camera.shows(at, radius)) continue;
    pen.badge(darkness ? "moon" : "flame", at, radius, on ? (darkness ? COLOURS.secret : COLOURS.gold) : COLOURS.faint);
    const slash = (radius * 0.7) / zoom;
    if (!on)
      pen.stroke(
        [
          [at[0] - slash, at[1] + slash],
          [at[0] + slash, at[1] - slash],
        ],
        COLOURS.text,
        1.5,
      );
  }
  for (const { at, kind = "clue", armed = true, trigger = 2.5 } of scene.objects) {
    const live = kind === "trap" && armed;
    if (live)
      pen.disc(at, trigger * zoom, { fill: `${COLOURS.foe}20`, edge: `${COLOURS.foe}b0`, width: 1, dash: [3, 4] });
    pen.badge(kind, at, radius, live ? COLOURS.foe : OBJECT_COLOURS[kind]);
  }
}

/** What a zone does, in a few words. @param {Zone} zone */
export function zoneEffects({ obscures, cover, silence, ambient }) {
  return [obscures && `${obscures} haze`, cover && `${cover} cover`, silence && "silence", ambient]
    .filter(Boolean)
    .join(", ");
}

/** @param {Pen} pen @param {Zone} zone @param {string} name */
function drawZone(pen, zone, name) {
  const colour = zone.obscures ? "#cfd8e6" : zone.cover ? "#9cc58a" : zone.silence ? COLOURS.secret : COLOURS.text;
  const strength = zone.obscures === "heavy" ? "50" : zone.obscures || zone.cover || zone.silence ? "22" : "00";
  pen.fill(zonePath(zone), colour + strength);
  // Pale dashes on dark ones show on a lit floor as well as on a dark one.
  pen.stroke(zonePath(zone), `${COLOURS.night}a0`, 3.5, [4, 5]);
  pen.stroke(zonePath(zone), `${colour}d0`, 1.5, [4, 5]);
  const [from, to] = bounds(zone.polygon);
  if (pen.camera.zoom > 8 && (to[0] - from[0]) * pen.camera.zoom > name.length * 6 + 8) {
    // A thin zone, such as a tripwire, has its badge where the name would go.
    const down = (to[1] - from[1]) * pen.camera.zoom > 56 ? 12 : -16;
    pen.text(name, [middle(from, to)[0], from[1]], { size: 10, down, backdrop: true });
  }
}
