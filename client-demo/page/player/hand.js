/** What a player does on the map: choose a token of their own, plan its walk, and open doors. */

import { pick } from "../map/pick.js";
import { ringToken } from "../map/tokens.js";
import { Walk } from "../map/walk.js";
import { titleOf } from "../things.js";

/** @import {Pen} from "../map/pen.js" */
/** @import {Point, Tool, Wall} from "../types.js" */
/** @import {Seat} from "./seat.js" */

/** @implements {Tool} */
export class Hand {
  /** @type {Walk | undefined} */
  walk;

  /** @param {Seat} seat */
  constructor(seat) {
    this.seat = seat;
  }

  get confirm() {
    return this.walk?.command && (() => this.go());
  }

  /** @param {Point} point */
  grab(point) {
    const item = this.#under(point);
    if (item?.kind !== "tokens" || !item.thing.mine) return undefined;
    const walk = new Walk(this.seat.scene, item.thing);
    return {
      move: (/** @type {Point} */ to) => {
        this.seat.tokenId = item.thing.id;
        this.walk = walk;
        walk.drag(to);
      },
      drop: () => this.go(),
    };
  }

  /** @param {Point} point */
  async tap(point) {
    const item = this.#under(point);
    if (item?.kind === "tokens" && item.thing.mine) this.seat.choose(this.seat.sceneId, item.thing.id);
    else if (item?.kind === "walls") await this.swing(item.thing);
    else this.#planned()?.add(point);
  }

  /** @param {Point} way */
  step(way) {
    return this.#planned()?.step(way);
  }

  cancel() {
    const planning = Boolean(this.walk);
    this.walk = undefined;
    return planning;
  }

  async go() {
    const { seat } = this;
    const command = this.walk?.command;
    this.cancel();
    if (!command) return;
    const { at, halted } = await seat.send("move", command);
    if (halted && seat.live) seat.tell(`${titleOf(seat.scene, command.token)} stops short.`);
    if (seat.token?.id === command.token) seat.board.camera.reveal(seat.token.at ?? at);
  }

  /** @param {Wall} door */
  swing(door) {
    return this.seat.send("set-door", { wall: door.id, state: door.door === "open" ? "closed" : "open" });
  }

  /** @param {Pen} pen */
  draw(pen) {
    if (this.seat.token) ringToken(pen, this.seat.token);
    this.walk?.draw(pen);
  }

  #planned() {
    const { scene, token } = this.seat;
    this.walk ??= token && new Walk(scene, token);
    return this.walk;
  }

  /** @param {Point} point */
  #under(point) {
    return pick(this.seat.scene, point, this.seat.board.camera.zoom);
  }
}
