/** The tool that lays alarms: a zone, and the trigger that rings a bell when one of the party enters it. */

import { distance, rounded } from "../../map/geometry.js";
import { COLOURS } from "../../map/pen.js";
import { partyGroup } from "../../things.js";
import { BELL } from "../triggers/trap-effects.js";
import { BuildTool } from "./build.js";

/** @import {Pen} from "../../map/pen.js" */
/** @import {Keys, Point} from "../../types.js" */

/** Half the width of a tripwire's zone, in feet. */
const WIRE = 0.5;

export class AlarmTool extends BuildTool {
  update() {
    const how = this.choices[this.preset].area ? "Click two opposite corners" : "Click each end of the wire";
    this.hint = `${how} · It rings when one of the party crosses it`;
  }

  /** Two points in a row or a column enclose no area, and so make a wire. @param {Point} a @param {Point} b @returns {Point[]} */
  #outline(a, b) {
    const [[ax, ay], [bx, by]] = [a, b];
    if (this.choices[this.preset].area && ax !== bx && ay !== by) return [a, [bx, ay], b, [ax, by]];
    const [dx, dy] = [ay - by, bx - ax].map((run) => (run * WIRE) / distance(a, b));
    return [rounded(ax + dx, ay + dy), rounded(bx + dx, by + dy), rounded(bx - dx, by - dy), rounded(ax - dx, ay - dy)];
  }

  /** @param {Point} point @param {Keys} keys */
  async tap(point, keys) {
    const { gm } = this;
    const [a] = this.points;
    const b = this.snap(point, keys);
    this.points = a && distance(a, b) >= 0.01 ? [] : [b];
    if (!a || this.points.length) return;
    const { name } = this.choices[this.preset];
    const id = gm.freshId(name);
    const when = { event: "entered-zone", zone: id, group: partyGroup(gm.scene) };
    await gm.send("put", {
      zones: [{ id, name, polygon: this.#outline(a, b) }],
      triggers: [{ id: gm.freshId(`${id} rings`), part_of: id, fires: "once", when, do: [...BELL, { type: "halt" }] }],
    });
    gm.select([id]);
  }

  /** @override @param {Pen} pen */
  draw(pen) {
    const [a] = this.points;
    if (!a || !this.next || distance(a, this.next) < 0.01) return super.draw(pen);
    const outline = this.#outline(a, this.next);
    pen.stroke([...outline, outline[0]], COLOURS.gold, 2, [6, 5]);
  }
}
