/** The GM's usual tool: select, drag, march, aim a peek, open doors and switch lights. */

import { haltMessage, movedByTriggers } from "../../halts.js";
import { bounds, distance, middle } from "../../map/geometry.js";
import { COLOURS } from "../../map/pen.js";
import { pick, pointsOf, zoneAt } from "../../map/pick.js";
import { PlannedMove } from "../../map/planned-move.js";
import { ringToken } from "../../map/tokens.js";
import { labelOf, moveAlong, WayFinder } from "../../map/ways.js";
import { peekToward } from "../../peek.js";
import { keep, redraw } from "../../store.js";
import { inParty, KINDS, titleOf, tokenOf } from "../../things.js";
import { isOpening } from "../doors.js";
import { drawFlag, isOnFlag } from "../party/flag.js";
import { OddsOverlay } from "../party/odds.js";
import { canMarch, fileOf, MOST_MARCHERS, marchingParty } from "../party/order.js";
import { Forecast } from "./forecast.js";
import { PlannedDoorMove } from "./planned-door-move.js";
import { PlannedMarch } from "./planned-march.js";
import { drawOutline, PlannedReposition } from "./planned-reposition.js";
import { WhatIfOverlay } from "./what-if.js";

/** @import {Pen} from "../../map/pen.js" */
/** @import {Way} from "../../map/ways.js" */
/** @import {Drag, Item, Json, Keys, Point, Tool} from "../../types.js" */
/** @import {GmState} from "../state.js" */

const HANDLE_PIXELS = 9;

/** @implements {Tool} */
export class SelectTool {
  /** @type {PlannedMove | PlannedReposition | undefined} */ plan;
  /** @type {[Point, Point] | undefined} */ #box;
  /** @type {Item | undefined} */ #hovered;
  #dragging = false;
  #overFlag = false;
  #forecast = new Forecast();
  #ways;
  #whatIf;
  #odds;

  /** @param {GmState} gm */
  constructor(gm) {
    this.gm = gm;
    keep("play", this, "plan");
    this.#ways = new WayFinder(gm);
    this.#whatIf = new WhatIfOverlay(gm);
    this.#odds = new OddsOverlay(gm);
  }

