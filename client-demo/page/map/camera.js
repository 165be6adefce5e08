/** Which part of the map is on screen. */

/** @import {Point} from "../types.js" */

const CLOSEST = 80;
const FARTHEST = 0.001;

export class Camera {
  /** The top left corner, in feet. */
  x = 0;
  y = 0;
  /** Pixels to the foot. */
  zoom = 8;
  width = 0;
  height = 0;
  /** The pixels along each edge that a framed rectangle keeps out of. */
  margins = { top: 0, right: 0, bottom: 0, left: 0 };
  /** The rectangle last framed, until the view is moved off it. @type {[Point, Point] | undefined} */
  #framed;

  /** @param {() => void} moved */
  constructor(moved) {
    this.moved = moved;
  }

  /** @param {Point} point @returns {Point} */
  toScreen([x, y]) {
    return [(x - this.x) * this.zoom, (y - this.y) * this.zoom];
  }

  /** @param {Point} pixel @returns {Point} */
  toMap([x, y]) {
    return [this.x + x / this.zoom, this.y + y / this.zoom];
  }

  get centre() {
    return this.toMap([this.width / 2, this.height / 2]);
  }

  /** The corners of the part of a scene that is on screen. @param {{width: number, height: number}} scene @returns {[Point, Point]} */
  window(scene) {
    const [right, bottom] = this.toMap([this.width, this.height]);
    return [
      [Math.max(0, this.x), Math.max(0, this.y)],
      [Math.min(scene.width, right), Math.min(scene.height, bottom)],
    ];
  }

  /** @param {Point} point @param {number} margin In pixels; negative to ask whether it is well inside. */
  shows(point, margin) {
    const [x, y] = this.toScreen(point);
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  /** What was framed stays whole. Any other view keeps its centre. @param {number} width @param {number} height In pixels. */
  resize(width, height) {
    const { centre } = this;
    Object.assign(this, { width, height });
    if (this.#framed) this.frame(...this.#framed);
    else this.#pin(centre, [width / 2, height / 2]);
  }

  /** @param {number} dx @param {number} dy In pixels. */
  pan(dx, dy) {
    this.#framed = undefined;
    this.x -= dx / this.zoom;
    this.y -= dy / this.zoom;
    this.moved();
  }

  /** @param {number} factor @param {Point} [pixel] What stays put. */
  zoomBy(factor, pixel = [this.width / 2, this.height / 2]) {
    const fixed = this.toMap(pixel);
    this.zoom = Math.max(FARTHEST, Math.min(CLOSEST, this.zoom * factor));
    this.#pin(fixed, pixel);
  }

  /** Centre on a point if it is off screen or near the edge. @param {Point} point */
  reveal(point) {
    if (!this.shows(point, -Math.min(96, this.width / 4, this.height / 4)))
      this.#pin(point, [this.width / 2, this.height / 2]);
  }

  /** Show a rectangle whole, as near the middle as the margins let it be. @param {Point} from @param {Point} to */
  frame(from, to) {
    const { top, right, bottom, left } = this.margins;
    const [wide, high] = [to[0] - from[0], to[1] - from[1]];
    const room = [Math.max(1, this.width - left - right), Math.max(1, this.height - top - bottom)];
    this.zoom = Math.min(CLOSEST, room[0] / wide, room[1] / high);
    const across = Math.max(this.width / 2, left + (wide * this.zoom) / 2);
    const down = Math.min(this.height / 2, top + room[1] - (high * this.zoom) / 2);
    this.#pin([(from[0] + to[0]) / 2, (from[1] + to[1]) / 2], [across, down]);
    this.#framed = [from, to];
  }

  /** @param {Point} point @param {Point} pixel */
  #pin(point, pixel) {
    this.#framed = undefined;
    this.x = point[0] - pixel[0] / this.zoom;
    this.y = point[1] - pixel[1] / this.zoom;
    this.moved();
  }
}
