/** Draws on a canvas through the camera. Places are in feet; widths and text sizes are in CSS pixels. */

import { ICONS } from "../ui/icons.js";
import { cutTo } from "../ui/shorten.js";
import { polyline } from "./geometry.js";
import { wipe } from "./wipe.js";

/** @import {Camera} from "./camera.js" */
/** @import {IconName} from "../ui/icons.js" */
/** @import {Point} from "../types.js" */

/** @typedef {{x: number, y: number, halfWidth: number, halfHeight: number, round: number}} Box In pixels, grown by `round`. */

export const COLOURS = {
  night: "#0b0d12",
  badge: "#151a22",
  text: "#eceef2",
  faint: "#9aa3b2",
  gold: "#f2b95c",
  party: "#7fd4c6",
  foe: "#f08a7a",
  secret: "#c3a4f5",
  glass: "#8fc1ee",
};

const ICON_PATHS = Object.fromEntries(Object.entries(ICONS).map(([name, d]) => [name, new Path2D(d)]));
const ARROWHEAD = new Path2D("M-3-4L2 0L-3 4");
const FONT = "Inter, system-ui, sans-serif";

/** @param {number} centre @param {number} half @param {number} room */
export const keptWithin = (centre, half, room) => Math.max(half, Math.min(room - half, centre));

export class Pen {
  canvas = document.createElement("canvas");
  context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  /** The room that this frame's tokens, badges and labels take up, which names keep clear of. @type {Box[]} */
  taken = [];

  /** @param {Camera} camera */
  constructor(camera) {
    this.camera = camera;
  }

  /** Start a frame, at the camera's size. */
  clear() {
    const [width, height] = [this.camera.width, this.camera.height].map(
      (side) => Math.round(side * devicePixelRatio) || 1,
    );
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    wipe(this.context);
    this.taken = [];
    this.context.lineCap = this.context.lineJoin = "round";
  }

  /** The context, measuring in feet. */
  get feet() {
    const { x, y, zoom } = this.camera;
    const scale = zoom * devicePixelRatio;
    this.context.setTransform(scale, 0, 0, scale, -x * scale, -y * scale);
    return this.context;
  }

  /** The context, measuring in pixels from a place on the map. @param {Point} point @param {Point} [nudge] @param {number} [scale] */
  at(point, [dx, dy] = [0, 0], scale = 1) {
    const [x, y] = this.camera.toScreen(point);
    const ratio = devicePixelRatio;
    this.context.setTransform(ratio * scale, 0, 0, ratio * scale, (x + dx) * ratio, (y + dy) * ratio);
    return this.context;
  }

  /** Add to what is `taken`. @param {Point} point @param {number} round @param {Point} [nudge] @param {number[]} [halves] */
  take(point, round, [dx, dy] = [0, 0], [halfWidth, halfHeight] = [0, 0]) {
    const [x, y] = this.camera.toScreen(point);
    this.taken.push({ x: x + dx, y: y + dy, halfWidth, halfHeight, round });
  }

  /** Lay another pen's canvas over this one. @param {Pen} other @param {GlobalCompositeOperation} how */
  blend(other, how) {
    this.context.resetTransform();
    this.context.globalCompositeOperation = how;
    this.context.drawImage(other.canvas, 0, 0);
    this.context.globalCompositeOperation = "source-over";
  }

  /** @param {Path2D} path @param {string | CanvasGradient} paint */
  fill(path, paint) {
    this.context.fillStyle = paint;
    this.feet.fill(path, "evenodd");
  }

  /** @param {Path2D | Point[]} path @param {string} colour @param {number} width @param {number[]} [dash] */
  stroke(path, colour, width, dash = []) {
    const { zoom } = this.camera;
    this.#setStroke(
      colour,
      width / zoom,
      dash.map((length) => length / zoom),
    );
    this.feet.stroke(Array.isArray(path) ? polyline(path) : path);
  }

  /**
   * @param {Point} point @param {number} radius In pixels.
   * @param {{fill?: string, edge?: string, width?: number, dash?: number[], nudge?: Point}} style
   */
  disc(point, radius, { fill, edge, width = 1.5, dash = [], nudge }) {
    const context = this.at(point, nudge);
    context.beginPath();
    context.arc(0, 0, Math.max(0, radius), 0, 2 * Math.PI);
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (edge) {
      this.#setStroke(edge, width, dash);
      context.stroke();
    }
  }

  /** @param {IconName} name @param {Point} point @param {number} size @param {string} colour @param {Point} [nudge] @param {number} [weight] */
  icon(name, point, size, colour, [dx, dy] = [0, 0], weight = 2.2) {
    this.#setStroke(colour, weight, []);
    this.at(point, [dx - size / 2, dy - size / 2], size / 24).stroke(/** @type {Path2D} */ (ICON_PATHS[name]));
  }

  /** @param {Point} point @param {number} angle In radians. @param {string} colour */
  arrowhead(point, angle, colour) {
    this.#setStroke(colour, 2, []);
    const context = this.at(point);
    context.rotate(angle);
    context.stroke(ARROWHEAD);
  }

  /** An icon on a dark disc. @param {IconName} name @param {Point} point @param {number} radius @param {string} colour @param {Point} [nudge] */
  badge(name, point, radius, colour, nudge) {
    this.take(point, radius, nudge);
    this.disc(point, radius, { fill: COLOURS.badge, edge: colour, width: 1, nudge });
    this.icon(name, point, radius * 1.35, colour, nudge);
  }

  /**
   * Centred on a point, unless it starts `right` of it. A label, which has a `backdrop`, stays whole while its point is on screen.
   * @param {string} text @param {Point} point
   * @param {{size?: number, colour?: string, down?: number, right?: number, backdrop?: boolean}} style
   */
  text(text, point, { size = 11, colour = COLOURS.text, down = 0, right, backdrop = false }) {
    const { camera } = this;
    const shown = cutTo(28, text);
    const width = this.labelWidth(shown, size);
    const [x, y] = camera.toScreen(point);
    let across = right == null ? 0 : right + width / 2;
    if (backdrop && camera.shows(point, 0)) {
      across = keptWithin(x + across, width / 2, camera.width) - x;
      down = keptWithin(y + down, size / 2 + 3, camera.height) - y;
    }
    if (backdrop) this.label(shown, point, [across, down], size, colour);
    else this.#write(shown, this.at(point, [across, down]), colour);
  }

  /** Text on a backdrop, just where it is put. @param {string} text @param {Point} point @param {Point} nudge @param {number} size */
  label(text, point, nudge, size, colour = COLOURS.text) {
    const width = this.labelWidth(text, size);
    this.take(point, 0, nudge, [width / 2, size / 2 + 3]);
    const context = this.at(point, nudge);
    context.fillStyle = `${COLOURS.night}cc`;
    context.beginPath();
    context.roundRect(-width / 2, -size / 2 - 3, width, size + 5, 5);
    context.fill();
    this.#write(text, context, colour);
  }

  /** With its backdrop. It leaves the font set to that size. @param {string} text @param {number} size */
  labelWidth(text, size) {
    this.context.font = `600 ${Math.round(size)}px ${FONT}`;
    return this.context.measureText(text).width + 10;
  }

  /** @param {string} text @param {CanvasRenderingContext2D} context @param {string} fillStyle */
  #write(text, context, fillStyle) {
    Object.assign(context, { fillStyle, textAlign: "center", textBaseline: "middle" }).fillText(text, 0, 0.5);
  }

  /** @param {string} colour @param {number} width @param {number[]} dash */
  #setStroke(colour, width, dash) {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.setLineDash(dash);
  }
}
