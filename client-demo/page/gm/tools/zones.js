/** The tool that draws zones: a rectangle by a drag, or any shape corner by corner. */

import { bounds, distance } from "../../map/geometry.js";
import { BuildTool } from "./build.js";

/** @import {Drag, Keys, Point} from "../../types.js" */

export class ZoneTool extends BuildTool {
  /** @param {Point} point @param {Keys} keys */
  async tap(point, keys) {
    const corner = this.snap(point, keys);
    if (!this.points.some((earlier) => distance(earlier, corner) < 0.01)) {
      this.points = [...this.points, corner];
      return;
    }
    if (this.points.length < 3) throw new Error("A zone needs at least three corners.");
    await this.#close();
  }

  doubleTap() {
    return this.points.length >= 3 && this.#close();
  }

  /** A finger pans, as does any drag between one corner and the next. @param {Point} from @param {Keys & {pointerType: string}} press @returns {Drag | undefined} */
  grab(from, press) {
    if (press.pointerType === "touch" || this.points.length) return undefined;
    const start = this.snap(from, press);
    let end = start;
    return {
      move: (to, keys) => {
        this.cancel(); // Or it would snap to the corners of its own outline.
        end = this.snap(to, keys);
        this.points = rectangle(start, end);
        this.next = this.points[0];
      },
      drop: () => {
        if (start[0] !== end[0] && start[1] !== end[1]) return this.#close();
        this.cancel();
        // A click that slipped is still a click.
        if (distance(start, end) < 0.01) return this.tap(from, press);
        throw new Error("Drag from one corner of the zone to the opposite one.");
      },
    };
  }

  async #close() {
    const polygon = this.points;
    this.cancel();
    this.gm.select([await this.add("zones", { polygon })]);
  }
}

/** Its four corners, from two opposite ones. @param {Point} a @param {Point} b @returns {Point[]} */
function rectangle(a, b) {
  const [[left, top], [right, bottom]] = bounds([a, b]);
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
}
