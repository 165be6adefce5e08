/** Tools that add things to the map. */

import { Grid } from "../../map/grid.js";
import { INK } from "../../map/pen.js";
import { pick } from "../../map/pick.js";
import { distance, tidy } from "../../map/plane.js";
import { newCreature } from "../dialogs/creature.js";
import * as presets from "../presets.js";

/** @import {Pen} from "../../map/pen.js" */
/** @import {Json, Keys, Point, Tool} from "../../types.js" */
/** @import {IconName} from "../../ui/icons.js" */
/** @import {Desk} from "../desk.js" */

const MAGNET_PIXELS = 9;

/** @implements {Tool} */
export class Builder {
  /** The points laid so far. @type {Point[]} */ points = [];
  /** Where the next would go. @type {Point | undefined} */ next;

  /**
   * @param {Desk} desk @param {{name: string, sign: IconName, key: string, hint: string}} face
   * @param {presets.Presets} choices
   */
  constructor(desk, face, choices) {
    this.desk = desk;
    this.face = face;
    this.hint = face.hint;
    this.choices = choices;
    this.preset = Object.keys(choices)[0];
  }

  /** To the end of a wall, so that joints close; else to the grid. Shift turns both off. @param {Point} point @param {Keys} keys */
  snap(point, { shiftKey }) {
    if (shiftKey) return tidy(...point);
    const { scene, board } = this.desk;
    const ends = [...this.points, ...scene.walls.flatMap(({ a, b }) => [a, b])];
    return (
      ends.find((end) => distance(end, point) * board.camera.zoom < MAGNET_PIXELS) ?? new Grid(scene.grid).corner(point)
    );
  }

  /** @param {Point | undefined} point @param {Keys} keys */
  hover(point, keys) {
    this.next = point && this.snap(point, keys);
    this.desk.board.redraw();
  }

  cancel() {
    const busy = this.points.length > 0;
    this.points = [];
    this.next = undefined;
    return busy;
  }

  /** @param {Pen} pen */
  draw(pen) {
    const points = this.next ? [...this.points, this.next] : this.points;
    pen.stroke(points, INK.gold, 2, [6, 5]);
    for (const point of points) pen.disc(point, 4, { fill: INK.night, edge: INK.gold, width: 2 });
  }

  /** Add a thing of the chosen preset, and give its id. @param {"walls" | "lights" | "zones" | "objects"} kind @param {Json} place */
  async add(kind, place) {
    // Walls are drawn faster than the server answers, so their ids cannot be counted from the snapshot.
    const mark = kind === "walls" ? ` ${Date.now().toString(36)}` : "";
    const id = this.desk.freshId(this.preset + mark);
    const name = kind === "walls" ? undefined : this.preset;
    await this.desk.put(kind, id, { name, ...this.choices[this.preset], ...place });
    return id;
  }
}

/** Walls run on from click to click. A door is one span. */
class Spans extends Builder {
  /** @param {Point} point @param {Keys} keys */
  async tap(point, keys) {
    const [a] = this.points;
    const b = this.snap(point, keys);
    const finished = a && (distance(a, b) < 0.01 || this.choices === presets.DOORS);
    this.points = finished ? [] : [b];
    if (a && distance(a, b) >= 0.01) await this.add("walls", { a, b });
  }

  inspect() {
    this.cancel();
  }
}

class Zones extends Builder {
  /** @param {Point} point @param {Keys} keys */
  async tap(point, keys) {
    const corner = this.snap(point, keys);
    if (!this.points.some((earlier) => distance(earlier, corner) < 0.01)) return void this.points.push(corner);
    if (this.points.length < 3) throw new Error("A zone needs at least three corners.");
    const polygon = this.points;
    this.cancel();
    this.desk.select([await this.add("zones", { polygon })]);
    this.desk.use(this.desk.pointer);
  }
}

/** Lights and objects. A click on one that is there already selects it. */
class Spots extends Builder {
  /** @param {Point} point @param {Keys} keys */
  async tap(point, keys) {
    const { desk } = this;
    const kind = this.choices === presets.LIGHTS ? "lights" : "objects";
    const there = pick(desk.scene, point, desk.board.camera.zoom);
    desk.select([there?.kind === kind ? there.thing.id : await this.add(kind, { at: this.snap(point, keys) })]);
    desk.use(desk.pointer);
  }

  /** In the middle of a cell, clear of the walls. @param {Point} point @param {Keys} keys */
  snap(point, { shiftKey }) {
    return shiftKey ? tidy(...point) : new Grid(this.desk.scene.grid).centre(point);
  }
}

class Creatures extends Spots {
  /** @param {Point} point @param {Keys} keys */
  async tap(point, keys) {
    newCreature(this.desk, this.snap(point, keys), this.choices[this.preset]);
  }
}

/** @param {Desk} desk */
export function builders(desk) {
  /** @param {typeof Builder} Kind @param {string} name @param {IconName} sign @param {string} key @param {presets.Presets} choices @param {string} hint */
  const tool = (Kind, name, sign, key, choices, hint) => new Kind(desk, { name, sign, key, hint }, choices);
  return [
    tool(Creatures, "Creature", "person", "c", presets.CREATURES, "Click where it stands"),
    tool(
      Spans,
      "Wall",
      "wall",
      "w",
      presets.WALLS,
      "Click each corner, and the last one twice · Shift ignores the grid",
    ),
    tool(Spans, "Door", "door", "d", presets.DOORS, "Click each side of the doorway"),
    tool(Spots, "Light", "flame", "l", presets.LIGHTS, "Click to place it"),
    tool(Zones, "Zone", "zone", "z", presets.ZONES, "Click each corner, then the first again"),
    tool(Spots, "Trap or clue", "trap", "t", presets.OBJECTS, "Click to place it"),
  ];
}
