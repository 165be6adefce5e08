/** The GM's usual tool: select, drag, swing doors and switch lights. */

import { INK } from "../../map/pen.js";
import { pick, pointsOf } from "../../map/pick.js";
import { bounds, distance, middle } from "../../map/plane.js";
import { ringToken } from "../../map/tokens.js";
import { Walk } from "../../map/walk.js";
import { KINDS, titleOf } from "../../things.js";
import { refresh } from "../../ui/refresh.js";
import { drawOutline, Shift } from "./shift.js";
import { WhatIf } from "./what-if.js";

/** @import {Pen} from "../../map/pen.js" */
/** @import {Drag, Item, Json, Keys, Point, Tool} from "../../types.js" */
/** @import {Desk} from "../desk.js" */

const HANDLE_PIXELS = 9;

/** @implements {Tool} */
export class Pointer {
  /** @type {Walk | Shift | undefined} */ #plan;
  /** @type {[Point, Point] | undefined} */ #box;
  /** @type {Item | undefined} */ #hovered;
  #dragging = false;

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    this.whatIf = new WhatIf(desk);
  }

  get hint() {
    if (this.#plan)
      return this.#dragging ? "Let go to move · Alt jumps there · Esc cancels" : "Enter moves · Esc cancels";
    const { kind, thing } = this.#hovered ?? {};
    if (!thing) return "";
    if (kind === "lights") return "Click to switch on or off · Drag to move · Right-click to edit";
    if (this.#hovered && swings(this.#hovered)) return "Click to open or close · Right-click to edit";
    return `${titleOf(this.desk.scene, thing.id)} · Click to select${kind === "tokens" ? " · Drag to walk" : ""}`;
  }

  get confirm() {
    return this.#plan && (() => this.#commit());
  }

  /** @param {Point | undefined} point */
  hover(point) {
    const item = point && this.#under(point);
    if (item?.thing === this.#hovered?.thing) return;
    this.#hovered = item;
    this.desk.board.element.classList.toggle("pointing", Boolean(item));
    refresh();
  }

  /** @param {Point} point @param {Keys} keys @returns {Drag | undefined} */
  grab(point, { shiftKey }) {
    const plan = this.#planAt(point);
    if (!plan && !shiftKey) return undefined;
    if (!plan) {
      return {
        move: (to) => {
          this.#box = bounds([point, to]);
        },
        drop: () => this.#selectBox(),
      };
    }
    return {
      move: (to, keys) => {
        this.#plan = plan;
        this.#dragging = true;
        plan.teleport = keys.altKey;
        plan.drag(to, keys);
        this.whatIf.ask(plan.command);
      },
      drop: () => this.#commit(),
    };
  }

  /** @param {Point} point @param {Keys} keys */
  async tap(point, { shiftKey }) {
    const { desk } = this;
    const item = this.#under(point);
    if (!item) return desk.select(shiftKey ? desk.selection : []);
    const { id } = item.thing;
    if (shiftKey) desk.toggle(id);
    else if (item.kind === "lights") await desk.put("lights", id, { on: item.thing.on === false });
    else if (item.kind !== "walls" || !swings(item)) desk.select([id]);
    else await desk.send("set-door", { wall: id, state: item.thing.door === "open" ? "closed" : "open" });
  }

  /** @param {Point} point */
  inspect(point) {
    const item = this.#under(point);
    this.desk.select(item ? [item.thing.id] : []);
  }

  /** @param {Point} way */
  step(way) {
    const { selected } = this.desk;
    if (!selected.length) return undefined;
    this.#plan ??= this.#planFor(selected, selected[0]);
    const end = this.#plan.step(way);
    this.whatIf.ask(this.#plan.command);
    return end;
  }

  cancel() {
    const busy = Boolean(this.#plan ?? this.#box);
    this.#plan = this.#box = undefined;
    this.#dragging = false;
    this.whatIf.ask(undefined);
    return busy;
  }

  /** @param {Pen} pen */
  draw(pen) {
    for (const item of this.desk.selected) item.kind === "tokens" ? ringToken(pen, item.thing) : drawOutline(pen, item);
    this.#plan?.draw(pen);
    this.whatIf.draw(pen);
    if (!this.#box) return;
    const [from, to] = this.#box;
    pen.stroke([from, [to[0], from[1]], to, [from[0], to[1]], from], INK.text, 1, [4, 4]);
  }

  /** @param {Point} point */
  #under(point) {
    return pick(this.desk.scene, point, this.desk.board.camera.zoom);
  }

  /** Walls and zones move only once selected, so that a crowded map can still be panned. @param {Point} point */
  #planAt(point) {
    const { scene, selected, selection, board } = this.desk;
    const [only] = selected;
    if (selected.length === 1 && pointsOf(only).length > 1) {
      const corner = pointsOf(only).findIndex((each) => distance(each, point) * board.camera.zoom < HANDLE_PIXELS);
      if (corner >= 0) return new Shift(scene, selected, only, point, corner);
    }
    const item = this.#under(point);
    if (!item) return undefined;
    if (selection.includes(item.thing.id)) return this.#planFor(selected, item, point);
    return pointsOf(item).length > 1 ? undefined : this.#planFor([item], item, point);
  }

  /** @param {Item[]} items @param {Item} lead @param {Point} [held] */
  #planFor(items, lead, held) {
    const { scene } = this.desk;
    return items.length === 1 && lead.kind === "tokens"
      ? new Walk(scene, lead.thing)
      : new Shift(scene, items, lead, held);
  }

  async #commit() {
    /** @type {Json | undefined} */
    const command = this.#plan?.command;
    this.cancel();
    if (!command) return;
    const result = await this.desk.send(/** @type {"move"} */ (command.type), command);
    if (result.halted) this.desk.tell(`${titleOf(this.desk.scene, command.token)} stops short.`);
  }

  /** The tokens in the box or, if it holds none, everything else in it. */
  #selectBox() {
    if (!this.#box) return;
    const [from, to] = this.#box;
    const centre = middle(from, to);
    /** @param {Point} point */
    const inside = (point) => [0, 1].every((axis) => Math.abs(point[axis] - centre[axis]) <= to[axis] - centre[axis]);
    const [tokens, ...others] = KINDS.map((kind) =>
      this.desk.scene[kind].filter((thing) => pointsOf(/** @type {Item} */ ({ kind, thing })).every(inside)),
    );
    this.desk.select((tokens.length ? tokens : others.flat()).map(({ id }) => id));
  }
}

/** Whether a click opens or shuts it. A locked or secret door is selected instead, so that a slip gives nothing away. @param {Item} item */
function swings({ kind, thing }) {
  return kind === "walls" && (thing.door === "open" || (thing.door === "closed" && !thing.secret));
}