  get hint() {
    if (this.plan) {
      const ways = this.#ways.find(this.plan.trips) ?? [];
      const way = ways.find(({ refusal }) => refusal) ?? ways[0];
      const verb = verbFor(this.plan, way);
      return [
        way?.refusal?.replace(/\.$/, "") ?? (way && labelOf(way)),
        verb && !(this.#dragging && this.#forecast.overflows) && `${this.#dragging ? "Let go" : "Enter"} to ${verb}`,
        this.#dragging && "Alt jumps all the way",
        "Esc cancels",
      ]
        .filter(Boolean)
        .join(" · ");
    }
    if (this.#overFlag) return "Drag to march the whole party · Click to select it";
    const { kind, thing } = this.#hovered ?? {};
    if (!thing) return this.#peeker ? "Click the ground to peek that way · Esc deselects" : "";
    if (kind === "lights") return "Click to switch on or off · Drag to move · Right-click to edit";
    if (this.#hovered && opensOnClick(this.#hovered)) return "Click to open or close · Right-click to edit";
    return `${titleOf(this.gm.scene, thing.id)} · Click to select${kind === "tokens" ? this.#dragHint(thing.id) : ""}`;
  }

  /** @param {string} id A token's. */
  #dragHint(id) {
    const { scene, selection, selected } = this.gm;
    if (selection.includes(id) && selected.length > 1)
      return ` · Drag to ${marchers(selected) ? "march" : "move"} all ${selected.length}`;
    const hasFlag = inParty(scene, id) && marchingParty(scene).length > 1;
    return hasFlag ? " · Drag to walk alone · Drag the Party flag to march everyone" : " · Drag to walk";
  }

  /** The cards that foretell a plan. */
  view() {
    const cards = [!this.#whatIf.isRefused && this.#odds.view(this.#whatIf.halts), this.#whatIf.view()];
    const choices = { confirm: () => this.#commit(), cancel: () => this.cancel() && redraw() };
    return this.#forecast.view(cards, !this.#dragging && choices);
  }

  get confirm() {
    return this.plan && (() => this.#commit());
  }

  /** Ask for the plan's ways and then, with those, what would be noticed. */
  update() {
    const plan = this.plan;
    const ways = this.#ways.find(plan?.trips ?? []);
    if (!ways) return;
    const command = plan && commandFor(plan, ways);
    this.#odds.ask(command && plan && partysWalk(plan, ways[0], command));
    this.#whatIf.ask(command);
  }

  /** @param {Point | undefined} point */
  hover(point) {
    const overFlag = Boolean(point && this.#isOnFlag(point));
    const item = point && !overFlag ? this.#under(point) : undefined;
    if (item?.thing === this.#hovered?.thing && overFlag === this.#overFlag) return;
    [this.#hovered, this.#overFlag] = [item, overFlag];
    this.gm.board.element.classList.toggle("pointing", Boolean(item) || overFlag);
    redraw();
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
        this.plan = plan;
        this.#dragging = true;
        plan.teleport = keys.altKey;
        plan.drag(to, keys);
        this.update();
      },
      drop: () => {
        this.#dragging = false;
        return this.#forecast.overflows ? redraw() : this.#commit();
      },
    };
  }

  /** @param {Point} point @param {Keys} keys */
  async tap(point, { shiftKey }) {
    const { gm } = this;
    if (this.#isOnFlag(point)) return gm.select(marchingParty(gm.scene).map(({ id }) => id));
    const under = this.#under(point);
    if (!under && !shiftKey && this.#peeker) return peekToward(gm, this.#peeker, point);
    const item = under ?? this.#zoneToSelect(point, shiftKey);
    if (!item) return gm.select(shiftKey ? gm.selection : []);
    const { id } = item.thing;
    if (shiftKey) gm.toggle(id);
    else if (item.kind === "lights") await gm.put("lights", id, { on: item.thing.on === false });
    else if (item.kind !== "walls" || !opensOnClick(item)) gm.select([id]);
    else await gm.send("set-door", { wall: id, state: item.thing.door === "open" ? "closed" : "open" });
  }

  /** @param {Point} point */
  inspect(point) {
    const item = this.#under(point) ?? zoneAt(this.gm.scene, point);
    this.gm.select(item ? [item.thing.id] : []);
  }

  /** @param {Point} way */
  step(way) {
    const { selected } = this.gm;
    if (!selected.length) return undefined;
    this.plan ??= this.#planFor(selected, selected[0]);
    return this.plan.step(way);
  }

  cancel() {
    const busy = Boolean(this.plan ?? this.#box);
    this.plan = this.#box = undefined;
    this.#dragging = this.#overFlag = false;
    this.#ways = new WayFinder(this.gm);
    this.#whatIf.ask(undefined);
    this.#odds.ask(undefined);
    return busy;
  }

  /** @param {Pen} pen */
  draw(pen) {
    for (const item of this.gm.selected) item.kind === "tokens" ? ringToken(pen, item.thing) : drawOutline(pen, item);
    const plan = this.plan;
    if (!plan && this.gm.live) drawFlag(pen, this.gm.scene, this.#overFlag);
    const overTheWay = () => {
      if (plan instanceof PlannedMarch) plan.drawFile(pen, this.#whatIf.ends);
      this.#odds.draw(pen, this.#ways.fitsTrips, () => {
        plan?.draw(pen);
        this.#whatIf.drawHalt(pen);
      });
      if (!this.#odds.isShown) this.#whatIf.drawFinds(pen);
      this.#whatIf.labelHalt(pen);
    };
    this.#ways.draw(pen, overTheWay, this.#odds.verdicts);
    if (!this.#box) return;
    const [from, to] = this.#box;
    pen.stroke([from, [to[0], from[1]], to, [from[0], to[1]], from], COLOURS.text, 1, [4, 4]);
  }

  /** The selected token, if it is alone and peeking. */
  get #peeker() {
    const [only, ...others] = this.gm.selected;
    return only?.kind === "tokens" && only.thing.peek && !others.length ? only.thing : undefined;
  }

  /** @param {Point} point */
  #under(point) {
    return this.gm.live && pick(this.gm.scene, point, this.gm.board.camera.zoom);
  }

  /**
   * A zone may cover the whole map, so a second click inside it deselects. And a Shift-click that misses a creature
   * does not add the ground under it.
   * @param {Point} point @param {boolean} adding
   */
  #zoneToSelect(point, adding) {
    const { scene, selected, selection } = this.gm;
    const zone = zoneAt(scene, point);
    if (adding) return selected.every(({ kind }) => kind === "zones") ? zone : undefined;
    return selection.length === 1 && selection[0] === zone?.thing.id ? undefined : zone;
  }

  /** Whatever the flag cannot keep clear of comes first. @param {Point} point */
  #isOnFlag(point) {
    const { live, scene, board } = this.gm;
    if (!live || !isOnFlag(scene, point, board.camera.zoom)) return false;
    const item = this.#under(point);
    return !item || pointsOf(item).length > 1;
  }

  /** Walls and zones move only once selected, so that a crowded map can still be panned. @param {Point} point */
  #planAt(point) {
    const { scene, selected, selection, board } = this.gm;
    const [only] = selected;
    if (selected.length === 1 && pointsOf(only).length > 1) {
      const corner = pointsOf(only).findIndex((each) => distance(each, point) * board.camera.zoom < HANDLE_PIXELS);
      if (corner >= 0) return this.#reposition(selected, only, point, corner);
    }
    if (this.#isOnFlag(point)) return new PlannedMarch(scene, marchingParty(scene));
    const item = this.#under(point);
    if (!item) return undefined;
    if (selection.includes(item.thing.id)) return this.#planFor(selected, item, point);
    return pointsOf(item).length > 1 ? undefined : this.#planFor([item], item, point);
  }

  /** @param {Item[]} items @param {Item} lead @param {Point} [held] */
  #planFor(items, lead, held) {
    const { scene } = this.gm;
    if (lead.kind === "tokens" && items.length === 1) return new PlannedMove(scene, lead.thing);
    const tokens = marchers(items);
    if (lead.kind === "tokens" && tokens) return new PlannedMarch(scene, fileOf(scene, tokens, lead.thing), lead.thing);
    return this.#reposition(items, lead, held);
  }

  /** @param {Item[]} items @param {Item} lead @param {Point} [held] @param {number} [corner] */
  #reposition(items, lead, held, corner) {
    const { scene, board } = this.gm;
    if (!items.every(isOpening)) return new PlannedReposition(scene, items, lead, held, corner);
    return Object.assign(new PlannedDoorMove(scene, items, lead, held, corner), { zoom: board.camera.zoom });
  }

  async #commit() {
    const [plan, ways, { sceneId }] = [this.plan, this.#ways, this.gm];
    this.cancel();
    if (!plan) return;
    const settled = await ways.settle(plan.trips);
    const command = commandFor(plan, settled);
    if (sceneId !== this.gm.sceneId) return;
    const barred = settled.find(({ leads }) => leads)?.refusal?.replace(/\.?$/, ".");
    if (barred) this.gm.toast(barred);
    if (!command) return;
    const { result, events } = await this.gm.gathering(() =>
      this.gm.send(/** @type {"move" | "march" | "batch"} */ (command.type), command),
    );
    if (sceneId !== this.gm.sceneId) return;
    const { scene } = this.gm;
    /** @type {[Json[], Json[]]} */
    const [commands, results] = "results" in result ? [command.commands, result.results] : [[command], [result]];
    // One that is gone has taken the stairs.
    const halted = commands
      .flatMap(({ token, tokens }, i) => (results[i]?.halted ? (tokens ?? token) : []))
      .filter((id) => tokenOf(scene, id) && !movedByTriggers(events).includes(id));
    if (halted.length) this.gm.toast(haltMessage(scene, halted, events, true));
  }

  /** The tokens in the box or, if it holds none, everything else in it. */
  #selectBox() {
    if (!this.#box) return;
    const [from, to] = this.#box;
    const centre = middle(from, to);
    /** @param {Point} point */
    const inside = (point) => [0, 1].every((axis) => Math.abs(point[axis] - centre[axis]) <= to[axis] - centre[axis]);
    const [tokens, ...others] = KINDS.map((kind) =>
      this.gm.scene[kind].filter((thing) => pointsOf(/** @type {Item} */ ({ kind, thing })).every(inside)),
    );
    this.gm.select((tokens.length ? tokens : others.flat()).map(({ id }) => id));
  }
}

/** The command that carries out a plan by these ways, if it changes anything. @param {PlannedMove | PlannedReposition} plan @param {Way[]} ways @returns {Json | undefined} */
function commandFor(plan, ways) {
  if (plan instanceof PlannedMarch && ways[0]?.leads) {
    const path = ways[0].path.slice(-1);
    return path.length ? { type: "march", tokens: plan.file.map(({ id }) => id), path, route: true } : undefined;
  }
  const put = plan instanceof PlannedReposition ? plan.put : undefined;
  const commands = [...(put ? [put] : []), ...ways.filter(({ path }) => path.length).map(moveAlong)];
  return commands.length > 1 ? { type: "batch", commands } : commands[0];
}

/** The walk that a command makes, if it is one that has odds: a hero's, with no jump. @param {PlannedMove | PlannedReposition} plan @param {Way} way @param {Json} command */
function partysWalk(plan, way, { type, path, route = false }) {
  if (!(plan instanceof PlannedMove) || way.teleport || way.jumpFrom) return undefined;
  const tokens = plan instanceof PlannedMarch ? plan.file : [plan.token];
  return tokens.some(({ id }) => inParty(plan.scene, id))
    ? { tokens, path, route, instant: type === "move", blocked: Boolean(way.refusal) }
    : undefined;
}

/** The tokens, if these are all tokens that can march together. @param {Item[]} items */
function marchers(items) {
  const tokens = items.flatMap(({ kind, thing }) => (kind === "tokens" && canMarch(thing) ? thing : []));
  return tokens.length === items.length && tokens.length <= MOST_MARCHERS ? tokens : undefined;
}

/** What letting go would do, if anything. @param {PlannedMove | PlannedReposition} plan @param {Way} [way] */
function verbFor(plan, way) {
  if (!(plan instanceof PlannedMarch) || plan.teleport) return way?.jumpFrom ? "jump from the wall" : "move";
  if (way?.refusal) return way.path.length > 0 && "march up to it";
  return `march behind ${titleOf(plan.scene, plan.token.id)}`;
}

/** Whether a click opens or shuts it. A locked or secret door is selected instead, so that a slip gives nothing away. @param {Item} item */
function opensOnClick({ kind, thing }) {
  return kind === "walls" && (thing.door === "open" || (thing.door === "closed" && !thing.secret));
}
